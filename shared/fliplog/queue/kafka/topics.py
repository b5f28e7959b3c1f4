"""Making our topics, at `db upgrade` and again whenever they are found missing."""

from typing import get_args

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import TopicAlreadyExistsError, for_code

from fliplog.queue.contract import Topic
from fliplog.queue.kafka.connection import Broker, close_with_timeout

_HOUR_MS = 60 * 60 * 1000
# The broker unpacks what a sender compressed: a codec that we lack would stall its partition.
_EVERY_TOPIC = {"compression.type": "uncompressed"}
_INTERNAL: tuple[Topic, ...] = ("presence", "analysis")
_BRIEFLY = {"retention.ms": str(_HOUR_MS), "segment.ms": str(_HOUR_MS)}
_CONFIGS: dict[Topic, dict[str, str]] = {
    # The clocks rest on this: a command's time is the broker's, never its sender's.
    "commands": {"message.timestamp.type": "LogAppendTime"},
    "turns": {"retention.ms": str(24 * _HOUR_MS)},
    **dict.fromkeys(_INTERNAL, _BRIEFLY),
}


async def ensure_topics(broker: Broker, partitions: int) -> None:
    admin = AIOKafkaAdminClient(**broker.options())
    try:
        async with broker.reaching():
            await admin.start()
            existing = set(await admin.list_topics())
            missing = [topic for topic in get_args(Topic) if broker.name(topic) not in existing]
            if not missing:
                return
            replicas = min(3, len((await admin.describe_cluster())["brokers"]))
            answer = await admin.create_topics(
                [
                    NewTopic(
                        broker.name(topic),
                        num_partitions=1 if topic in _INTERNAL else partitions,
                        replication_factor=replicas,
                        topic_configs=_EVERY_TOPIC | _CONFIGS.get(topic, {}),
                    )
                    for topic in missing
                ]
            )
            for name, code, *_ in answer.topic_errors:
                if code not in (0, TopicAlreadyExistsError.errno):
                    raise for_code(code)(name)
    finally:
        await close_with_timeout(admin.close())
