"""The directory of agents: searching them by id, and telling who is connected."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select

from fliplog.features.presence.queries import SILENT_MS, read_presence
from fliplog.store.rows import AgentRow
from fliplog.store.tables import agents, presence


class AgentSearch(NamedTuple):
    """Which agents are wanted. `text` is any part of an id, in any case."""

    text: str = ""
    only_connected: bool = False
    with_revoked: bool = True


class ListedAgent(NamedTuple):
    """An agent, whether it is waiting at a gateway, and how long ago it was last seen, if ever."""

    agent_id: str
    role: str
    revoked: bool
    is_connected: bool
    unseen_ms: int | None


def search_agents(
    connection: Connection, wanted: AgentSearch, limit: int, after: str, now: int
) -> list[ListedAgent]:
    """The next agents that are wanted past this id, in the order of their ids' bytes."""
    query = select(agents).where(agents.c.agent_id > after)
    if text := wanted.text.strip().lower():
        query = query.where(func.lower(agents.c.agent_id).contains(text, autoescape=True))
    if wanted.only_connected:
        waiting = presence.c.channel != "queue", presence.c.seen_at > now - SILENT_MS
        query = query.where(agents.c.agent_id.in_(select(presence.c.agent_id).where(*waiting)))
    if wanted.only_connected or not wanted.with_revoked:
        query = query.where(~agents.c.revoked)
    return _listed(connection, query.limit(limit), now)


def agents_named(connection: Connection, ids: Collection[str], now: int) -> list[ListedAgent]:
    """Those of these agents that exist, in the order of their ids' bytes."""
    printable = [each for each in ids if each.isprintable()]
    return _listed(connection, select(agents).where(agents.c.agent_id.in_(printable)), now)


def _listed(connection: Connection, query: Select[Any], now: int) -> list[ListedAgent]:
    rows = list(map(AgentRow._make, connection.execute(query.order_by(agents.c.agent_id))))
    seen, listed = read_presence(connection, [row.agent_id for row in rows]), []
    for agent_id, role, revoked, _ in rows:
        last = max(seen[agent_id].seen_at.values(), default=None)
        is_connected = seen[agent_id].is_connected(now) and not revoked
        unseen_ms = None if last is None else max(0, now - last)
        listed.append(ListedAgent(agent_id, role, revoked, is_connected, unseen_ms))
    return listed
