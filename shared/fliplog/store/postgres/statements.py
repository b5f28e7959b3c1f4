"""The raw SQL that every move passes through on Postgres."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any

import msgspec
from sqlalchemy import Table
from sqlalchemy.dialects import postgresql

from fliplog.store import tables

_SEPARATOR = "\x1f"
_encode = msgspec.json.Encoder().encode


class ColumnArrays:
    """Encodes rows of these SQL types as one array for each column, for `unnest`.

    The driver asks of every element whether it is a nested array, which costs more than Postgres
    takes to store it. So numbers and bytes travel as an array's text, texts as one string to be
    split, and a column of NULLs as an empty array, which `unnest` pads.
    """

    def __init__(self, *types: str) -> None:
        self._types = types

    def parameters(self, numbers: Iterator[int]) -> str:
        return ", ".join(_parameter(kind, numbers) for kind in self._types)

    def arrays(self, rows: Collection[tuple[Any, ...]]) -> list[object]:
        columns = zip(*rows, strict=True) if rows else [()] * len(self._types)
        values: list[object] = []
        for kind, column in zip(self._types, columns, strict=True):
            if kind == "text":
                values += _texts(column)
            elif kind == "bytea":
                values.append(_bytes(column))
            else:
                values.append(f"{{{_encode(column)[1:-1].decode()}}}")
        return values


def _parameter(kind: str, numbers: Iterator[int]) -> str:
    if kind == "text":
        joined = f"string_to_array(${next(numbers)}, chr({ord(_SEPARATOR)}))"
        return f"coalesce({joined}, ${next(numbers)}::text[])"
    return f"${next(numbers)}::text::{kind}[]"


def _bytes(column: Sequence[bytes]) -> str:
    return r"{\\x" + r",\\x".join(map(bytes.hex, column)) + "}" if column else "{}"


def _texts(column: Sequence[Any]) -> tuple[str | None, Sequence[str | None]]:
    """One string where splitting it gives the column back, and else the column itself."""
    try:
        joined = _SEPARATOR.join(column)
    except TypeError:
        return None, column if column.count(None) < len(column) else ()
    if joined and joined.count(_SEPARATOR) == len(column) - 1:
        return joined, ()
    return None, column


@cache
def columns_of(table: Table) -> ColumnArrays:
    dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
    return ColumnArrays(
        *(column.type.compile(dialect).split()[0].lower() for column in table.columns)
    )


SEEN = ColumnArrays("text", "int", "text")
EVENT = ColumnArrays("smallint", "text", "int", "text", "text", "bytea")
ADVANCE = ColumnArrays("smallint", "bigint", "bigint", "bigint")
RECEIPT = columns_of(tables.receipts)

CHANNEL = "fliplog_appended"
NOTIFY = f"NOTIFY {CHANNEL}"

_SERVICES_LOCK = 0x666C69706C6F67
TRY_LOCK = {
    "alone": f"SELECT pg_try_advisory_lock({_SERVICES_LOCK})",
    "shared": f"SELECT pg_try_advisory_lock_shared({_SERVICES_LOCK})",
}
IS_LOCKED = f"""
SELECT EXISTS (
    SELECT FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND datname = current_database()
        AND classid::bigint << 32 | objid::bigint = {_SERVICES_LOCK}
)"""

# We acknowledge a commit, so it must be on disk and on any synchronous standby.
DURABLE_COMMITS = """
SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')
    WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false)"""

SERVER_ROLE = (
    "SELECT pg_backend_pid(), pg_is_in_recovery(), current_setting('transaction_read_only') = 'on'"
)
SET_UP = (
    "SELECT pg_advisory_lock_shared($1), count(set_config(name, value, false))"
    " FROM unnest($2::text[], $3::text[]) AS wanted (name, value)"
)
_TAGGED = (
    "FROM pg_locks JOIN pg_stat_activity USING (pid),"
    " LATERAL (SELECT classid::bigint << 32 | objid::bigint AS tag) AS tagged"
    " WHERE locktype = 'advisory' AND tag = ANY($1::bigint[])"
)
ACTIVITY = f"SELECT tag, wait_event, state_change {_TAGGED}"
# Only sessions that wait for their client. To end one that waits for a synchronous standby would
# show its commit to everyone, unreplicated.
END_SESSIONS = (
    f"SELECT tag, CASE WHEN wait_event_type = 'Client' THEN pg_terminate_backend(pid) END {_TAGGED}"
)

# The function is in append.sql, beside this file.
_numbers = count(1)
APPEND = (
    f"SELECT fliplog_append({', '.join(a.parameters(_numbers) for a in (SEEN, EVENT, RECEIPT))})"
)

STREAMS = """
SELECT e.stream_id, e.body
FROM unnest($1::text[], $2::int[]) AS wanted (stream_id, version),
LATERAL (
    SELECT stream_id, body FROM events
    WHERE stream_id = wanted.stream_id AND version >= wanted.version ORDER BY version LIMIT $3
) AS e
"""

LOG = """
SELECT e.*
FROM unnest($1::smallint[], $2::bigint[]) AS cursor (partition, position),
LATERAL (
    SELECT partition, position, stream_id, version, type, body FROM events
    WHERE partition = cursor.partition AND position > cursor.position ORDER BY position LIMIT $3
) AS e
"""

OFFERS = "SELECT match_id, turn_number, offered_at FROM turns WHERE match_id = ANY($1::text[])"

RENEW = """
UPDATE heartbeats SET beat_at = $4
WHERE service = $1 AND partition = ANY($2::smallint[]) AND beat_at BETWEEN $3 AND $4 RETURNING 1
"""


@cache
def project(*changed: Table) -> str:
    """The statement that stores a projection batch, whole or not at all.

    It takes the number of cursors, the closed turns' ids, these tables' rows and the cursors'
    advances. It names only the tables that change, so that a move pays nothing for the others.
    """
    numbers = count(3)
    upserts = "".join(f"saved_{table.name} AS ({_upsert(table, numbers)})," for table in changed)
    return f"""
    WITH closed AS (DELETE FROM turns WHERE match_id = ANY($2::text[])), {upserts}
    moved AS (
        UPDATE cursors c SET projected = finish, published = greatest(c.published, step.published)
        FROM unnest({ADVANCE.parameters(numbers)}) AS step (partition, start, finish, published)
        WHERE c.partition = step.partition AND projected = start RETURNING 1
    )
    -- Plain SQL has no RAISE: this divides by zero, and so rolls back, unless every cursor moved.
    SELECT 1 / (count(*) / $1) FROM moved
    """


def _upsert(table: Table, numbers: Iterator[int]) -> str:
    key, *rest = table.columns.keys()
    return f"""
    INSERT INTO {table.name} ({key}, {", ".join(rest)})
    SELECT * FROM unnest({columns_of(table).parameters(numbers)})
    ON CONFLICT ({key}) DO UPDATE SET {", ".join(f"{n} = excluded.{n}" for n in rest)}
    """
