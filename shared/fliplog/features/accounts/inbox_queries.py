"""Reading which agents have an inbox."""

import json

from sqlalchemy import Connection, select

from fliplog.store.tables import events


def owners(connection: Connection) -> list[str]:
    """The ids of the agents that have an inbox and are not revoked, from the log itself."""
    query = select(events.c.stream_id, events.c.type, events.c.body).where(
        events.c.stream_id >= "agent:",
        events.c.stream_id < "agent:~",
        events.c.type.in_(("InboxOpened", "AgentRevoked")),
    )
    rows = connection.execute(query).all()
    revoked = {stream_id for stream_id, kind, _ in rows if kind == "AgentRevoked"}
    opened = (json.loads(body) for stream_id, _, body in rows if stream_id not in revoked)
    return sorted(event["data"]["agentId"] for event in opened)
