"""The statements that every move passes through on Postgres. A batch travels as arrays."""

from sqlalchemy import Table
from sqlalchemy.dialects import postgresql

from fliplog.store import tables

CHANNEL = "fliplog_appended"
NOTIFY = f"NOTIFY {CHANNEL}"

_SERVICES_LOCK = 0x666C69706C6F67
MIGRATION_LOCK = _SERVICES_LOCK + 1
OCCUPY = {
    "alone": f"SELECT pg_try_advisory_lock({_SERVICES_LOCK})",
    "shared": f"SELECT pg_try_advisory_lock_shared({_SERVICES_LOCK})",
}

# The function is in migrations/versions/0001_append.sql.
APPEND = f"SELECT fliplog_append({', '.join(f'${n}' for n in range(1, 18))})"

STREAMS = """
SELECT e.stream_id, e.body
FROM unnest($1::text[], $2::int[]) AS wanted (stream_id, version),
LATERAL (
    SELECT stream_id, body FROM events
    WHERE stream_id = wanted.stream_id AND version >= wanted.version ORDER BY version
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


def _upsert(table: Table, first_parameter: int) -> str:
    """Insert or replace the rows of those partitions whose cursor `moved`."""
    dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
    names = [column.name for column in table.columns]
    arrays = [
        f"${number}::{column.type.compile(dialect).split()[0]}[]"
        for number, column in enumerate(table.columns, first_parameter)
    ]
    return f"""
    INSERT INTO {table.name} ({", ".join(names)})
    SELECT * FROM unnest({", ".join(arrays)}) AS fresh ({", ".join(names)})
    WHERE partition = ANY(ARRAY(SELECT partition FROM moved))
    ON CONFLICT (match_id) DO UPDATE SET {", ".join(f"{n} = excluded.{n}" for n in names[1:])}
    """


_FIRST_TURN = 5 + len(tables.matches.columns)
_CLOSED = _FIRST_TURN + len(tables.turns.columns)

PROJECT = f"""
WITH moved AS (
    UPDATE cursors SET projected = step.finish, published = greatest(published, step.fed)
    FROM unnest($1::smallint[], $2::bigint[], $3::bigint[], $4::bigint[])
        AS step (partition, start, finish, fed)
    WHERE cursors.partition = step.partition AND cursors.projected = step.start
    RETURNING cursors.partition
),
saved AS ({_upsert(tables.matches, 5)}),
opened AS ({_upsert(tables.turns, _FIRST_TURN)}),
closed AS (
    DELETE FROM turns
    WHERE match_id = ANY(${_CLOSED}::text[]) AND partition = ANY(ARRAY(SELECT partition FROM moved))
)
SELECT count(*) FROM moved
"""
