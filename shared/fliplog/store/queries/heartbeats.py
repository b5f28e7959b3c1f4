"""The `heartbeats`, `outages` and `stalls` tables."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, exists, func, select

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.match.timing import (
    ANY_GATEWAY,
    GAP_MS,
    GATEWAY_LOST_MS,
    Service,
    Span,
    silence_end,
)
from fliplog.store.tables import heartbeats, outages, stalls, turns
from fliplog.store.upsert import insert_new, upsert

STALLS_KEPT_MS = 60_000
"""A stall is kept this long, and also for as long as a turn of up to this length is open."""

_OF_ONE_GATEWAY = (heartbeats.c.service == "gateway") & (heartbeats.c.partition != ANY_GATEWAY)


def silences(connection: Connection, now: int) -> dict[str, int]:
    """For each service, the age in ms of its least recently served partition's heartbeat."""
    beats = select(heartbeats.c.service, func.min(heartbeats.c.beat_at)).where(~_OF_ONE_GATEWAY)
    return {name: now - at for name, at in connection.execute(beats.group_by(heartbeats.c.service))}


_LATEST = select(heartbeats)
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
_STALLS = select(stalls.c.began_at, stalls.c.ended_at).where(
    stalls.c.ended_at > _OLDEST_OFFER.scalar_subquery()
)


def latest(connection: Connection) -> Sequence[Any]:
    """Each service and partition, with the time of its last heartbeat."""
    return connection.execute(_LATEST).all()


def recent_outages(connection: Connection, now: int, look_back_ms: int) -> Sequence[Any]:
    """The service, start and end of the outages from so long before the oldest open turn."""
    return connection.execute(_OUTAGES, {"now": now, "look_back": look_back_ms}).all()


def recent_stalls(connection: Connection, now: int) -> list[Span]:
    """The stalls since the oldest open turn was offered."""
    return [(began, ended) for began, ended in connection.execute(_STALLS, {"now": now})]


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
    gaps = {
        (silence_end(service, p, last[p], at), last[p], service)
        for p in later
        if p in last and at - last[p] > gap_ms
    }
    insert_new(connection, outages, sorted(gaps))
    upsert(connection, heartbeats, [(service, p, at) for p in later])


def resume(connection: Connection, service: Service, partitions: Collection[int], at: int) -> None:
    """Store the first heartbeat after a break. If a turn is open, any gap is an outage."""
    is_turn_open = connection.scalar(select(exists().select_from(turns)))
    beat(connection, service, partitions, at, 0 if is_turn_open else GAP_MS)


def remove_gateway(connection: Connection, slot: int, at: int) -> None:
    """Delete a gateway's heartbeat, and record an outage so that its players can reconnect."""
    resume(connection, "gateway", [slot], at)
    connection.execute(delete(heartbeats).where(_OF_ONE_GATEWAY, heartbeats.c.partition == slot))


def add_stalls(connection: Connection, spans: Sequence[Span]) -> None:
    insert_new(connection, stalls, [(ended, began) for began, ended in spans])


def tidy(connection: Connection, now: int) -> None:
    """Forget old stalls, and turn the silence of each lost gateway into an outage."""
    short = turns.c.allowance_ms <= STALLS_KEPT_MS, turns.c.agent_id.not_in(HOUSE_BOTS)
    oldest = connection.scalar(select(func.min(turns.c.offered_at)).where(*short)) or now
    connection.execute(delete(stalls).where(stalls.c.ended_at < min(oldest, now - STALLS_KEPT_MS)))
    lost = delete(heartbeats).where(_OF_ONE_GATEWAY, heartbeats.c.beat_at < now - GATEWAY_LOST_MS)
    for began in connection.scalars(lost.returning(heartbeats.c.beat_at)).all():
        add_outage(connection, "gateway", began, began + GATEWAY_LOST_MS)


def add_outage(connection: Connection, service: Service, began: int, ended: int) -> None:
    """Store an outage that a service reports itself, however short."""
    insert_new(connection, outages, [(ended, min(began, ended), service)])
