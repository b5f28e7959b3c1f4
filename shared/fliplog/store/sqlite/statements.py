"""The raw SQL that every move passes through on SQLite.

sqlite3 lets go of the interpreter's lock for each statement and each row, and the writer's thread
must then wait for the busy event loop to give it back. So a batch is written in few statements,
and what the writer reads comes as one row of JSON.
"""

import sqlite3
from collections.abc import Sequence
from functools import cache
from itertools import chain

import msgspec
from sqlalchemy import Table

from fliplog.protocol.envelope import body_hash, log_hash
from fliplog.store import tables
from fliplog.store.queries.projections import rows_by_table
from fliplog.store.rows import Append, Projection

MAX_ROWS_PER_STATEMENT = 256

STREAM = """
SELECT stream_id, body FROM events WHERE stream_id = ? AND version >= ? ORDER BY version LIMIT ?
"""
POSITIONS = "SELECT partition, position FROM heads"
LOG = """
SELECT partition, position, stream_id, version, type, body FROM events
WHERE partition = ? AND position > ? ORDER BY position LIMIT ?
"""
OFFERS = """
SELECT match_id, turn_number, offered_at FROM turns
WHERE match_id IN (SELECT value FROM json_each(?))
"""
RENEW = """
UPDATE heartbeats SET beat_at = ?4
WHERE service = ?1 AND partition IN (SELECT value FROM json_each(?2)) AND beat_at BETWEEN ?3 AND ?4
"""
_TIPS = """
SELECT json_array(
    (SELECT schema_version FROM pragma_schema_version),
    json((
        SELECT json_group_object(partition || '', json_array(position, hex(log_hash))) FROM heads
    )),
    json((
        SELECT json_group_object(value, json((
            SELECT json_array(version, body) FROM events
            WHERE stream_id = value ORDER BY version DESC LIMIT 1
        ))) FROM json_each(?)
    ))
)
"""
_PROJECTED = "SELECT json_group_object(partition || '', projected) FROM cursors"
_CLOSE_TURNS = "DELETE FROM turns WHERE match_id IN (SELECT value FROM json_each(?))"


class Tips(msgspec.Struct, array_like=True):
    """What an append builds on: each partition's head, and some streams' last events.

    A head is a position and a hash in hex. A last event is a version and a body.
    """

    schema_version: int
    heads: dict[int, tuple[int, str]]
    last_events: dict[str, tuple[int, str] | None]


_decode_tips = msgspec.json.Decoder(Tips).decode
_decode_positions = msgspec.json.Decoder(dict[int, int]).decode


def json_list(values: Sequence[object]) -> str:
    """A list as the parameter of `json_each`."""
    return msgspec.json.encode(values).decode()


def read_tips(db: sqlite3.Connection, batch: Append) -> Tips:
    [(found,)] = db.execute(_TIPS, [json_list([stream_id for stream_id, _, _ in batch.seen])])
    return _decode_tips(found)


def append(db: sqlite3.Connection, batch: Append, tips: Tips) -> bool:
    """Append a batch, unless a stream has changed. A known receipt raises IntegrityError."""
    for stream_id, version, last_hash in batch.seen:
        last = tips.last_events[stream_id]
        stored = (last[0], body_hash(last[1].encode()).hex()) if last else (0, "")
        if stored != (version, last_hash):
            return False
    heads: dict[int, tuple[int, bytes]] = {}
    events = []
    for partition, stream_id, version, kind, body, digest in batch.events:
        if partition not in heads:
            position, in_hex = tips.heads[partition]
            heads[partition] = position, bytes.fromhex(in_hex)
        position, previous = heads[partition]
        position, chained = heads[partition] = position + 1, log_hash(previous, digest)
        events.append((partition, position, stream_id, version, kind, body, chained))
    _insert(db, tables.receipts, batch.receipts)
    _insert(db, tables.events, events)
    _upsert(db, tables.heads, [(partition, *head) for partition, head in heads.items()])
    return True


def project(db: sqlite3.Connection, batch: Projection) -> bool:
    """Store a projection batch, unless another projector has moved one of its cursors."""
    [(found,)] = db.execute(_PROJECTED)
    projected = _decode_positions(found)
    if any(projected.get(step.partition) != step.start for step in batch.advances):
        return False
    _upsert(db, tables.cursors, [(s.partition, s.end, s.published) for s in batch.advances])
    # SQLite rewrites the index of every column that is set, and a move changes none of those.
    live = [row for row in batch.matches if row.ended_at is None]
    _insert(db, tables.matches, live, _on_conflict(tables.matches, sets_indexed=False))
    ended = [row for row in batch.matches if row.ended_at is not None]
    for table, rows in rows_by_table([*ended, *batch.opened, *batch.others]).items():
        _upsert(db, table, rows)
    if batch.closed:
        db.execute(_CLOSE_TURNS, [json_list(batch.closed)])
    return True


def _upsert(db: sqlite3.Connection, table: Table, rows: Sequence[Sequence[object]]) -> None:
    _insert(db, table, rows, _on_conflict(table))


def _insert(
    db: sqlite3.Connection, table: Table, rows: Sequence[Sequence[object]], on_conflict: str = ""
) -> None:
    """Insert rows by statements whose sizes are powers of two, which sqlite3 keeps prepared."""
    done = 0
    while left := len(rows) - done:
        size = min(MAX_ROWS_PER_STATEMENT, 1 << left.bit_length() - 1)
        values = list(chain.from_iterable(rows[done : done + size]))
        db.execute(_insert_sql(table, size, on_conflict), values)
        done += size


@cache
def _insert_sql(table: Table, rows: int, on_conflict: str) -> str:
    """With OR FAIL, SQLite keeps no journal to undo one statement. We roll back all anyway."""
    names, row = ", ".join(table.columns.keys()), f"({','.join('?' * len(table.columns))})"
    values = ",".join([row] * rows)
    return f"INSERT OR FAIL INTO {table.name} ({names}) VALUES {values} {on_conflict}"


@cache
def _on_conflict(table: Table, sets_indexed: bool = True) -> str:
    key = table.primary_key.columns.keys()
    indexed = {column.name for index in table.indexes for column in index.columns}
    left_alone = set(key) if sets_indexed else indexed.union(key)
    changes = (f"{c.name} = excluded.{c.name}" for c in table.columns if c.name not in left_alone)
    return f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {', '.join(changes)}"
