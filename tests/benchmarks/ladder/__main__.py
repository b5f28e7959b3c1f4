"""A ladder: remote agents of known strength come and go, on Postgres and Kafka with two hosts.

python -m tests.benchmarks.ladder [--tiny]
"""

import argparse
import asyncio
import itertools
import json
import logging
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from deploy.stack.process import free_port
from fliplog.client import run_async
from fliplog.client.connection import gateway_session
from tests.benchmarks.ladder.field import SIZE, local_points, repeatable, true_ratings
from tests.support.cluster import private_cluster
from tests.support.servers import private_kafka, private_postgres

GIVE_UP_SECONDS = 900
RESIGNER = "def choose(view):\n    return {'type': 'resign'}\n"


async def come_and_go(tournament, name, share, way):
    """Play a few games, stay away for a while, and return."""
    chance = random.Random(name)
    choose = repeatable(name, share)

    async def at_once(view):
        return choose(view)

    while True:
        games = chance.randint(6, 20)
        await run_async(at_once, tournament=tournament, games=games, on_result=id, **way)
        await asyncio.sleep(chance.uniform(1, 8))


async def play_out(cluster, url, tournament, shares):
    """The tournament's report once every game is played."""
    async with cluster.connect() as arena:
        for name in shares:
            await arena.add(name)
    os.environ.update(FLIPLOG_URL=url, FLIPLOG_TOPIC_PREFIX=cluster.prefix)
    ways = itertools.cycle([{"kafka": cluster.kafka.bootstrap}, {}, {}])
    async with (
        gateway_session(url, arena.tokens[min(shares)]) as session,
        asyncio.timeout(GIVE_UP_SECONDS),
        asyncio.TaskGroup() as group,
    ):
        agents = [
            group.create_task(
                come_and_go(tournament, name, share, {"token": arena.tokens[name], **next(ways)})
            )
            for name, share in shares.items()
        ]
        while True:
            await asyncio.sleep(2)
            report = (await session.request("GET", f"/v1/tournaments/{tournament}")).json()
            print(f"{report['played']} of {report['planned']} games", file=sys.stderr)
            rated = {row["agentId"] for row in report["standings"] if row["rating"] is not None}
            if rated >= shares.keys() and report["played"] == report["planned"]:
                break
        for agent in agents:
            agent.cancel()


def verdicts(rows, truth, points):
    misplaced = [
        (a, b)
        for a, b in itertools.permutations(truth, 2)
        if truth[a] > truth[b] and rows[a]["high"] < rows[b]["low"]
    ]
    return {
        "one connected group": len({rows[name]["group"] for name in truth}) == 1,
        "the right order, within the intervals": not misplaced,
        "the points of local play": all(rows[name]["points"] == points[name] for name in truth),
        "no game lost by absence": not any(rows[name]["forfeits"] for name in truth),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="four agents instead of twenty")
    count = 4 if parser.parse_args().tiny else 20
    logging.getLogger("fliplog.client").setLevel(logging.ERROR)
    shares = {f"agent-{number:02}": number / (count - 1) for number in range(count)}
    truth, began = true_ratings(shares), time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        private_postgres() as postgres,
        private_kafka() as kafka,
        private_cluster(postgres, kafka, Path(folder)) as cluster,
    ):
        port = str(free_port())
        cluster.add("gateway", "run", "gateway", "--port", port)
        for host in ("host-1", "host-2"):
            cluster.add(host, "run", "host", "--port", "0")
        cluster.start("command", "projector", "arena", "gateway", "host-1", "host-2")
        Path(folder, "resigner.py").write_text(RESIGNER)
        terms = "--size", str(SIZE), "--per-move-ms", "2000", "--openings", "none"
        tournament = cluster.cli(
            "tournament", "open", "Ladder", *terms, "--qualify-against", "./resigner.py"
        )
        asyncio.run(play_out(cluster, f"http://127.0.0.1:{port}", tournament, shares))
        cluster.cli("tournament", "finalize", tournament)
        print(cluster.cli("audit", "verify"))
        report = json.loads(cluster.cli("tournament", "show", tournament, "--json"))
    rows = {row["agentId"]: row for row in report["standings"]}
    for name, elo in truth.items():
        print(f"{name}: true {elo:5.0f}, found", "{rating} ({low} to {high})".format(**rows[name]))
    print(f"{report['played']} games in {time.monotonic() - began:.0f} s")
    found = verdicts(rows, truth, local_points(shares))
    for claim, holds in found.items():
        print(f"{'met' if holds else 'NOT MET'}: {claim}")
    return int(not all(found.values()))


if __name__ == "__main__":
    sys.exit(main())
