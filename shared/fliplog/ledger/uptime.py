"""Reading the outages and stalls that are credited to players."""

from sqlalchemy import Connection

from fliplog.domain.match.timing import Uptime
from fliplog.store.queries import heartbeats

_LOOK_BACK_MS = 60_000
"""An outage that ended this long before the oldest open turn bears on no turn."""


def read_uptime(connection: Connection, now: int) -> Uptime:
    """Read those that can bear on an open turn."""
    over = heartbeats.recent_outages(connection, now, _LOOK_BACK_MS)
    stalls = heartbeats.recent_stalls(connection, now)
    return Uptime.of(now, heartbeats.latest(connection), over, stalls)
