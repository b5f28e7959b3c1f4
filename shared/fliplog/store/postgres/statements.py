"""The statements that every move passes through on Postgres. A batch travels as arrays."""

from itertools import count

from sqlalchemy import Table

from fliplog.store import tables
from fliplog.store.postgres.arrays import Arrays

SEEN = Arrays("text", "int")
EVENT = Arrays("smallint", "text", "int", "text", "text", "bytea")
STEP = Arrays("smallint", "bigint", "bigint", "bigint")
RECEIPT, MATCH, TURN = map(Arrays.of, (tables.receipts, tables.matches, tables.turns))

CHANNEL = "fliplog_appended"
NOTIFY = f"NOTIFY {CHANNEL}"

_SERVICES_LOCK = 0x666C69706C6F67
MIGRATION_LOCK = _SERVICES_LOCK + 1
OCCUPY = {
    "alone": f"SELECT pg_try_advisory_lock({_SERVICES_LOCK})",
    "shared": f"SELECT pg_try_advisory_lock_shared({_SERVICES_LOCK})",
}

# The function is in migrations/versions/0001_append.sql.
_numbers = count(1)
APPEND = (
    f"SELECT fliplog_append({', '.join(a.parameters(_numbers) for a in (SEEN, EVENT, RECEIPT))})"
)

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

RENEW = """
UPDATE heartbeats SET beat_at = $4
WHERE service = $1 AND partition = ANY($2::smallint[]) AND beat_at BETWEEN $3 AND $4 RETURNING 1
"""


def _upsert(table: Table, arrays: str) -> str:
    """Insert or replace the rows of those partitions whose cursor `moved`."""
    names = table.columns.keys()
    return f"""
    INSERT INTO {table.name} ({", ".join(names)})
    SELECT * FROM unnest({arrays}) AS fresh ({", ".join(names)})
    WHERE partition = ANY(ARRAY(SELECT partition FROM moved))
    ON CONFLICT (match_id) DO UPDATE SET {", ".join(f"{n} = excluded.{n}" for n in names[1:])}
    """


_numbers = count(1)
PROJECT = f"""
WITH moved AS (
    UPDATE cursors SET projected = step.finish, published = greatest(published, step.fed)
    FROM unnest({STEP.parameters(_numbers)}) AS step (partition, start, finish, fed)
    WHERE cursors.partition = step.partition AND cursors.projected = step.start
    RETURNING cursors.partition
),
saved AS ({_upsert(tables.matches, MATCH.parameters(_numbers))}),
opened AS ({_upsert(tables.turns, TURN.parameters(_numbers))}),
closed AS (
    DELETE FROM turns WHERE match_id = ANY(${next(_numbers)}::text[])
    AND partition = ANY(ARRAY(SELECT partition FROM moved))
)
SELECT count(*) FROM moved
"""
