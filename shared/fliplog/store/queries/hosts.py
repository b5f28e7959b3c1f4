"""The commands that run a tournament's programs, as they last said."""

import secrets
from typing import NamedTuple

from sqlalchemy import Connection

from fliplog.store.queries import instances
from fliplog.store.queries.instances import Instance


class Host(NamedTuple):
    since: int
    seen_at: int


def new(tournament_id: str, now: int) -> Instance:
    """What a host announces."""
    return Instance("host", secrets.token_hex(6), now, f"{tournament_id} {now}")


def alive(connection: Connection, now: int) -> dict[str, Host]:
    """Each tournament's latest host. One that was killed seems alive for a while beside it."""
    found: dict[str, Host] = {}
    for instance in instances.alive(connection, "host", now):
        tournament_id, since = instance.address.split()
        host = Host(int(since), instance.seen_at)
        found[tournament_id] = max(host, found.get(tournament_id, host))
    return found
