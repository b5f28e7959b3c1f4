"""The table `clocks`, which has each running process's latest reading."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, text, update

from fliplog.features.clock.agreement import MAX_READING_AGE_MS, ClockReading, ClockSample
from fliplog.runtime.clock import now
from fliplog.store import tables
from fliplog.store.dialect import on_postgres
from fliplog.store.tables import clocks
from fliplog.store.upsert import upsert

_REFERENCE = {
    "postgresql": text("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint"),
    "sqlite": text("SELECT cast(round((julianday('now') - 2440587.5) * 86400000) AS integer)"),
}
_READINGS = select(clocks.c.process_id, clocks.c.arena_at, clocks.c.reference_at)
_KEPT_MS = 60 * 60 * 1000


class ProcessClock(NamedTuple):
    """A process, and how far its machine's clock and its broker's are ahead of arena time."""

    process_id: str
    name: str
    skew_ms: int
    broker_skew_ms: int | None


def sample_clock(
    connection: Connection, excluding: str = ""
) -> tuple[ClockSample, list[ClockReading]]:
    """Read every other process's reading, and then the database's clock."""
    rows = connection.execute(_READINGS).all()
    before = now()
    reference_at: int = connection.scalar(_REFERENCE[connection.dialect.name])
    found = ClockSample(before, reference_at, now())
    return found, [ClockReading(*times) for process_id, *times in rows if process_id != excluding]


def exchange(
    connection: Connection, process: ProcessClock
) -> tuple[ClockSample, list[ClockReading]]:
    """Sample the database's clock, and store this process's own reading."""
    found, readings = sample_clock(connection, process.process_id)
    upsert(connection, clocks, [(*process, found.before, found.reference_at)])
    if any(each.arena_at < found.before - _KEPT_MS for each in readings):
        connection.execute(delete(clocks).where(clocks.c.arena_at < found.before - _KEPT_MS))
    return found, readings


def last_seen_at(connection: Connection) -> int:
    """The latest arena time at which a service is known to have run."""
    columns = clocks.c.arena_at, tables.heartbeats.c.beat_at
    return max(connection.scalar(select(func.max(column))) or 0 for column in columns)


def skews(connection: Connection, at: int) -> dict[str, int]:
    """How far each clock that a running process sees is ahead of arena time, by its name."""
    found = {}
    latest_last = (
        select(clocks)
        .where(clocks.c.arena_at > at - MAX_READING_AGE_MS)
        .order_by(clocks.c.arena_at)
    )
    for row in connection.execute(latest_last):
        found[row.name] = row.skew_ms
        if row.broker_skew_ms is not None:
            found["the broker"] = row.broker_skew_ms
        if on_postgres(connection):
            found["the database"] = row.reference_at - row.arena_at
    return found


def reset(connection: Connection) -> int:
    """Make the database's clock the arena's, and give how far arena time went back."""
    at = sample_clock(connection)[0].reference_at
    ahead_ms = last_seen_at(connection) - at
    for table in (clocks, tables.allowances, tables.instances, tables.presence, tables.stalls):
        connection.execute(delete(table))
    connection.execute(delete(tables.outages).where(tables.outages.c.ended_at > at))
    connection.execute(update(tables.turns).values(offered_at=at))
    connection.execute(update(tables.heartbeats).values(beat_at=at))
    return max(0, ahead_ms)
