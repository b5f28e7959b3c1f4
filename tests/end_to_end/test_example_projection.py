"""examples/projection.py, on real Kafka."""

import asyncio
import runpy
from contextlib import aclosing
from pathlib import Path

import pytest

from deploy.stack.process import free_port
from deploy.stack.programs import run
from fliplog.domain.commands import Resign
from tests.support.cluster import private_cluster

EXAMPLE = Path(__file__).parents[2] / "examples" / "projection.py"


async def win(arena, winner, loser):
    await arena.attempt(loser, Resign(), await arena.match(winner, loser))


async def comes_to(tables, **wins):
    async with asyncio.timeout(60):
        while await anext(tables) != wins:
            pass


@pytest.mark.long
async def test_the_example_joins_history_to_the_feed_through_repeats_a_gap_and_a_restore(
    postgres, kafka, tmp_path
):
    follow, port, dump = runpy.run_path(str(EXAMPLE))["follow"], free_port(), tmp_path / "dump"
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        server = cluster.add("serve", "serve", "--port", str(port)).start(wait=False)
        tables = follow(f"http://127.0.0.1:{port}", kafka.bootstrap, f"{cluster.prefix}.events")
        async with aclosing(tables), cluster.connect() as arena:
            await arena.add("alice")
            await arena.add("bob")
            await win(arena, "alice", "bob")
            server.wait_ready()
            await arena.settled()
            records = await arena.read("events")
            stored = await arena.sql("SELECT partition, position, body FROM events")
            assert {
                (int(headers["partition"]), int(headers["position"]), record.value.decode())
                for record in records
                if (headers := dict(record.headers))
            } == set(map(tuple, stored))
            assert await anext(tables) == {"alice": 1}

            for record in records:
                await arena.producer.send(record.topic, record.value, headers=[*record.headers])
            for _ in records:
                assert await anext(tables) == {"alice": 1}

            server.stop()
            await win(arena, "alice", "bob")
            # As if the topic's retention had taken that match: the feed goes on after it.
            head = "SELECT position FROM heads WHERE heads.partition = cursors.partition"
            match_id = await arena.match("alice", "bob")
            await arena.sql(f"UPDATE cursors SET published = ({head})")
            await arena.attempt("bob", Resign(), match_id)
            source = cluster.env["FLIPLOG_DATABASE_URL"]
            run(postgres.programs / "pg_dump", "--format=custom", f"--file={dump}", source)
            server.start()
            await comes_to(tables, alice=3)
            await win(arena, "alice", "bob")
            await comes_to(tables, alice=4)

            server.stop()
            target = postgres.create_database(name := f"restored_{port}")
            try:
                run(postgres.programs / "pg_restore", "--no-owner", f"--dbname={target}", dump)
                cluster.env["FLIPLOG_DATABASE_URL"] = server.env["FLIPLOG_DATABASE_URL"] = target
                cluster.cli("db", "restored")
                server.start()
                async with cluster.connect() as restored:
                    await win(restored, "bob", "alice")
                await comes_to(tables, alice=3, bob=1)
            finally:
                server.kill()
                postgres.drop_database(name)
