"""Where a person is awaited: in a challenge, which is a seek that names them, or in a match."""

import time
from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.features.matches.seeks import open_seeks
from fliplog.ledger.execute import Ledger
from fliplog.store.tables import matches, turns

MAX_AGE_SECONDS = 1
MAX_MATCHES_LOOKED_AT = 200
MIN_ALLOWANCE_MS = 5000
"""A shorter turn is a program's, and would be over before a person had heard of it."""


class Challenges:
    """The open seeks that name an opponent, read once a second at most, however many ask."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._stale_at = ledger, 0.0
        self._by_opponent: dict[str | None, list[str]] = {}

    async def to(self, agent_id: str) -> list[str]:
        """The ids of the seeks that name this agent, oldest first. Some may have just closed."""
        if time.monotonic() >= self._stale_at:
            self._stale_at = time.monotonic() + MAX_AGE_SECONDS
            found = defaultdict(list)
            for id_, seek in (await open_seeks(self._ledger.store, self._ledger.streams)).items():
                found[seek.terms.opponent].append(id_)
            self._by_opponent = found
        return self._by_opponent.get(agent_id, [])


class Seat(NamedTuple):
    """An agent's place in a match in play."""

    match_id: str
    opponent: str
    turn_number: int
    is_to_move: bool


def awaiting_seats(connection: Connection, agent_id: str) -> list[Seat]:
    """Of an agent's latest matches, those that are new or await its move; the most urgent first."""
    rows = []
    for own, other in ((matches.c.black, matches.c.white), (matches.c.white, matches.c.black)):
        latest = (
            select(matches.c.match_id, other.label("opponent"), matches.c.both_moved)
            .where(own == agent_id)
            .order_by(matches.c.created_at.desc())
            .limit(MAX_MATCHES_LOOKED_AT)
            .subquery()
        )
        is_to_move = turns.c.agent_id == agent_id
        query = (
            select(latest.c.match_id, latest.c.opponent, turns.c.turn_number, is_to_move)
            .add_columns(turns.c.offered_at + turns.c.allowance_ms)
            .join_from(latest, turns, turns.c.match_id == latest.c.match_id)
            .where(turns.c.allowance_ms >= MIN_ALLOWANCE_MS, is_to_move | ~latest.c.both_moved)
        )
        rows += [(Seat(*seat), due) for *seat, due in connection.execute(query)]
    return [seat for seat, _ in sorted(rows, key=lambda row: (not row[0].is_to_move, row[1]))]
