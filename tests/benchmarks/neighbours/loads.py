"""The neighbours that use HTTP. They run in a process of their own, and count what they get."""

import asyncio
import multiprocessing
import resource
import sys
from contextlib import asynccontextmanager
from itertools import count, cycle
from random import Random

from fliplog.features.matches.export import FORMATS
from fliplog.runtime.process import run_loop
from tests.benchmarks.neighbours.connection import Connection, RefusedError
from tests.support.arena import until

EXPORTS, SEARCHERS, READERS, WATCHERS, GAMES_AGAINST_CLASSIC = 20, 8, 8, 1000, 30
_SPAWN = multiprocessing.get_context("spawn")


class Tally:
    """What a load has got done and been refused, in memory that both processes share."""

    def __init__(self):
        self.done, self.refused = _SPAWN.RawValue("q"), _SPAWN.RawValue("q")
        self.ready, self.measuring = _SPAWN.RawValue("b"), _SPAWN.RawValue("b")

    async def count(self):
        return self.done.value

    async def begin(self):
        """Wait for the measurement, for a load whose very first request must fall within it."""
        self.ready.value = True
        await until(lambda: self.measuring.value)

    async def repeat(self, step, pause=0.1):
        while True:
            try:
                await step()
            except RefusedError as error:
                if not self.refused.value:
                    print(error, file=sys.stderr)
                self.refused.value += 1
                await asyncio.sleep(pause)


@asynccontextmanager
async def apart(load, *args):
    """Run `load(tally, *args)` in another process, from when it is ready until the block ends."""
    tally = Tally()
    process = _SPAWN.Process(target=_run, args=(load, tally, *args), daemon=True)
    process.start()
    try:
        await until(lambda: tally.ready.value or not process.is_alive())
        yield tally
        assert process.is_alive(), f"the load {load.__name__} failed"
    finally:
        process.kill()
        process.join()


def _run(load, *args):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    run_loop(load(*args))


async def exports(tally, url):
    async def export(name):
        connection = Connection(url)

        async def download():
            async for piece in connection.pieces(f"GET /v1/export?format={name}"):
                tally.done.value += len(piece)
                tally.ready.value = True

        await tally.repeat(download)

    names = cycle(name for name in FORMATS if name != "svg")
    await asyncio.gather(*(export(next(names)) for _ in range(EXPORTS)))


async def searches(tally, url):
    """Each is for another word, so that no two can share an answer."""
    routes = cycle(["/v1/matches?search=", "/?q=", "/v1/export?search="])
    paths = (f"{next(routes)}nobody{n}" for n in count())
    await asyncio.gather(*(_read(tally, url, paths) for _ in range(SEARCHERS)))


async def pages(tally, url, match_id):
    """Each shows another turn of the match."""
    paths = (f"/matches/{match_id}?at={n}" for n in cycle(range(600)))
    await asyncio.gather(*(_read(tally, url, paths) for _ in range(READERS)))


async def _read(tally, url, paths):
    connection = Connection(url)

    async def read():
        await connection.ask(f"GET {next(paths)}")
        tally.done.value += 1
        tally.ready.value = True

    await tally.repeat(read)


async def watchers(tally, url, match_id, with_pages):
    """Streams of a match's events. `with_pages`, each reloads its page as a browser does."""
    joined = set()

    async def watch(number):
        stream, page, changed = Connection(url), Connection(url), asyncio.Event()

        async def listen():
            path = f"GET /v1/matches/{match_id}/events"
            async for piece in stream.pieces(path, accept="text/event-stream"):
                joined.add(number)
                tally.ready.value = len(joined) == WATCHERS
                if not with_pages:
                    tally.done.value += piece.count(b"data:")
                elif tally.ready.value and b"data:" in piece:
                    changed.set()
            await asyncio.Event().wait()

        async def reload():
            await changed.wait()
            changed.clear()
            await page.ask(f"GET /matches/{match_id}")
            tally.done.value += 1

        await asyncio.gather(tally.repeat(listen), tally.repeat(reload))

    await asyncio.gather(*map(watch, range(WATCHERS)))


async def seekers(tally, url, token):
    """One lists the open seeks. Another posts one more and withdraws it, five times a second."""
    connection, clocks = Connection(url, token), count(900_000)

    async def seek():
        posted = await connection.json("POST /v1/seeks", {"clock": {"perMoveMs": next(clocks)}})
        await connection.ask(f"DELETE /v1/seeks/{posted['seekId']}")
        tally.done.value += 2
        await asyncio.sleep(0.2)

    await asyncio.gather(tally.repeat(seek), _read(tally, url, cycle(["/v1/seeks"])))


async def games_against_classic(tally, url, agent_id, token):
    begun = set()

    async def keep_playing(number):
        connection, chance = Connection(url, token), Random(number)

        async def play():
            new = {"black": agent_id, "white": "classic", "clock": {"perMoveMs": 10_000}}
            match_id = (await connection.json("POST /v1/matches", new))["matchId"]
            while (turn := await connection.turn(match_id)) and not turn["result"]:
                await connection.answer(turn, chance)
                begun.add(number)
                tally.ready.value = len(begun) == GAMES_AGAINST_CLASSIC
                tally.done.value += 1

        await tally.repeat(play)

    await asyncio.gather(*map(keep_playing, range(GAMES_AGAINST_CLASSIC)))
