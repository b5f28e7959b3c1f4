"""Counting the illegal and unreadable tries that reached the arena, from their receipts."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from fliplog.protocol.notes import FaultKind
from fliplog.store.tables import receipts

KIND_OF_CODE: dict[str, FaultKind] = {
    "off_board": "illegal_move",
    "occupied": "illegal_move",
    "no_flips": "illegal_move",
    "malformed": "unreadable",
}


class FailedTries(NamedTuple):
    """How many of an agent's tries at one turn were rejected in one way."""

    match_id: str
    agent_id: str
    turn_number: int | None
    kind: FaultKind
    tries: int


def of_matches(connection: Connection, match_ids: Collection[str]) -> list[FailedTries]:
    r = receipts.c
    key = (r.match_id, r.agent_id, r.turn_number, r.code)
    counted = select(*key, func.count()).where(r.match_id.in_(match_ids), r.code.in_(KIND_OF_CODE))
    return [
        FailedTries(match_id, agent_id, turn_number, KIND_OF_CODE[code], count)
        for match_id, agent_id, turn_number, code, count in connection.execute(
            counted.group_by(*key)
        )
    ]
