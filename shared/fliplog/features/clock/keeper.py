"""Setting this process's clock to the arena's, and keeping it there."""

import asyncio
import secrets
import socket
from collections.abc import Callable

from sqlalchemy import Connection

from fliplog.features.clock import queries
from fliplog.features.clock.agreement import (
    MAX_READING_AGE_MS,
    ClockFollower,
    resumed_time,
    running_time,
)
from fliplog.runtime.clock import CLOCK, now, ticks, wall_time
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.contract import Store

SYNC_SECONDS = 1.0


async def adopt_arena_time(store: Store, has_peers: bool = False) -> None:
    """Take the arena's time from its database.

    Running processes have no fresh reading just after an outage or a step of the database's clock.
    So one that `has_peers`, or finds the services' lock held, waits a moment for one.
    """
    gives_up_at = ticks() + MAX_READING_AGE_MS
    while True:
        lead_ms, is_stale = await store.read(_lead)
        if not is_stale or ticks() >= gives_up_at or not (has_peers or await store.is_locked()):
            return CLOCK.start_at(now() + lead_ms)
        await asyncio.sleep(0.2)


def _lead(connection: Connection) -> tuple[int, bool]:
    """How far arena time is ahead of our clock, and whether all the readings are stale."""
    sample, readings = queries.sample_clock(connection)
    at = running_time(sample.reference_at, readings)
    if at is not None:
        return at - sample.after, False
    resumed = resumed_time(sample.reference_at, queries.last_seen_at(connection))
    return resumed - sample.after, bool(readings)


async def keep_time(
    store: Store, life: Lifetime, name: str, broker_skew: Callable[[], int | None] = lambda: None
) -> None:
    """Stay in step with the arena's other processes. `name` is this one's, for `status`."""
    process_id, follower = secrets.token_hex(6), ClockFollower()
    name = f"{name} on {socket.gethostname()}"

    async def exchange() -> None:
        process = queries.ProcessClock(process_id, name, wall_time() - now(), broker_skew())
        CLOCK.shift(follower.correction(*await store.write(queries.exchange, process)))

    await life.until_stopped(life.repeat("clock", exchange, every=SYNC_SECONDS))
