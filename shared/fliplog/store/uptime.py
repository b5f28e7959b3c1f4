"""Heartbeats, and the gaps in them: the time that our own side owes the players."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.clock import Span, merged
from fliplog.store.contract import Store
from fliplog.store.tables import heartbeats, outages, turns
from fliplog.store.upsert import insert_new, upsert

Service = Literal["command", "projector", "bot", "gateway"]

GAP_MS = 1500
"""A silence longer than this is an outage."""
RECOVERY_MS = 2000
"""Credited after each outage, for clients to reconnect and turns to be offered again."""
GATEWAY_RETIRED_MS = 60 * 60 * 1000
"""A gateway is optional, so its absence alone stops the clocks for no longer than this."""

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


class Uptime(NamedTuple):
    """The outages that can bear on an open turn, as they were known at `read_at`."""

    read_at: int
    consumed_to: int
    """Every command that entered before this has been read, on every partition."""
    last_recovery: int
    down: frozenset[str]
    for_house_bots: tuple[Span, ...]
    for_others: tuple[Span, ...]

    def outages_for(self, agent_id: str) -> tuple[Span, ...]:
        return self.for_house_bots if agent_id in HOUSE_BOTS else self.for_others


async def keep_beating(
    store: Store, service: Service, partitions: Collection[int], at: int
) -> None:
    """`beat`, in one cheap statement for as long as there is no gap to note."""
    if await store.renew(service, partitions, at - GAP_MS, at) < len(partitions):
        await store.write(beat, service, partitions, at)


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


def read(connection: Connection, now: int) -> Uptime:
    beats = connection.execute(_BEATS).all()
    over = [tuple(row) for row in connection.execute(_OUTAGES, {"now": now})]
    lasting = {(service, at, now) for service, _, at in beats if now - at > GAP_MS}
    credited = [(gap[0], _credit(*gap)) for gap in (*over, *lasting)]
    return Uptime(
        read_at=now,
        consumed_to=min(at for service, _, at in beats if service == "command"),
        last_recovery=max((ended for _, _, ended in over), default=0),
        down=frozenset(service for service, _, _ in lasting),
        for_house_bots=merged(span for service, span in credited if service != "gateway"),
        for_others=merged(span for service, span in credited if service != "bot"),
    )


def _credit(service: str, began: int, ended: int) -> Span:
    if service == "gateway":
        ended = min(ended, began + GATEWAY_RETIRED_MS)
    return began, ended + RECOVERY_MS
