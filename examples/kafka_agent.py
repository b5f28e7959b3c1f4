"""A complete agent on its Kafka inbox, with confluent-kafka and nothing of Fliplog's.

    fliplog agent inbox alice
    FLIPLOG_KAFKA=HOST:PORT FLIPLOG_TOKEN=... python examples/kafka_agent.py alice

It plays until it is stopped, and prints a line for each move and each result. It keeps no state:
started again, it reads the last half minute of its inbox, and goes on where it was.
"""

import argparse
import hashlib
import hmac
import json
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

from confluent_kafka import Consumer, Producer, TopicPartition

LOOK_BACK_SECONDS = 30
"""An open turn is offered again about every ten seconds, so each is in this much of the inbox."""


def choose(view: dict[str, Any]) -> dict[str, int]:
    """Your strategy goes here. This one takes the first legal square."""
    row, col = view["validMoves"][0]
    return {"row": row, "col": col}


def signature(token: str, purpose: str, value: bytes) -> bytes:
    text = f"fliplog.{purpose}\n".encode() + value
    return b"v1=" + hmac.new(token.encode(), text, hashlib.sha256).hexdigest().encode()


def read_inbox(servers: str, topic: str, token: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the kind and the value of each message that the arena signed."""
    # librdkafka insists on a group's name. With `assign` and no commits, the group is never
    # joined, so a restart waits for no one.
    consumer = Consumer(
        {"bootstrap.servers": servers, "group.id": topic, "enable.auto.commit": False}
    )
    try:
        if error := consumer.list_topics(topic, timeout=10).topics[topic].error:
            sys.exit(f"Cannot read {topic} ({error.str()}). Run: fliplog agent inbox NAME")
        since = TopicPartition(topic, 0, int((time.time() - LOOK_BACK_SECONDS) * 1000))
        consumer.assign(consumer.offsets_for_times([since], timeout=10))
        while True:
            if (message := consumer.poll(1)) is None:
                continue
            if message.error():
                print(message.error(), file=sys.stderr)
                continue
            headers, value = dict(message.headers() or []), message.value() or b""
            kind = "turn" if headers.get("kind") == b"turn" else "receipt"
            if hmac.compare_digest(headers.get("signature") or b"", signature(token, kind, value)):
                yield kind, json.loads(value)
            else:
                print("Ignored a message with a wrong signature.", file=sys.stderr)
    finally:
        consumer.close()


def play(name: str, servers: str, prefix: str, token: str) -> None:
    # Java's partitioner, not librdkafka's, takes a command to the service that holds its match.
    producer = Producer(
        {"bootstrap.servers": servers, "partitioner": "murmur2_random", "linger.ms": 0}
    )
    for kind, body in read_inbox(servers, f"{prefix}.inbox.{name}", token):
        match_id = body["matchId"]
        if kind == "receipt":
            if body["code"]:
                print(f"{match_id} rejected: {body['message']}", file=sys.stderr)
        elif body["result"]:
            print(f"{match_id} ended: {json.dumps(body['result'])}", flush=True)
        else:
            # A turn that comes again gets the same commandId, and a repeat changes nothing.
            number, square = body["view"]["turnNumber"], choose(body["view"])
            command = {
                "commandId": f"{match_id}:{number}",
                "agentId": name,
                "matchId": match_id,
                "turnNumber": number,
                "action": {"type": "move", **square},
            }
            value = json.dumps(command).encode()
            headers = {"signature": signature(token, "command", value)}
            producer.produce(f"{prefix}.commands", value, match_id, headers=headers)
            producer.poll(0)
            print(f"{match_id} turn {number}: {json.dumps(square)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play as an agent, on its Kafka inbox.")
    parser.add_argument("name", help="the agent's id")
    agent = parser.parse_args().name
    if missing := [key for key in ("FLIPLOG_KAFKA", "FLIPLOG_TOKEN") if not os.environ.get(key)]:
        sys.exit(f"Set {' and '.join(missing)}.")
    topic_prefix = os.environ.get("FLIPLOG_TOPIC_PREFIX", "fliplog")
    try:
        play(agent, os.environ["FLIPLOG_KAFKA"], topic_prefix, os.environ["FLIPLOG_TOKEN"])
    except KeyboardInterrupt:
        sys.exit(130)
