"""Servers that are paused, or whose wall clock is wrong, with a player on a clock of a second."""

import asyncio
import json
import re
import time
import uuid
from contextlib import asynccontextmanager
from datetime import datetime

import pytest

from deploy.stack.kafka import QUICK_START
from deploy.stack.process import free_port
from deploy.stack.services import Service
from fliplog.client import run_async
from fliplog.domain.clock import Clock
from fliplog.domain.commands import CreateMatch
from tests.faults.player import playing
from tests.support.arena import move, until
from tests.support.cluster import private_cluster
from tests.support.command_line import fliplog
from tests.support.servers import private_kafka
from tests.support.wrong_clock import HOUR_MS, WrongClock

pytestmark = [pytest.mark.slow, pytest.mark.server]

SECOND = {"perMoveMs": 1000}


class Server(Service):
    """`fliplog serve` on SQLite with a clock of its own, and the agent ada."""

    def __init__(self, directory):
        self.clock, self.port = WrongClock(), free_port()
        env = {"FLIPLOG_BOT_THINKERS": "1", **self.clock.env}
        super().__init__(("serve", "--port", str(self.port)), env, directory / "serve.log")
        self.token = fliplog("agent", "add", "ada").out.strip()

    def cli(self, *args, **options):
        return fliplog(*args, env=self.clock.env, **options)


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
async def ada(server):
    async with playing(server.port, server.token) as player:
        yield player


async def begin(player, clock=SECOND):
    """A new match's id, once the player has its first turn."""
    terms = {"black": player.name, "white": "greedy", "size": 6, "clock": clock}
    match = (await player.ask("POST", "/matches", uuid.uuid4().hex, terms)).json()["matchId"]
    return match, await player.turn(match)


async def answer(player, match, turn):
    """Send a move at once, and give the event that comes of it."""
    action, path = move(*turn["view"]["validMoves"][0]), f"/v1/matches/{match}/actions"
    key = {"Idempotency-Key": uuid.uuid4().hex}

    async def decided():
        return (await player.client.post(path, json=action, headers=key)).status_code < 500

    await until(decided)
    return (await player.events(match))[1]


async def clocks_run(player):
    """Wait until an abandoned match is lost on time, and so until no credit is left over."""
    match, _ = await begin(player, {"perMoveMs": 1})

    async def ending():
        return [event for event in await player.events(match) if event["type"] == "MatchEnded"]

    assert (await until(ending, seconds=30))[0]["data"]["reason"] == "timeout"


@asynccontextmanager
async def paused(process, seconds):
    """The block begins while the process is paused, and it goes on after so many seconds."""
    process.pause()
    timer = asyncio.get_running_loop().call_later(seconds, process.resume)
    try:
        yield
    finally:
        timer.cancel()
        process.resume()


def seconds_until(turn):
    return datetime.fromisoformat(turn["deadline"]).timestamp() - time.time()


async def skews(server):
    status = await asyncio.to_thread(server.cli, "status", "--json", exits=None)
    return [each["message"] for each in status.json()["problems"] if each["code"] == "clock_skew"]


@pytest.mark.parametrize("clock", [SECOND, {"initialMs": 1000}], ids=["a move", "a bank"])
async def test_a_pause_of_the_server_is_not_charged_however_short(server, ada, clock):
    for seconds in (1.05, 0.4):
        await clocks_run(ada)
        began = time.monotonic()
        match, turn = await begin(ada, clock)
        async with paused(server, seconds):
            event = await answer(ada, match, turn)
        assert event["type"] == "DiscPlaced"
        assert event["data"]["chargedMs"] < 1000 * (time.monotonic() - began - seconds) + 50


async def test_outages_are_credited_after_the_clock_went_back_and_after_a_restart(server, ada):
    server.clock.step(-HOUR_MS)
    await clocks_run(ada)
    match, turn = await begin(ada)
    async with paused(server, 2):
        assert (await answer(ada, match, turn))["type"] == "DiscPlaced"
    match, turn = await begin(ada, {"perMoveMs": 2000})
    await asyncio.to_thread(server.restart)
    created, placed = (await ada.events(match))[0], await answer(ada, match, turn)
    assert placed["type"] == "DiscPlaced" and placed["at"] > created["at"]
    await clocks_run(ada)
    assert "behind the arena's time" in (await until(lambda: skews(server)))[0]


async def test_a_clock_that_was_ahead_for_a_moment_leaves_no_trace(server, ada):
    server.clock.step(HOUR_MS)
    assert "ahead of the arena's time" in (await until(lambda: skews(server)))[0]
    assert seconds_until((await begin(ada))[1]) < 30
    server.clock.step(-HOUR_MS)
    for _ in range(2):
        assert seconds_until((await begin(ada))[1]) < 30
        await clocks_run(ada)
        await asyncio.to_thread(server.restart)
    assert await skews(server) == []


async def test_an_arena_that_began_ahead_misleads_no_client_and_can_be_set_back(tmp_path):
    server, told = Server(tmp_path), []

    def choose(view):
        told.append(view.seconds_left)
        return view.valid_moves[0]

    server.clock.step(HOUR_MS)
    with server:
        terms = {"opponent": "greedy", "size": 4, "clock": {"perMoveMs": 5000}, "games": 1}
        await run_async(choose, url=server.url, token=server.token, **terms)
        assert told and max(told) < 30
        async with playing(server.port, server.token) as ada:
            match, _ = await begin(ada, {"perMoveMs": 60_000})
        assert "Stop them all" in server.cli("db", "reset-clock", exits=1).err
    server.clock.step(-HOUR_MS)
    assert re.search(r"went back by 3,[56]\d\d s", server.cli("db", "reset-clock").err)
    with server:
        async with playing(server.port, server.token) as ada:
            turn = await ada.turn(match)
            assert 30 < seconds_until(turn) < 120
            assert (await answer(ada, match, turn))["type"] == "DiscPlaced"
            await clocks_run(ada)
    server.cli("audit", "verify")


@pytest.mark.kafka
async def test_on_kafka_no_skew_and_no_one_gateways_pause_is_charged(postgres, tmp_path):
    names = ("broker", "gateway", "twin", "command", "projector", "bot")
    clocks, port = {name: WrongClock() for name in names}, free_port()
    for name, ms in zip(names, (2000, 2000, -HOUR_MS, -2000, HOUR_MS, HOUR_MS), strict=True):
        clocks[name].step(ms)
    with (
        private_kafka({}, QUICK_START, clocks["broker"]) as kafka,
        private_cluster(postgres, kafka, tmp_path) as cluster,
    ):
        for name in names[1:]:
            service, listens = "gateway" if name == "twin" else name, port * (name == "gateway")
            cluster.add(
                name, "run", service, "--port", str(listens), env=cluster.env | clocks[name].env
            )
        cluster.start(*names[1:])
        async with cluster.connect() as arena:
            [name] = await arena.new_agents(1)
            async with playing(port, arena.tokens[name]) as ada:
                await clocks_run(ada)
                match, turn = await begin(ada)
                assert (await answer(ada, match, turn))["type"] == "DiscPlaced"
                for seconds in (1.05, 3):
                    await clocks_run(ada)
                    match, turn = await begin(ada)
                    async with paused(cluster.services["gateway"], seconds):
                        assert (await answer(ada, match, turn))["type"] == "DiscPlaced"
                await clocks_run(ada)
            async with arena.consumer("turns") as turns:
                game = CreateMatch(name, "greedy", size=4, clock=Clock(per_move_ms=1000))
                matches = await arena.new_matches([game])
                endings = await arena.play(turns, matches, lambda t: t["view"]["validMoves"][0])
            assert endings[matches[0]]["result"]["reason"] == "completed"

        async def only_skews():
            status = await asyncio.to_thread(fliplog, "status", "--json", env=cluster.env, exits=1)
            problems = json.loads(status.out)["problems"]
            return {each["code"] for each in problems} == {"clock_skew"} and str(problems)

        problems = await until(only_skews)
    assert "the broker is 2." in problems or "the broker is 1.9" in problems
    assert "the command service on" in problems and "the projector service on" in problems
