"""The services' heartbeats, and the outages that the gaps between them show."""

from collections.abc import Collection

from sqlalchemy import Connection

from fliplog.domain.match.timing import (
    GAP_MS,
    GATEWAY_RETIRED_MS,
    RECOVERY_MS,
    Span,
    Uptime,
    merged,
)
from fliplog.store.contract import Store
from fliplog.store.queries.heartbeats import (
    _BEATS,
    _OUTAGES,
    Service,
    beat,
)


async def record_heartbeat(
    store: Store, service: Service, partitions: Collection[int], at: int
) -> None:
    """`beat`, in one cheap statement for as long as there is no gap to note."""
    if await store.renew(service, partitions, at - GAP_MS, at) < len(partitions):
        await store.write(beat, service, partitions, at)


def read_uptime(connection: Connection, now: int) -> Uptime:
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
