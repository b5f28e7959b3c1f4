import asyncio
import subprocess

import pytest

from fliplog.domain.commands import AbortMatch, Seek
from fliplog.projections.follow import catch_up
from fliplog.projections.rebuild import rebuild
from fliplog.projections.rebuild_queries import StreamSpan
from fliplog.store.queries import projections
from tests.support.arena import both_stores, move, until
from tests.support.command_line import PROGRAM, fliplog

TABLES = [table.name for table in projections.TABLE_OF.values()]


async def rebuilt(arena, **options):
    return [tally async for tally in rebuild(arena.store, **options)][-1]


async def snapshot(arena):
    return {
        name: await arena.sql(f"SELECT * FROM {name} ORDER BY 1, 2")
        for name in [*TABLES, "cursors"]
    }


async def some_history(arena):
    over, *playing = [await arena.match(opening="d3c3") for _ in range(4)]
    await arena.order(AbortMatch(), over)
    await arena.ledger.submit("alice", Seek())
    await catch_up(arena.store)
    return over, playing


@both_stores
async def test_edited_missing_and_stray_rows_are_mended_and_clocks_run_on(arena):
    over, (edited, lost, _) = await some_history(arena)
    before = await snapshot(arena)
    for statement in (
        f"UPDATE matches SET board = '', version = 99 WHERE match_id = '{edited}'",
        f"UPDATE turns SET agent_id = 'bob' WHERE match_id = '{edited}'",
        f"DELETE FROM matches WHERE match_id = '{lost}'",
        "UPDATE agents SET role = 'operator' WHERE agent_id = 'bob'",
        "INSERT INTO agents VALUES ('ALICE', 'operator', false, 1)",
        "INSERT INTO seeks VALUES ('none', 'bob', 'open')",
        f"INSERT INTO turns VALUES ('{over}', 0, 'alice', 2, 1, 1, NULL)",
        "INSERT INTO turns VALUES ('~', 0, 'alice', 2, 1, 1, NULL)",
    ):
        await arena.sql(statement)
    tally = await rebuilt(arena, span_events=2)
    assert (tally.mended, tally.removed, tally.damaged) == (4, 4, 0)
    assert await snapshot(arena) == before


@both_stores
async def test_emptied_tables_come_back_with_only_the_unfinished_turns(arena):
    _, playing = await some_history(arena)
    before = await snapshot(arena)
    for name in [*TABLES, "cursors"]:
        await arena.sql(f"DELETE FROM {name}")
    await rebuilt(arena)
    after = await snapshot(arena)
    assert [turn.match_id for turn in after["turns"]] == sorted(playing)
    assert all(after[name] == before[name] for name in TABLES if name != "turns")


@both_stores
async def test_a_row_neither_goes_back_nor_runs_ahead_of_the_projector(arena, monkeypatch):
    _, (projected, unprojected, _) = await some_history(arena)
    write, expected = arena.store.write, {}

    async def with_moves_between_reading_and_writing(query, *args):
        if args and isinstance(args[0], StreamSpan):
            await arena.send("alice", projected, move(3, 2))
            await arena.match()
            await catch_up(arena.store)
            await arena.send("alice", unprojected, move(3, 2))
            await arena.sql(f"DELETE FROM turns WHERE match_id = '{unprojected}'")
            expected.update(await snapshot(arena))
        return await write(query, *args)

    monkeypatch.setattr(arena.store, "write", with_moves_between_reading_and_writing)
    await rebuilt(arena)
    assert (await arena.state(projected)).turn_number == 3
    assert await snapshot(arena) == expected


async def test_a_damaged_stream_is_reported_and_its_rows_are_kept(arena):
    over, _ = await some_history(arena)
    before = await snapshot(arena)
    for (guard,) in await arena.sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"):
        await arena.sql(f"DROP TRIGGER {guard}")
    await arena.sql(f"DELETE FROM events WHERE stream_id = '{over}' AND version = 2")
    [damage] = fliplog("rebuild", "--json", exits=1).json()["damage"]
    assert damage["streamId"] == over and damage["cause"].startswith("version 2")
    assert await snapshot(arena) == before


@pytest.mark.slow
@both_stores
async def test_a_rebuild_killed_beside_live_play_does_no_harm(arena, fliplog_home):
    one_stream_at_a_time = (
        "from fliplog.projections import rebuild; rebuild.SPAN_EVENTS = 0\n"
        "from fliplog.cli.main import main; main()"
    )
    for _ in range(40):
        await arena.match()
    await catch_up(arena.store)
    await arena.sql("UPDATE matches SET board = 'edited'")

    async def edited():
        return (await arena.sql("SELECT count(*) FROM matches WHERE board = 'edited'"))[0][0]

    async with arena.running("command", "bot", "projector"):
        live = [await arena.match("random", "greedy", size=4)]
        command = [PROGRAM[0], "-c", one_stream_at_a_time, "rebuild"]
        with subprocess.Popen(command, cwd=fliplog_home) as process:
            async with asyncio.timeout(60):
                while await edited() == 40:
                    if await arena.result(live[-1]):
                        live.append(await arena.match("random", "greedy", size=4))
                    await asyncio.sleep(0.01)
            process.kill()
        await rebuilt(arena)
        assert (await until(lambda: arena.result(live[-1]))).reason == "completed"
    again = await rebuilt(arena)
    assert (await edited(), again.mended, again.removed) == (0, 0, 0)
