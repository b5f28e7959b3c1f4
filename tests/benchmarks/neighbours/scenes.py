"""The scenes: each starts some neighbours, and says how to count what they get done."""

import asyncio
import math
import os
import subprocess
from collections.abc import Callable
from contextlib import asynccontextmanager
from random import Random
from typing import NamedTuple

from deploy.stack.services import FLIPLOG
from fliplog.domain.clock import Clock
from fliplog.domain.commands import CancelSeek, ImportMatch, Seek, derived_id
from fliplog.ledger.execute import trusted
from fliplog.rules import Board, transcript
from fliplog.runtime.clock import now
from fliplog.store.queries import projections
from tests.benchmarks.neighbours import loads
from tests.benchmarks.speed.games import games
from tests.support.arena import until

GAMES, SEEKS = 3000, 2000


class Scene(NamedTuple):
    """`neighbours(site, match_id)` gives a `loads.Tally`, whose count is in `unit`."""

    title: str
    unit: str
    neighbours: Callable


def write_games(path, event):
    """A file of games that differ from those of any other event."""
    records = (f'[Event "{event}"]\n\n{transcript(game.moves)}\n\n' for game in games(GAMES))
    path.write_text("".join(records))
    return str(path)


class Progress(loads.Tally):
    """A count of the events that have reached a stage: `appended` or `published`."""

    def __init__(self, store, stage):
        super().__init__()
        self._store, self._stage = store, stage

    async def count(self):
        progress = await self._store.read(projections.progress)
        return sum(getattr(each, self._stage) for each in progress.values())


async def feed_lag(store):
    return await Progress(store, "appended").count() - await Progress(store, "published").count()


@asynccontextmanager
async def _backlog(site, _):
    """The site's games were imported before its services started, so none is on the feed yet."""
    yield Progress(site.arena.store, "published")
    assert await feed_lag(site.arena.store) > GAMES, "the backlog ended before the measurement"


@asynccontextmanager
async def _import(site, _):
    tally = Progress(site.arena.store, "appended")
    before = await tally.count()
    path = await asyncio.to_thread(write_games, site.folder / "more.pgn", "More")
    command, env = [*FLIPLOG, "import", path], os.environ | site.env

    async def has_begun():
        return await tally.count() > before + 500

    with subprocess.Popen(command, env=env, cwd=site.folder, stdout=subprocess.DEVNULL) as running:
        try:
            await until(has_begun)
            yield tally
            assert running.poll() is None, "the import ended before the measurement"
        finally:
            running.kill()


@asynccontextmanager
async def _pages(site, _):
    moves = await asyncio.to_thread(random_game, 26)
    await site.arena.order(ImportMatch("largest", "Black", "White", moves, 26))
    async with loads.apart(loads.pages, site.url, "largest") as tally:
        yield tally


def random_game(size, max_moves=math.inf):
    board, mark, moves, chance = Board.start(size), "B", [], Random(1)
    while mark and len(moves) < max_moves:
        moves.append(chance.choice(board.legal_moves(mark)))
        board = board.play(mark, moves[-1])
        mark = board.next_to_move(mark)
    return transcript(moves)


@asynccontextmanager
async def _seeks(site, _):
    arena, names = site.arena, [f"seeker{n}" for n in range(4)]
    for name in names:
        await arena.add(name)
    seeks = [(names[n % 4], Seek(clock=Clock(per_move_ms=60_000 + n))) for n in range(SEEKS)]
    posted = await _execute(arena, seeks)
    async with loads.apart(loads.seekers, site.url, arena.tokens[names[0]]) as tally:
        yield tally
    await _execute(
        arena, [(r.agent_id, CancelSeek(derived_id(r.agent_id, r.command_id))) for r in posted]
    )


async def _execute(arena, commands):
    receipts = []
    for first in range(0, len(commands), 100):
        batch = [trusted(actor, action, now()) for actor, action in commands[first : first + 100]]
        receipts += [answered.receipt for answered in await arena.ledger.execute(batch)]
    assert {receipt.status for receipt in receipts} == {"accepted"}
    return receipts


def _over_http(load):
    return lambda site, _: loads.apart(load, site.url)


def _watching(with_pages):
    return lambda site, match_id: loads.apart(loads.watchers, site.url, match_id, with_pages)


# In running order: the backlog is there only at the start.
SCENES = {
    "backlog": Scene("The feed's backlog of 3,000 games", "events", _backlog),
    "exports": Scene("20 exports", "bytes", _over_http(loads.exports)),
    "searches": Scene("Searches with no hit", "searches", _over_http(loads.searches)),
    "pages": Scene("26×26 match pages", "pages", _pages),
    "watchers": Scene("1,000 event streams", "events", _watching(with_pages=False)),
    "browsers": Scene("1,000 watchers of the page", "pages", _watching(with_pages=True)),
    "import": Scene("A running import", "events", _import),
    "seeks": Scene("2,000 open seeks", "requests", _seeks),
}
