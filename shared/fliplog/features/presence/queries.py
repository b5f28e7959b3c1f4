"""The `presence` table: when each agent was last seen, on each channel."""

import json
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import Connection, bindparam, select, text

from fliplog.store.tables import presence

Channel = Literal["socket", "stream", "poll", "browser", "queue"]
"""How an agent is seen. On the `queue` it has no connection, and only its commands show."""

SILENT_MS = 5000
"""An agent that no gateway has seen for this long is no longer connected."""
ANYONE = "*"
"""The id under which the queue is recorded as open to agents, as Kafka is."""

# The ids are one JSON array, so that thousands of agents cost one statement with three parameters.
_RECORD = (
    "INSERT INTO presence (agent_id, channel, seen_at)"
    " SELECT value, :channel, :at FROM {ids} WHERE true"
    " ON CONFLICT (agent_id, channel) DO UPDATE SET seen_at = excluded.seen_at"
)
_RECORD_BY_DIALECT = {
    "sqlite": text(_RECORD.format(ids="json_each(:ids)")),
    "postgresql": text(_RECORD.format(ids="json_array_elements_text(CAST(:ids AS text)::json)")),
}
_OF_AGENTS = select(presence).where(presence.c.agent_id.in_(bindparam("ids", expanding=True)))


class Presence(NamedTuple):
    """When an agent was last seen, on each channel that it has ever used."""

    seen_at: dict[Channel, int]
    is_queue_open: bool

    def is_connected(self, now: int) -> bool:
        """Whether the agent is waiting at a gateway, and so would hear of a new match."""
        return any(now - at < SILENT_MS for how, at in self.seen_at.items() if how != "queue")

    @property
    def may_use_queue(self) -> bool:
        """Whether it may be listening unseen: it has used Kafka, or could and was never seen."""
        return "queue" in self.seen_at or (self.is_queue_open and not self.seen_at)

    def has_left(self, since: int, now: int) -> bool:
        """Whether it held a connection at or after `since`, and nothing shows that it is there."""
        used = {how for how, at in self.seen_at.items() if since - at < SILENT_MS}
        may_wait_unseen = used & {"queue", "browser"}
        return bool(used & {"socket", "stream"}) and not (may_wait_unseen or self.is_connected(now))


def as_seeker(agent_id: str) -> str:
    """The id under which a look at an agent's seek is recorded. Anyone may look, with no token."""
    return f"?{agent_id}"


def record_presence(
    connection: Connection, seen: Mapping[Channel, Collection[str]], at: int
) -> None:
    """Record that agents were seen. Rows are written in order, so two writers cannot deadlock."""
    statement = _RECORD_BY_DIALECT[connection.dialect.name]
    for channel in sorted(seen):
        ids = json.dumps(sorted(seen[channel]))
        connection.execute(statement, {"channel": channel, "at": at, "ids": ids})


def read_presence(connection: Connection, agent_ids: Collection[str]) -> dict[str, Presence]:
    """The presence of each of these agents, also of those that were never seen."""
    seen: dict[str, dict[Channel, int]] = {agent_id: {} for agent_id in (*agent_ids, ANYONE)}
    for agent_id, channel, seen_at in connection.execute(_OF_AGENTS, {"ids": list(seen)}):
        seen[agent_id][channel] = seen_at
    return {agent_id: Presence(seen[agent_id], bool(seen[ANYONE])) for agent_id in agent_ids}
