"""Tournaments as release 1.1 left them: programs in ordinary seats, and no stored builds."""

import pytest

from fliplog.domain.clock import Clock
from fliplog.domain.commands import SetPrograms, StartGame
from fliplog.projections.follow import catch_up
from tests.host.entries.classes import (
    JSONL,
    LIBRARY,
    NEEDS_LIBRARY,
    SMALL,
    entrants_file,
    forfeits,
    needs_gcc,
    rows_of,
    verify_and_prove,
)
from tests.host.handins.samples import write
from tests.support.arena import both_stores, until
from tests.support.command_line import fliplog
from tests.support.migrations import migrate
from tests.support.tournaments import create, events, play_game, play_out

pytestmark = needs_gcc

PROGRAMS = ("bo", "ada", "hopper")


@pytest.fixture
def given(tmp_path):
    """The class's options, but for its --link."""
    handins = dict.fromkeys(("handins/ada.c", "handins/hopper_123_456_lab.c"), NEEDS_LIBRARY)
    write(tmp_path, {"lib.c": LIBRARY, "bo/bot.py": JSONL, **handins})
    file = entrants_file(tmp_path, bo="python3 -S bo/bot.py")
    return "--submissions", tmp_path / "handins", "--entrants", file, "--no-sandbox"


async def old_class(arena, *others, **wishes):
    for name in PROGRAMS:
        await arena.add(name)
    hosted = *PROGRAMS, *others
    cup = await create(arena, *hosted, hosted=hosted, **wishes)
    await arena.order(SetPrograms(cup, dict.fromkeys(hosted, "a" * 64)))
    return cup


async def start(arena, cup, game):
    players = (await arena.state(f"tournament:{cup}")).schedule.fixture(game)[:2]
    return (await arena.order(StartGame(cup, game, *players))).match_id


async def upgrade(arena):
    """Take away the tables that schema 0008 lacks for programs, and migrate."""
    await catch_up(arena.store)
    for table in ("programs", "program_setups", "program_ids"):
        await arena.sql(f"DROP TABLE {table}")
    await arena.store.write(migrate, "0009")


@both_stores
@pytest.mark.slow
async def test_a_finished_class_is_rerun_and_its_plain_names_keep_their_ids(arena, given, tmp_path):
    await arena.match("alice", "bob")
    cup = await old_class(arena, "alice")
    await play_out(arena, cup)
    await upgrade(arena)
    write(tmp_path, {"handins/alice.c": NEEDS_LIBRARY})
    rerun, link = ("tournament", "rerun", cup, "hopper"), ("--link", tmp_path / "lib.c")
    assert "Give --entrants FILE or --submissions" in fliplog(*rerun, exits=1).err
    assert "firstMove" in fliplog(*rerun, *given, exits=1).err
    assert await events(arena, cup, "EntrantReset") == []
    assert forfeits(fliplog(*rerun, *given, *link, "--json").json())["hopper"] == 0
    assert forfeits(fliplog("tournament", "rerun", cup, "ada", "--json").json())["ada"] == 0
    verify_and_prove(cup, tmp_path)

    rows = rows_of(fliplog("tournament", "run", *given, *link, *SMALL, "--csv"), "name")
    ids = {name: row["agentId"] for name, row in rows.items()}
    assert ids.pop("hopper").startswith("student-")
    assert ids == {"ada": "ada", "bo": "bo", "alice": "alice-2"}


@pytest.mark.server
@pytest.mark.parametrize("is_served_first", [False, True])
@pytest.mark.slow
async def test_an_unfinished_class_resumes_and_loses_no_game_by_the_upgrade(
    arena, given, tmp_path, is_served_first
):
    cup = await old_class(arena, clock=Clock(per_move_ms=5000))
    kept = await play_game(arena, cup, 1)
    in_play = {await start(arena, cup, game) for game in (2, 3)}
    await upgrade(arena)
    if is_served_first:

        async def both_are_voided():
            return len(await events(arena, cup, "GameVoided")) == 2

        async with arena.running():
            await until(both_are_voided)
    resume = "tournament", "resume", *given
    assert "such as --link" in fliplog(*resume, exits=1).err
    shown = fliplog(*resume, "--link", tmp_path / "lib.c", "--json").json()
    assert (shown["status"], shown["played"]) == ("completed", 6)
    assert {each["matchId"] for each in await events(arena, cup, "GameVoided")} == in_play
    ended = await events(arena, cup, "GameEnded")
    assert [each["matchId"] for each in ended if each["reason"] != "completed"] == [kept]
    verify_and_prove(cup, tmp_path)


@pytest.mark.slow
async def test_a_class_that_stopped_before_any_move_is_not_marked_without_its_link(arena, given):
    cup = await old_class(arena)
    assert "options that it was first run with" in fliplog("tournament", "show", cup).err
    assert "such as --link" in fliplog("tournament", "resume", *given, exits=1).err
    assert await events(arena, cup, "GameEnded") == []
