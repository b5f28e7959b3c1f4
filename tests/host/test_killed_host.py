"""`kill -9` of the host loses no committed move, costs no one a game, and leaves no process."""

import os
from random import Random

import pytest

from tests.host.hosted import assert_provable
from tests.host.killing import kill_and_resume
from tests.support.cluster import private_cluster
from tests.support.servers import require

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("HOST_KILLS", "3"))
"""For a longer trial, set that variable."""


async def assert_nothing_was_lost(arena, shown):
    assert (shown["status"], shown["played"], shown["history"]) == ("completed", 4 * KILLS, [])
    assert [row["forfeits"] for row in shown["standings"]] == [0, 0]
    assert await arena.sql("SELECT count(*) FROM matches") == [(4 * KILLS,)]
    await assert_provable(arena, shown["tournamentId"])


@pytest.mark.parametrize("option", ["--sandbox", "--no-sandbox"])
@pytest.mark.command_line
async def test_on_sqlite(arena, tmp_path, option):
    require("bwrap", "bubblewrap")
    shown = await kill_and_resume(arena, {}, tmp_path, Random(1), KILLS, option)
    await assert_nothing_was_lost(arena, shown)


async def test_on_postgres_with_kafka_beside_every_service(postgres, kafka, tmp_path):
    require("bwrap", "bubblewrap")
    (folder := tmp_path / "class").mkdir()
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        cluster.start("command", "projector", "bot", "arena", "host")
        # The host needs neither the secret nor the queue.
        env = {"FLIPLOG_DATABASE_URL": cluster.env["FLIPLOG_DATABASE_URL"]}
        async with cluster.connect() as arena:
            shown = await kill_and_resume(arena, env, folder, Random(2), KILLS)
            await arena.settled()
            assert await arena.read("turns") == []
            await assert_nothing_was_lost(arena, shown)
