"""The running processes. Each announces itself again and again, and is gone once silent."""

import secrets
from collections.abc import Iterable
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
    """A process. `address` is a gateway's URL, or a host's tournament id and start time."""

    service: str
    instance_id: str
    seen_at: int
    address: str = ""


class Host(NamedTuple):
    """A `fliplog tournament` command that is running a tournament and its programs."""

    since: int
    seen_at: int


def new_host(tournament_id: str, now: int) -> Instance:
    return Instance("host", secrets.token_hex(6), now, f"{tournament_id} {now}")


def new_director(tournament_id: str, now: int) -> Instance:
    return Instance("director", secrets.token_hex(6), now, tournament_id)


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


def hosts(connection: Connection, now: int) -> dict[str, Host]:
    """Each tournament's latest host. One that was killed seems alive for a while beside it."""
    return _latest(alive(connection, "host", now))


def unwithdrawn_hosts(connection: Connection) -> dict[str, Host]:
    """As `hosts`, with those that are silent: they were killed, or their heartbeat is late."""
    found = connection.execute(_ALIVE, {"of": "host", "since": 0})
    return _latest(map(Instance._make, found))


def directed(connection: Connection, now: int) -> set[str]:
    """The tournaments that their own hosts direct, and that other arenas leave alone."""
    return {each.address for each in alive(connection, "director", now)}


def _latest(announced: Iterable[Instance]) -> dict[str, Host]:
    found: dict[str, Host] = {}
    for instance in announced:
        tournament_id, since = instance.address.split()
        host = Host(int(since), instance.seen_at)
        found[tournament_id] = max(host, found.get(tournament_id, host))
    return found
