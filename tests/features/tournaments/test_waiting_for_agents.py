"""Replays with real remote agents, which come and go while the services run."""

import asyncio
from contextlib import asynccontextmanager, suppress
from functools import partial

import pytest

from fliplog.audit.verify import verify
from fliplog.client import run_async
from fliplog.client.runner import play_turns
from fliplog.client.session import Session
from fliplog.domain.clock import Clock
from fliplog.domain.commands import AnnulMatch
from fliplog.features.presence.queries import read_presence
from tests.support.arena import move, until
from tests.support.cluster import private_cluster
from tests.support.over_http import over_http
from tests.support.tournaments import create, events, finished, play_out, report

pytestmark = [pytest.mark.slow, pytest.mark.server]

QUICK = {"clock": Clock(per_move_ms=1000), "openings": ()}


async def on_a_socket(url, token):
    await run_async(lambda view: view.valid_moves[0], url=url, token=token, on_result=id)


async def on_a_stream(url, token):
    async def answer(turn):
        return move(*turn.view.valid_moves[0])

    async with Session(url, token, use_socket=False) as session:
        await play_turns(session, answer)


async def on_long_polls(url, token):
    async with Session(url, token, use_socket=False) as session:
        while True:
            for turn in await session.turns(wait=25):
                view = turn.view
                await session.act(turn.match_id, move(*view.valid_moves[0]), view.turn_number)


@asynccontextmanager
async def playing(agent):
    task = asyncio.create_task(agent)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def annul_first_game(arena, cup):
    first = min(await events(arena, cup, "GameEnded"), key=lambda result: result["game"])
    await arena.order(AnnulMatch("A power cut"), first["matchId"])
    await until(partial(events, arena, cup, "GameVoided"))


async def until_waiting_for(http, cup, *names):
    async def is_so():
        waiting = (await http.get(f"/v1/tournaments/{cup}")).json()["waiting"]
        return [(each["agentId"], each["nextTryAt"]) for each in waiting] == [
            (name, None) for name in names
        ]

    await until(is_so, 20)


async def until_a_try_is_missed(arena, cup):
    async def paused():
        return [each for each in (await report(arena, cup)).waiting if each.next_try_at]

    return [each.agent_id for each in await until(paused, 30)]


async def test_a_replay_waits_for_agents_that_left_and_ends_as_the_game_did(arena):
    async with arena.running() as url, over_http(url, arena.tokens) as http:
        alice = partial(on_a_socket, url, arena.tokens["alice"])
        bob = partial(on_long_polls, url, arena.tokens["bob"])

        async def have_been_seen():
            seen = await arena.store.read(read_presence, ["alice", "bob"])
            return "socket" in seen["alice"].seen_at and "poll" in seen["bob"].seen_at

        async with playing(alice()), playing(bob()):
            await until(have_been_seen)
            cup = await create(arena, "alice", "bob", **QUICK)
            before = await finished(arena, cup)
        # They have only just left, so the replay is started, missed and annulled.
        await annul_first_game(arena, cup)
        await until_waiting_for(http, cup, "alice", "bob")
        tries = len(await events(arena, cup, "GameStarted"))
        async with playing(bob()):
            await until_waiting_for(http, cup, "alice")
            assert len(await events(arena, cup, "GameStarted")) == tries
            async with playing(alice()):
                after = await finished(arena, cup)
    assert after.standings == before.standings and not after.waiting
    assert {each["reason"] for each in await events(arena, cup, "GameEnded")} == {"completed"}
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_no_one_qualifies_by_the_absence_of_the_bot_to_beat(arena):
    wishes = {"qualify": True, "qualify_against": ("alice",), "concurrency": 4, **QUICK}
    async with arena.running() as url, over_http(url, arena.tokens) as http:
        cup = await create(arena, "random", "greedy", **wishes)
        await until_waiting_for(http, cup, "alice")
        await http.turns("alice")  # It asks once, and is gone.
        assert await until_a_try_is_missed(arena, cup) == ["alice"]
        async with playing(on_a_stream(url, arena.tokens["alice"])):
            shown = await finished(arena, cup)
    assert {change.reason for change in shown.history} == {
        "alice never moved, and this game waits for it"
    }
    assert {each["reason"] for each in await events(arena, cup, "GameEnded")} == {"completed"}
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_a_replay_on_kafka_is_tried_until_its_players_answer(
    postgres, kafka, tmp_path, monkeypatch
):
    with private_cluster(postgres, kafka, tmp_path) as cluster:
        monkeypatch.setenv("FLIPLOG_TOPIC_PREFIX", cluster.prefix)
        cluster.add("all", "serve", "--port", "0")
        async with cluster.connect() as arena:
            for name in ("alice", "bob"):
                await arena.add(name)
            cup = await create(arena, "alice", "bob", clock=Clock(per_move_ms=2000), openings=())
            await arena.order(AnnulMatch("A power cut"), (await play_out(arena, cup))[0])
            cluster.start("all")

            def on_kafka(name):
                where = {"kafka": kafka.bootstrap, "token": arena.tokens[name]}
                return playing(run_async(lambda view: view.valid_moves[0], on_result=id, **where))

            assert await until_a_try_is_missed(arena, cup) == ["alice"]
            async with on_kafka("alice"), on_kafka("bob"):
                await finished(arena, cup)

            async def seen_on():
                return (await arena.store.read(read_presence, ["bob"]))["bob"].seen_at

            assert list(await until(seen_on)) == ["queue"]
            assert (await events(arena, cup, "GameEnded"))[-1]["reason"] == "completed"
            assert (await verify(arena.store, arena.database.identity)).faults == []
