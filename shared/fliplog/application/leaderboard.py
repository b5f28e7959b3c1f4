"""Reading the leaderboard, and comparing two of its agents."""

import asyncio
from collections import Counter
from typing import NamedTuple

from fliplog.application.match_search import SearchTerms, match_filter
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger
from fliplog.standings.leaderboard import Leader, Leaderboard, Matchup, Ranking, Record, rank
from fliplog.standings.rating_rule import RATING_RULE
from fliplog.store.contract import Store
from fliplog.store.queries.ratings import rated


class Selection(NamedTuple):
    """The games to rate: those on one board, and those created from one instant to another."""

    size: int | None = None
    since: int | None = None
    until: int | None = None

    @property
    def has_period(self) -> bool:
        return self.since is not None or self.until is not None


EVERY_GAME = Selection()


async def select_games(
    ledger: Ledger, size: int | None, since: str | None, until: str | None
) -> Selection:
    """Read a typed period just as the list of matches does. Raises UsageError."""
    period = await match_filter(ledger, SearchTerms(since=since, until=until))
    return Selection(size, period.since, period.until)


async def read_ranking(store: Store, games: Selection = EVERY_GAME) -> Ranking:
    outcomes = await store.read(rated, RATING_RULE, games.size, None, games.since, games.until)
    return await asyncio.to_thread(rank, outcomes)


async def read_leaderboard(store: Store, games: Selection = EVERY_GAME) -> Leaderboard:
    return (await read_ranking(store, games)).board


async def compare(store: Store, ranking: Ranking, games: Selection, a: str, b: str) -> Matchup:
    """Compare two agents of the ranking that was fitted to `games`. Raises UsageError."""
    first, second = _leader(ranking, games, a), _leader(ranking, games, b)
    if first == second:
        raise UsageError(f"Name two different agents, not {first.agent_id} twice.")
    one, other = first.agent_id, second.agent_id
    outcomes = await store.read(rated, RATING_RULE, games.size, one, games.since, games.until)
    won: Counter[str | None] = Counter()
    for black, white, winner, count in outcomes:
        if other in (black, white):
            won[{"B": black, "W": white}.get(winner)] += count
    return ranking.matchup(first, second, Record(won[one], won[None], won[other]))


def _leader(ranking: Ranking, games: Selection, typed: str) -> Leader:
    name = typed.strip().lower()
    for leader in ranking.board.agents:
        if leader.agent_id.lower() == name:
            return leader
    where = "" if games == EVERY_GAME else " for this period and board"
    # Cut without a sign, a name that is too long could read as one that is there.
    shown = typed if len(typed) <= 64 else f"{typed[:64]}…"
    raise UsageError(f"There is no agent {shown!r} on the leaderboard{where}.")
