"""Reading the open turns."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, exists, func, select

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.store.rows import TurnRow
from fliplog.store.tables import events, turns


def count_open(connection: Connection) -> tuple[int, int | None]:
    """How many turns are open, and when the oldest was offered."""
    count, oldest = connection.execute(select(func.count(), func.min(turns.c.offered_at))).one()
    return count, oldest


def any_offered_since(connection: Connection, at: int) -> bool:
    return bool(connection.scalar(select(exists().where(turns.c.offered_at >= at))))


PAGE = 1000

_OF_AGENTS = (
    select(turns)
    .where(turns.c.agent_id.in_(bindparam("ids", expanding=True)))
    .order_by(turns.c.offered_at)
)
_OVERDUE = select(turns).where(
    turns.c.offered_at + turns.c.allowance_ms < bindparam("by"), turns.c.agent_id.not_in(HOUSE_BOTS)
)
_OF_MATCHES = select(turns).where(turns.c.match_id.in_(bindparam("ids", expanding=True)))


def waiting(
    connection: Connection, partitions: Collection[int], offered_before: int, after_id: str
) -> list[TurnRow]:
    """A page of these partitions' open turns that were offered before a time, by match id."""
    query = select(turns).where(
        turns.c.partition.in_(partitions),
        turns.c.offered_at < offered_before,
        turns.c.match_id > after_id,
    )
    page = connection.execute(query.order_by(turns.c.match_id).limit(PAGE))
    return list(map(TurnRow._make, page))


def waiting_for(connection: Connection, agent_ids: Collection[str], after_id: str) -> list[TurnRow]:
    """A page of some agents' open turns."""
    query = select(turns).where(turns.c.agent_id.in_(agent_ids), turns.c.match_id > after_id)
    page = connection.execute(query.order_by(turns.c.match_id).limit(PAGE))
    return list(map(TurnRow._make, page))


def creations(connection: Connection, match_ids: Collection[str]) -> list[tuple[str, str]]:
    """Each match's id, with the body of its first event."""
    query = select(events.c.stream_id, events.c.body).where(
        events.c.stream_id.in_(match_ids), events.c.version == 1
    )
    return [(match_id, body) for match_id, body in connection.execute(query)]


def of_agents(connection: Connection, agent_ids: Collection[str]) -> list[TurnRow]:
    return list(map(TurnRow._make, connection.execute(_OF_AGENTS, {"ids": list(agent_ids)})))


def of_matches(connection: Connection, match_ids: Collection[str]) -> list[TurnRow]:
    return list(map(TurnRow._make, connection.execute(_OF_MATCHES, {"ids": list(match_ids)})))


def overdue(connection: Connection, by: int) -> list[TurnRow]:
    """The turns whose allowance ran out before `by`, without credit. No house bot's is one."""
    return list(map(TurnRow._make, connection.execute(_OVERDUE, {"by": by})))
