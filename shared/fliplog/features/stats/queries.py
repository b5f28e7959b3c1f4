"""What the receipts and the notes say of one agent in some matches."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select, tuple_

from fliplog.protocol.notes import FaultKind
from fliplog.store.tables import notes, receipts


class NoteFacts(NamedTuple):
    """A note without its text. `numbers` is JSON."""

    match_id: str
    turn_number: int
    note_id: str
    place: int
    public: bool
    numbers: str | None
    fault_kind: FaultKind | None
    fatal: bool


def rejections(
    connection: Connection, agent_id: str, match_ids: Sequence[str], codes: Collection[str]
) -> list[tuple[str, int]]:
    """Count an agent's commands in these matches that were rejected with each of these codes."""
    # The agent is picked out afterwards, or a planner may walk all its receipts by their key.
    counted = connection.execute(
        select(receipts.c.agent_id, receipts.c.code, func.count())
        .where(receipts.c.match_id.in_(match_ids), receipts.c.code.in_(codes))
        .group_by(receipts.c.agent_id, receipts.c.code)
    )
    return [(code, count) for sender, code, count in counted if sender == agent_id]


def note_facts(
    connection: Connection,
    agent_id: str,
    match_ids: Sequence[str],
    after: NoteFacts | None,
    limit: int,
) -> list[NoteFacts]:
    """A page of an agent's notes in these matches that have numbers or a fault."""
    order = notes.c.match_id, notes.c.turn_number, notes.c.note_id
    query = (
        select(*(notes.c[name] for name in NoteFacts._fields))
        .where(notes.c.match_id.in_(match_ids), notes.c.agent_id == agent_id)
        .where(notes.c.numbers.is_not(None) | notes.c.fault_kind.is_not(None))
    )
    if after:
        query = query.where(tuple_(*order) > after[:3])
    return list(map(NoteFacts._make, connection.execute(query.order_by(*order).limit(limit))))
