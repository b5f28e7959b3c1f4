"""The `instances` table of running processes. One that stops renewing its row counts as gone."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select

from fliplog.store.tables import instances
from fliplog.store.upsert import upsert

ANNOUNCE_MS = 900
SILENT_MS = 2500

_ALIVE = select(instances).where(
    instances.c.service == bindparam("of"), instances.c.seen_at > bindparam("since")
)


class Instance(NamedTuple):
    """A process. `address` is a gateway's URL, or the id of a host's only tournament."""

    service: str
    instance_id: str
    seen_at: int
    address: str = ""


def announce(connection: Connection, instance: Instance) -> None:
    upsert(connection, instances, [instance])


def withdraw(connection: Connection, instance: Instance) -> None:
    """Remove an instance, and any that died a day before it without saying so."""
    gone = instances.c.seen_at < instance.seen_at - 24 * 60 * 60 * 1000
    ours = instances.c.instance_id == instance.instance_id
    connection.execute(delete(instances).where(gone | ours))


def alive(connection: Connection, service: str, now: int) -> list[Instance]:
    found = connection.execute(_ALIVE, {"of": service, "since": now - SILENT_MS})
    return sorted(map(Instance._make, found))


def hosts(connection: Connection, now: int) -> set[str]:
    """The tournaments that have a host of their own. The empty id stands for the `host` service."""
    return {each.address for each in alive(connection, "host", now)}
