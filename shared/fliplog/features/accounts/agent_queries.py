"""Reading the list of agents."""

from sqlalchemy import Connection, select

from fliplog.store.rows import AgentRow
from fliplog.store.tables import agents


def page(connection: Connection, limit: int, after: str) -> list[AgentRow]:
    """The next agents past this id, in the order of their ids' bytes."""
    query = select(agents).where(agents.c.agent_id > after).order_by(agents.c.agent_id)
    return list(map(AgentRow._make, connection.execute(query.limit(limit))))
