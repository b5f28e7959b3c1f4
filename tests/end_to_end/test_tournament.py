"""Twelve entrants on real Kafka and Postgres, with every service a process."""

import asyncio
import json
import os
import subprocess
import sys
from collections import Counter

import pytest

from fliplog.client.runner import play_turns
from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.domain.commands import Move
from tests.support.arena import until
from tests.support.cluster import private_cluster
from tests.support.probing import address
from tests.support.tournaments import create, events, finished

pytestmark = pytest.mark.long

CRASHER = """
import itertools, os
from fliplog.client import run
moves = itertools.count()
run(lambda view: view.valid_moves[0] if next(moves) < 10 else os._exit(7))
"""


async def play(url, token, place):
    async def answer(turn):
        return Move(*turn.view.valid_moves[place % len(turn.view.valid_moves)])

    async with Session(url, token, patience=None) as session:
        await play_turns(session, answer)


async def test_a_round_robin_survives_a_killed_arena_and_a_rebuild(postgres, kafka, tmp_path):
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        cluster.start("command", "projector", "bot", "gateway", "arena")
        url = address(cluster.services["gateway"])
        async with cluster.connect() as arena, asyncio.TaskGroup() as tasks:
            silent, crasher, *steady = await arena.new_agents(8)
            players = [
                tasks.create_task(play(url, arena.tokens[a], n)) for n, a in enumerate(steady)
            ]
            env = os.environ | {"FLIPLOG_URL": url, "FLIPLOG_TOKEN": arena.tokens[crasher]}
            crashing = subprocess.Popen([sys.executable, "-c", CRASHER], env=env, cwd=tmp_path)
            try:
                entrants = "random", "greedy", "positional", "classic", silent, crasher, *steady
                clock = Clock(per_move_ms=3000)
                tournament_id = await create(arena, *entrants, clock=clock, concurrency=12)

                async def half_way():
                    return len(await events(arena, tournament_id, "GameEnded")) >= 66

                await until(half_way, 120)
                cluster.services["arena"].kill()
                assert not await events(arena, tournament_id, "TournamentEnded")
                await asyncio.to_thread(cluster.start, "arena")
                shown = await finished(arena, tournament_id)
                assert crashing.wait(1) == 7
            finally:
                crashing.kill()
                for player in players:
                    player.cancel()

            results = await events(arena, tournament_id, "GameEnded")
            assert set(Counter((r["black"], r["white"]) for r in results).values()) == {1}
            assert len(results) == shown.played == 132
            made = await arena.sql("SELECT stream_id FROM events WHERE type = 'MatchCreated'")
            assert sorted(id_ for (id_,) in made) == sorted(
                r["matchId"] for r in results if r["matchId"]
            )
            assert {row.agent_id for row in shown.standings[-2:]} == {silent, crasher}

            asked = (
                ("tournament", "show", "--json"),
                ("leaderboard", "--json", "--size", "4"),
                ("tournament", "list"),
            )
            before = [cluster.cli(*arguments) for arguments in asked]
            for table in ("tournaments", "matches"):
                await arena.sql(f"DELETE FROM {table}")
            cluster.cli("rebuild")
            assert [cluster.cli(*arguments) for arguments in asked] == before
            assert json.loads(cluster.cli("audit", "verify", "--json"))["matches"] == len(made)
