"""Heartbeats, and the gaps in them: the time that our own side owes the players."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, bindparam, func, select

from fliplog.domain.match.timing import (
    GAP_MS,
)
from fliplog.store.tables import heartbeats, outages, turns
from fliplog.store.upsert import insert_new, upsert

Service = Literal["command", "projector", "bot", "gateway"]

_BEATS = select(heartbeats)
_SERVED = (
    heartbeats.c.service == bindparam("of"),
    heartbeats.c.partition.in_(bindparam("served", expanding=True)),
)
_BEATS_OF = (
    select(heartbeats.c.partition, heartbeats.c.beat_at)
    .where(*_SERVED)
    .order_by(heartbeats.c.partition)
    .with_for_update()
)
_OUTAGES = select(outages.c.service, outages.c.began_at, outages.c.ended_at).where(
    outages.c.ended_at
    > select(func.coalesce(func.min(turns.c.offered_at), bindparam("now"))).scalar_subquery()
    - 60_000
)


def beat(connection: Connection, service: Service, partitions: Collection[int], at: int) -> None:
    """Note that a service was serving these partitions at a time, and any gap before it."""
    served = {"of": service, "served": list(partitions)}
    last = dict(connection.execute(_BEATS_OF, served).all())
    later = [p for p in sorted(partitions) if last.get(p, 0) < at]
    gaps = {last[p] for p in later if p in last and at - last[p] > GAP_MS}
    insert_new(connection, outages, [(at, began, service) for began in gaps])
    upsert(connection, heartbeats, [(service, p, at) for p in later])


def excuse(connection: Connection, service: Service, began: int, ended: int) -> None:
    """Note an outage that the service reports itself, however short."""
    insert_new(connection, outages, [(ended, min(began, ended), service)])
