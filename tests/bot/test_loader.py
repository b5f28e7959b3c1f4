import asyncio

import pytest

from fliplog.domain.clock import Clock
from fliplog.ledger.uptime import read_uptime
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


async def test_master_still_moves_if_its_engine_cannot_load(arena, monkeypatch):
    async def fail(_):
        raise ImportError("no compiler")

    monkeypatch.setattr("fliplog.bot.loader.loading.is_cached", lambda: True)
    monkeypatch.setattr(Thinker, "load_engine", fail)
    async with arena.running():
        placed = await first_move(arena, await arena.match("master", "alice"))
    assert placed["type"] == "DiscPlaced"


@pytest.mark.slow
def test_the_demo_and_its_thinkers_never_import_the_compiler():
    imports = fliplog("demo", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "fliplog.engine.bots" in imports and "numba" not in imports
