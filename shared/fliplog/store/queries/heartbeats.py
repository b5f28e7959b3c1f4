"""The `heartbeats` and `outages` tables."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from fliplog.domain.match.timing import Service
from fliplog.store.tables import heartbeats, outages, turns
from fliplog.store.upsert import insert_new, upsert


def silences(connection: Connection, now: int) -> dict[str, int]:
    """For each service, the age in ms of its least recently served partition's heartbeat."""
    beats = select(heartbeats.c.service, func.min(heartbeats.c.beat_at))
    return {name: now - at for name, at in connection.execute(beats.group_by(heartbeats.c.service))}


_LATEST = select(heartbeats.c.service, heartbeats.c.beat_at)
_LOCKED = (
    select(heartbeats.c.partition, heartbeats.c.beat_at)
    .where(heartbeats.c.service == bindparam("of"))
    .where(heartbeats.c.partition.in_(bindparam("served", expanding=True)))
    .order_by(heartbeats.c.partition)
    .with_for_update()
)
_OLDEST_OFFER = select(func.coalesce(func.min(turns.c.offered_at), bindparam("now")))
_OUTAGES = select(outages.c.service, outages.c.began_at, outages.c.ended_at).where(
    outages.c.ended_at > _OLDEST_OFFER.scalar_subquery() - bindparam("look_back")
)


def latest(connection: Connection) -> Sequence[Any]:
    """The service and the time of the last heartbeat, for each partition of each service."""
    return connection.execute(_LATEST).all()


def recent_outages(connection: Connection, now: int, look_back_ms: int) -> Sequence[Any]:
    """The service, start and end of the outages from so long before the oldest open turn."""
    return connection.execute(_OUTAGES, {"now": now, "look_back": look_back_ms}).all()


def outages_between(connection: Connection, since: int, until: int) -> Sequence[Any]:
    """The service, start and end of the outages that overlap a span of time."""
    found = select(outages.c.service, outages.c.began_at, outages.c.ended_at)
    overlapping = outages.c.ended_at > since, outages.c.began_at < until
    return connection.execute(found.where(*overlapping)).all()


def beat(
    connection: Connection, service: Service, partitions: Collection[int], at: int, gap_ms: int
) -> None:
    """Move heartbeats on to `at`, and store an outage for each that was over `gap_ms` old."""
    last = dict(connection.execute(_LOCKED, {"of": service, "served": list(partitions)}).all())
    later = [p for p in sorted(partitions) if last.get(p, 0) < at]
    gaps = {last[p] for p in later if p in last and at - last[p] > gap_ms}
    insert_new(connection, outages, [(at, began, service) for began in gaps])
    upsert(connection, heartbeats, [(service, p, at) for p in later])


def add_outage(connection: Connection, service: Service, began: int, ended: int) -> None:
    """Store an outage that a service reports itself, however short."""
    insert_new(connection, outages, [(ended, min(began, ended), service)])
