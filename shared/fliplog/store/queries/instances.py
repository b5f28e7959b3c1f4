"""Which processes are running, as they last said."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from fliplog.errors import UnavailableError
from fliplog.store.contract import Store
from fliplog.store.tables import instances
from fliplog.store.upsert import upsert

ANNOUNCE_MS = 900
SILENT_MS = 2500

_ALIVE = select(instances).where(
    instances.c.service == bindparam("of"), instances.c.seen_at > bindparam("since")
)


class Instance(NamedTuple):
    service: str
    instance_id: str
    seen_at: int
    address: str = ""


def announce(connection: Connection, instance: Instance) -> None:
    upsert(connection, instances, [instance])


async def leave(store: Store, instance: Instance) -> None:
    """Say that an instance has stopped, if the database will hear it at once."""
    with suppress(UnavailableError, TimeoutError):
        async with asyncio.timeout(1):
            await store.write(_withdraw, instance)


def _withdraw(connection: Connection, instance: Instance) -> None:
    """Remove an instance, and any that died a day before it without saying so."""
    gone = instances.c.seen_at < instance.seen_at - 24 * 60 * 60 * 1000
    connection.execute(delete(instances).where(gone | (instances.c.instance_id == instance[1])))


def alive(connection: Connection, service: str, now: int) -> list[Instance]:
    found = connection.execute(_ALIVE, {"of": service, "since": now - SILENT_MS})
    return sorted(map(Instance._make, found))
