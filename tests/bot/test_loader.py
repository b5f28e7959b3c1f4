import asyncio
import multiprocessing
from contextlib import closing

import pytest

from fliplog.domain.clock import Clock
from fliplog.ledger.uptime import read_uptime
from fliplog.rules import Board
from fliplog.runtime.clock import now
from fliplog.runtime.thinkers import Thinker
from tests.support.arena import until
from tests.support.command_line import fliplog

HASTY = Clock(per_move_ms=300)


@pytest.fixture(autouse=True)
def _one_thinker(monkeypatch):
    monkeypatch.setenv("FLIPLOG_BOT_THINKERS", "1")


async def first_move(arena, match_id):
    async def events():
        return (await arena.events(match_id))[1:]

    return (await until(events, seconds=280))[0]


@pytest.mark.slow
async def test_compiling_is_on_no_clock_and_holds_up_no_other_bot(arena, monkeypatch):
    compiled = asyncio.Event()
    monkeypatch.setattr("fliplog.bot.loader.loading.is_cached", lambda: False)
    monkeypatch.setattr("fliplog.bot.loader._compile", compiled.wait)
    async with arena.running():
        waiting = await arena.match("master", "alice", clock=HASTY)
        long_overdue = now() + 1500
        other = await arena.match("master", "positional", size=4)
        assert (await until(lambda: arena.result(other))).reason == "completed"

        async def clocks_were_checked():
            return (await arena.store.read(read_uptime, now())).consumed_to > long_overdue

        await until(clocks_were_checked)
        assert len(await arena.events(waiting)) == 1
        compiled.set()
        placed = await first_move(arena, waiting)
    assert placed["type"] == "DiscPlaced" and placed["data"]["chargedMs"] <= HASTY.per_move_ms


@pytest.mark.slow
async def test_master_waits_while_its_engine_cannot_load_and_other_bots_play(arena, monkeypatch):
    failures = []

    async def fail(_):
        failures.append(ImportError("no compiler"))
        raise failures[-1]

    async def has_failed_twice():
        return len(failures) > 1

    monkeypatch.setattr("fliplog.bot.loader.loading.is_cached", lambda: True)
    async with arena.running():
        with monkeypatch.context() as broken:
            broken.setattr(Thinker, "load_engine", fail)
            waiting = await arena.match("master", "alice", clock=HASTY)
            await until(has_failed_twice)
            await first_move(arena, await arena.match("classic", "alice", size=4))
            assert len(await arena.events(waiting)) == 1
        placed = await first_move(arena, waiting)
    assert placed["type"] == "DiscPlaced" and placed["data"]["chargedMs"] <= HASTY.per_move_ms


@pytest.mark.slow
async def test_no_other_bot_moves_for_master_when_its_process_dies(monkeypatch):
    async def fail(_):
        raise ImportError("no compiler")

    others = set(multiprocessing.active_children())
    with closing(Thinker()) as thinker:
        await thinker.load_engine()
        [process] = set(multiprocessing.active_children()) - others
        process.kill()
        with monkeypatch.context() as broken, pytest.raises(ImportError):
            broken.setattr(Thinker, "load_engine", fail)
            await thinker.choose("master", Board.start(), "B", 50, None)
        square = await thinker.choose("master", Board.start(), "B", 50, None)
    assert square in Board.start().legal_moves("B")


@pytest.mark.slow
def test_the_demo_and_its_thinkers_never_import_the_compiler():
    imports = fliplog("demo", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "fliplog.engine.bots" in imports and "numba" not in imports
