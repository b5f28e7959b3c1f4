"""Reading the leaderboard, and comparing two of its agents."""

import asyncio
from collections import Counter, defaultdict

from fliplog.errors import UsageError
from fliplog.features.leaderboard.queries import Selection, rated
from fliplog.features.leaderboard.ranking import (
    HeadToHead,
    Leader,
    Matchup,
    Ranking,
    rank,
)
from fliplog.features.leaderboard.rule import RATING_RULE
from fliplog.features.matches.search import SearchTerms, match_filter
from fliplog.ledger.execute import Ledger
from fliplog.rules import SIZES
from fliplog.runtime.clock import now
from fliplog.store.contract import Store

DEFAULT_GAMES = Selection()
DEFAULT_SIZE, ALL_SIZES = str(DEFAULT_GAMES.size), "all"
_SIZES = {ALL_SIZES: None} | {str(size): size for size in SIZES}


async def select_games(
    ledger: Ledger, size: str, since: str | None = None, until: str | None = None
) -> Selection:
    """Read a typed size, and a period just as the list of matches does. Raises UsageError."""
    if size.lower() not in _SIZES:
        raise UsageError(f"`size` is an even number from {SIZES[0]} to {SIZES[-1]}, or all.")
    period = await match_filter(ledger, SearchTerms(since=since, until=until))
    return Selection(_SIZES[size.lower()], period.since, period.until)


async def read_ranking(store: Store, games: Selection = DEFAULT_GAMES) -> Ranking:
    outcomes = await store.read(rated, RATING_RULE, games, now())
    return await asyncio.to_thread(rank, outcomes, games.size)


async def read_records(store: Store, games: Selection, agent_id: str) -> dict[str, HeadToHead]:
    """An agent's rated games against each opponent."""
    won: dict[str, Counter[str | None]] = defaultdict(Counter)
    for each in await store.read(rated, RATING_RULE, games, now(), agent_id):
        for white, count in () if each.waiting else each.opponents.items():
            opponent = white if each.black == agent_id else each.black
            winner = {"B": each.black, "W": white}.get(each.winner_mark or "")
            won[opponent][winner] += count
    return {name: HeadToHead(by[agent_id], by[None], by[name]) for name, by in won.items()}


async def compare(store: Store, ranking: Ranking, games: Selection, a: str, b: str) -> Matchup:
    """Compare two agents of the ranking that was fitted to `games`. Raises UsageError."""
    first, second = _leader(ranking, games, a), _leader(ranking, games, b)
    if first == second:
        raise UsageError(f"Name two different agents, not {first.agent_id} twice.")
    records = await read_records(store, games, first.agent_id)
    return ranking.matchup(first, second, records.get(second.agent_id, HeadToHead(0, 0, 0)))


def _leader(ranking: Ranking, games: Selection, typed: str) -> Leader:
    name = typed.strip().lower()
    for leader in ranking.board.agents:
        if leader.agent_id.lower() == name:
            return leader
    where = "" if games == Selection(None) else " for this period and board"
    # Cut without a sign, a name that is too long could read as one that is there.
    shown = typed if len(typed) <= 64 else f"{typed[:64]}…"
    raise UsageError(f"There is no agent {shown!r} on the leaderboard{where}.")
