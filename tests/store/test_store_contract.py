import asyncio
import hashlib
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import DBAPIError

from fliplog.errors import UnavailableError, UsageError
from fliplog.features.command_history import queries as command_history
from fliplog.features.command_history.refusals import SAMPLES_KEPT, RefusalRecorder
from fliplog.store import tables
from fliplog.store.connection import connect
from fliplog.store.contract import DatabaseLockedError
from fliplog.store.queries import identity, projections
from fliplog.store.rows import (
    Advance,
    AgentRow,
    Append,
    MatchRow,
    NewEvent,
    Projection,
    ReceiptRow,
    SeekRow,
    TournamentRow,
    TurnRow,
)
from tests.support.arena import both_stores, on_postgres


def event(stream_id, version, partition=0):
    body = f"{stream_id} {version} é"
    return NewEvent(
        partition, stream_id, version, "T", body, hashlib.sha256(body.encode()).digest()
    )


def seen(stream_id, version):
    return stream_id, version, event(stream_id, version).digest.hex() if version else ""


def receipt(command_id):
    return ReceiptRow("alice", command_id, None, None, None, None, None, 1, "{}")


@both_stores
async def test_the_migrations_make_the_tables_in_the_code(arena):
    def differences(connection):
        head = ScriptDirectory(Path(__file__).parents[2] / "migrations").get_current_head()
        return head, compare_metadata(MigrationContext.configure(connection), tables.metadata)

    assert await arena.store.read(differences) == (tables.REVISION, [])


@both_stores
@pytest.mark.parametrize(("revision", "advice"), [("0000", "db upgrade"), ("9999", "newer")])
async def test_another_schema_is_refused_with_advice(arena, revision, advice):
    await arena.sql(f"UPDATE alembic_version SET version_num = '{revision}'")
    with pytest.raises(UsageError, match=advice):
        await arena.store.read(identity.read)


@both_stores
async def test_racing_writers_leave_gapless_chained_partitions(arena, database_url):
    async def write(store, name):
        for version in range(1, 16):
            events = [event(f"{name}{p}", version, p) for p in (5, 1, 3)]
            assert await store.append(
                Append([seen(e.stream_id, version - 1) for e in events], events, [])
            )
        await store.close()

    await asyncio.gather(*(write(connect(database_url), name) for name in "abc"))
    rows = await arena.sql("SELECT partition, position, body, log_hash FROM events ORDER BY 1, 2")
    heads = {p: (n, h) for p, n, h in await arena.sql("SELECT * FROM heads")}
    assert len(rows) == 3 * 15 * 3 + 7
    for partition, events in groupby(rows, lambda row: row[0]):
        running = bytes(32)
        for expected, (_, position, body, log_hash) in enumerate(events, 1):
            running = hashlib.sha256(running + hashlib.sha256(body.encode()).digest()).digest()
            assert (position, log_hash) == (expected, running)
        assert heads[partition] == (position, running)


@both_stores
@pytest.mark.parametrize(
    "batch",
    [
        Append([seen("a", 0), seen("b", 0)], [event("b", 1)], [receipt("new")]),
        Append([seen("a", 2), seen("b", 0)], [event("b", 1)], [receipt("new")]),
        Append([("a", 1, "00" * 32), seen("b", 0)], [event("b", 1)], [receipt("new")]),
        Append([seen("a", 1), seen("b", 0)], [event("b", 1)], [receipt("new"), receipt("old")]),
    ],
    ids=["stream moved on", "stream is shorter", "another history", "receipt exists"],
)
async def test_a_conflict_writes_nothing(arena, batch):
    assert await arena.store.append(Append([seen("a", 0)], [event("a", 1)], [receipt("old")]))
    before = [await arena.sql(f"SELECT * FROM {t} ORDER BY 1, 2") for t in ("heads", "receipts")]
    assert not await arena.store.append(batch)
    after = [await arena.sql(f"SELECT * FROM {t} ORDER BY 1, 2") for t in ("heads", "receipts")]
    assert after == before
    assert not await arena.store.streams({"b": 1})


@both_stores
async def test_the_database_refuses_to_change_history(arena, database_url):
    changes = ["UPDATE {} SET {} = 'x'", "DELETE FROM {}"]
    sqlite = database_url.startswith("sqlite")
    changes.append("REPLACE INTO {0} SELECT * FROM {0}" if sqlite else "TRUNCATE {}")
    for table, column in (("events", "body"), ("receipts", "sent")):
        for change in changes:
            with pytest.raises(DBAPIError, match="append-only"):
                await arena.sql(change.format(table, column))


@both_stores
@pytest.mark.parametrize(
    ("first", "second"), [("alone", "alone"), ("alone", "shared"), ("shared", "alone")]
)
async def test_in_process_services_have_the_database_alone(arena, database_url, first, second):
    other = connect(database_url)
    await other.acquire_lock(first)
    with pytest.raises(DatabaseLockedError):
        await arena.store.acquire_lock(second)
    await other.close()


@both_stores
async def test_kafka_services_share_the_database(arena, database_url):
    stores = [connect(database_url) for _ in range(2)]
    for store in stores:
        await store.acquire_lock("shared")
    with pytest.raises(DatabaseLockedError):
        await arena.store.acquire_lock("alone")
    for store in stores:
        await store.close()


@on_postgres
async def test_an_append_wakes_another_process(arena, database_url):
    other = connect(database_url)
    await other.wait_for_append(0)
    waiting = asyncio.create_task(other.wait_for_append(3600))
    await arena.match()
    await asyncio.wait_for(waiting, 60)
    await other.close()


@both_stores
async def test_refusals_are_all_counted_but_only_some_are_kept(arena):
    noted, kind = RefusalRecorder(arena.store), command_history.RefusalKind("queue", "nul")
    for _ in range(3):
        for _ in range(250):
            noted.add(kind, 1, b"\0\xff " + arena.tokens["alice"].encode() + b"x" * 9999)
        await noted.flush()
    assert await arena.store.read(command_history.refusal_counts) == {kind: 750}
    samples = [sample for (sample,) in await arena.sql("SELECT sample FROM refusals")]
    assert len(samples) == SAMPLES_KEPT
    assert all(len(s) < 300 and arena.tokens["alice"] not in s for s in samples)


@both_stores
@pytest.mark.parametrize("texts", [[""], ["", ""], ["a\x1fb", "c"], [None, "NULL"], ['{"}', "\\,"]])
async def test_any_text_in_a_batch_is_stored_as_it_is(arena, texts):
    rows = [receipt(f"t{n}")._replace(message=text) for n, text in enumerate(texts)]
    assert await arena.store.append(Append([], [], rows))
    stored = "SELECT message FROM receipts WHERE agent_id = 'alice' ORDER BY command_id"
    assert [text for (text,) in await arena.sql(stored)] == texts


@on_postgres
async def test_append_sql_is_the_function_that_the_migrations_leave(arena):
    definitions = "SELECT pg_get_functiondef(oid) FROM pg_proc WHERE proname = 'fliplog_append'"
    [migrated] = await arena.sql(definitions)
    await arena.sql("DROP FUNCTION fliplog_append")
    await arena.sql((files("fliplog.store.postgres") / "append.sql").read_text())
    assert await arena.sql(definitions) == [migrated]


def projection(starts, label, closed=()):
    """A row of every kind, which `label` marks, and a step of one from each start."""
    match = MatchRow("m", 1, "a", "b", 8, "played", 1, 1, 0, 2, 2, None, None, None, False, label)
    others = [
        AgentRow("a", label, True, 1),
        SeekRow("s", "a", label),
        TournamentRow("t", label, "swiss", 2, "running", 1),
    ]
    advances = [Advance(partition, start, start + 1, start) for partition, start in starts.items()]
    return Projection(advances, [match], [TurnRow(label, 1, "a", 0, 5, 9, None)], closed, others)


async def projected_rows(arena):
    names = [table.name for table in projections.TABLE_OF.values()]
    return {tuple(row) for name in names for row in await arena.sql(f"SELECT * FROM {name}")}


@both_stores
async def test_a_projection_is_stored_with_its_cursors_or_not_at_all(arena):
    async def holds(batch, position):
        cursors = await arena.store.read(projections.progress)
        assert [cursors[p][1:] for p in (1, 2)] == [(position, position - 1)] * 2
        assert await projected_rows(arena) == {*batch.matches, *batch.opened, *batch.others}

    first, second = projection({1: 0, 2: 0}, "first"), projection({1: 1, 2: 1}, "next", ["first"])
    assert await arena.store.project(first)
    await holds(first, 1)
    for stale_or_missing in ({1: 1, 2: 0}, {1: 1, 99: 0}):
        assert not await arena.store.project(projection(stale_or_missing, "late", ["first"]))
        await holds(first, 1)
    assert await arena.store.project(second)
    await holds(second, 2)


@both_stores
@pytest.mark.parametrize("count", [1, 7, 256, 600])
async def test_any_number_of_matches_move_on_and_end(arena, count):
    [first] = projection({1: 0}, "first").matches
    begun = first._replace(reason=None, ended_at=None, winner_mark=None)
    moved = begun._replace(version=9, turn_number=8, board="moved", both_moved=True)
    for position, row in enumerate([begun, moved, moved._replace(reason="completed", ended_at=5)]):
        rows = [row._replace(match_id=f"m{number}") for number in range(count)]
        step = Advance(1, position, position + 1, 0)
        assert await arena.store.project(Projection([step], rows, [], [], []))
        assert await projected_rows(arena) == set(rows)


@both_stores
async def test_one_of_several_racing_projectors_wins_each_step(arena):
    for start in range(10):
        rivals = [
            projection(dict.fromkeys(order, start), f"{start} {order}")
            for order in ((1, 2), (2, 1), (2, 3))
        ]
        await arena.sql(f"UPDATE cursors SET projected = {start}")
        stored = await asyncio.gather(*map(arena.store.project, rivals))
        assert stored.count(True) == 1
        assert await arena.sql("SELECT board FROM matches") == [
            (rivals[stored.index(True)].matches[0].board,)
        ]


@on_postgres
@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("SELECT pg_sleep(60)", TimeoutError),
        ("SELECT pg_cancel_backend(pg_backend_pid()), pg_sleep(60)", UnavailableError),
        ("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(60)", UnavailableError),
    ],
    ids=["cancelled", "failed", "lost"],
)
async def test_a_connection_is_reused_only_after_success(arena, statement, error):
    async def backend():
        [(pid,)] = await arena.store.fetch("SELECT pg_backend_pid()")
        return pid

    seen = set()
    for _ in range(7):  # More than the pool holds, so a slot that leaked would show.
        pid = await backend()
        assert pid == await backend() and pid not in seen
        seen.add(pid)
        with pytest.raises(error):
            await asyncio.wait_for(
                arena.store.fetch(statement), 0.05 if error is TimeoutError else 30
            )


async def test_sqlite_flushes_each_commit_but_a_projections_through_the_drives_cache(arena):
    assert await arena.store.project(projection({1: 0}, "first"))
    assert await arena.sql("PRAGMA synchronous") == [(2,)]
    assert await arena.sql("PRAGMA fullfsync") == [(1,)]
