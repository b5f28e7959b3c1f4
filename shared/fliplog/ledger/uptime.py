"""The services' heartbeats, and the outages that the gaps between them show."""

from collections.abc import Collection

from sqlalchemy import Connection

from fliplog.domain.match.timing import GAP_MS, Service, Uptime
from fliplog.store.contract import Store
from fliplog.store.queries import heartbeats

_LOOK_BACK_MS = 60_000
"""An outage that ended this long before the oldest open turn bears on no turn."""


async def record_heartbeat(
    store: Store, service: Service, partitions: Collection[int], at: int
) -> None:
    """Note that a service was serving these partitions at a time, and any outage before it."""
    # One cheap statement does, for as long as there is no gap to note.
    if await store.renew(service, partitions, at - GAP_MS, at) < len(partitions):
        await store.write(heartbeats.beat, service, partitions, at, GAP_MS)


def read_uptime(connection: Connection, now: int) -> Uptime:
    """Read the outages that can bear on an open turn."""
    over = heartbeats.recent_outages(connection, now, _LOOK_BACK_MS)
    return Uptime.of(now, heartbeats.latest(connection), over)
