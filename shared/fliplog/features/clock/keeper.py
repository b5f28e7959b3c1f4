"""Setting this process's clock to the arena's, and keeping it there."""

import asyncio
import secrets
import socket
from collections.abc import Callable

from sqlalchemy import Connection

from fliplog.features.clock import queries
from fliplog.features.clock.agreement import FRESH_MS, Follower, resumed_time, running_time
from fliplog.runtime.clock import CLOCK, now, ticks, wall_time
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.contract import Store

LOOK_SECONDS = 1.0


async def join(store: Store, has_peers: bool = False) -> None:
    """Take the arena's time from its database.

    Running processes have no fresh reading just after an outage or a step of the database's clock.
    So one that `has_peers`, or finds the services' lock held, waits a moment for one.
    """
    gives_up_at = ticks() + FRESH_MS
    while True:
        lead_ms, is_stale = await store.read(_lead)
        if not is_stale or ticks() >= gives_up_at or not (has_peers or await store.is_locked()):
            return CLOCK.start_at(now() + lead_ms)
        await asyncio.sleep(0.2)


def _lead(connection: Connection) -> tuple[int, bool]:
    """How far arena time is ahead of our clock, and whether all the readings are stale."""
    look, readings = queries.look(connection)
    at = running_time(look.reference_at, readings)
    if at is not None:
        return at - look.after, False
    resumed = resumed_time(look.reference_at, queries.last_seen_at(connection))
    return resumed - look.after, bool(readings)


async def keep_time(
    store: Store, life: Lifetime, name: str, broker_skew: Callable[[], int | None] = lambda: None
) -> None:
    """Stay in step with the arena's other processes. `name` is this one's, for `status`."""
    process_id, follower = secrets.token_hex(6), Follower()
    name = f"{name} on {socket.gethostname()}"

    async def exchange() -> None:
        process = queries.Process(process_id, name, wall_time() - now(), broker_skew())
        CLOCK.shift(follower.correction(*await store.write(queries.exchange, process)))

    await life.until_stopped(life.repeat("clock", exchange, every=LOOK_SECONDS))
