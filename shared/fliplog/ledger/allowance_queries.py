"""What agents have used of their allowances, and the play that earns some of it back."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, text, update

from fliplog.store.tables import allowances, matches

_SPEND = text("""
INSERT INTO allowances (agent_id, kind, full_at, credited_at) VALUES (:agent_id, :kind, :full_at, 0)
ON CONFLICT (agent_id, kind) DO UPDATE SET full_at = CASE
    WHEN allowances.full_at > :at THEN allowances.full_at + :ms ELSE excluded.full_at END
RETURNING full_at""")

AllowanceKey = tuple[str, str]
"""An agent's id, and a kind of allowance."""


class Usage(NamedTuple):
    """When an allowance will be full again, and when play was last credited to it."""

    full_at: float = 0
    credited_at: int = 0


def usage_of(connection: Connection, agent_ids: Collection[str]) -> dict[AllowanceKey, Usage]:
    rows = connection.execute(select(allowances).where(allowances.c.agent_id.in_(agent_ids)))
    return {(agent_id, kind): Usage(*usage) for agent_id, kind, *usage in rows}


def spend(
    connection: Connection, refill_ms: Mapping[AllowanceKey, float], at: int
) -> dict[AllowanceKey, float]:
    """Put off the time at which each of these allowances is full, and give those times."""
    full_at = {}
    # In one order, so that two writers cannot each wait for the other's row.
    for (agent_id, kind), ms in sorted(refill_ms.items()):
        values = {"agent_id": agent_id, "kind": kind, "full_at": at + ms, "at": float(at), "ms": ms}
        full_at[agent_id, kind] = connection.execute(_SPEND, values).scalar_one()
    return full_at


def credit(connection: Connection, key: AllowanceKey, seen: Usage, ms: float, at: int) -> None:
    """Credit an allowance for play, unless another writer has done so since it was `seen`."""
    row = update(allowances).filter_by(agent_id=key[0], kind=key[1], credited_at=seen.credited_at)
    connection.execute(row.values(full_at=allowances.c.full_at - ms, credited_at=at))


def refill(connection: Connection, agent_ids: Collection[str]) -> None:
    connection.execute(delete(allowances).where(allowances.c.agent_id.in_(agent_ids)))


def count_play(connection: Connection, agent_id: str, since: int) -> tuple[int, int]:
    """Of an agent's matches made since a time: those in which both moved, and other wins."""
    played = walkovers = 0
    for mark, seat in (("B", matches.c.black), ("W", matches.c.white)):
        is_walkover = ~matches.c.both_moved & (matches.c.winner_mark == mark)
        counts = select(func.count().filter(matches.c.both_moved), func.count().filter(is_walkover))
        found = connection.execute(counts.where(seat == agent_id, matches.c.created_at > since))
        both_moved, won = found.one()
        played, walkovers = played + both_moved, walkovers + won
    return played, walkovers
