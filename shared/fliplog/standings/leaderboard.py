"""The overall ranking, of every agent with a rated game."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fliplog.domain.json_struct import JsonStruct
from fliplog.standings.ratings import fit

ANCHOR, ANCHOR_ELO = "greedy", 1000
SETTLED_GAMES, SETTLED_MARGIN = 20, 200
MOST_RATED = 2000

Outcome = tuple[str, str, str | None, int]
"""Black, White, the winner's mark, and how many such games there were."""


class Leader(JsonStruct, frozen=True):
    """An agent's row. `low` to `high` is a 95% interval. Ratings compare only within a `group`."""

    rank: int
    agent_id: str
    rating: int
    low: int
    high: int
    provisional: bool
    group: int
    games: int
    wins: int
    draws: int
    losses: int


class Leaderboard(JsonStruct, frozen=True):
    """The rated agents, best first, on a scale that the `anchor` bot fixes."""

    anchor: str
    anchor_rating: int
    games: int
    agents: list[Leader]
    notes: list[str]


def leaderboard(outcomes: Iterable[Outcome]) -> Leaderboard:
    scores: dict[tuple[str, str], float] = defaultdict(float)
    records: dict[str, Counter[float]] = defaultdict(Counter)
    for black, white, winner, count in outcomes:
        share = {"B": 1.0, "W": 0.0, None: 0.5}[winner]
        for player, opponent, points in ((black, white, share), (white, black, 1 - share)):
            scores[player, opponent] += points * count
            records[player][points] += count
    busiest = sorted(records, key=lambda name: (name != ANCHOR, -records[name].total(), name))
    kept = set(busiest[:MOST_RATED])
    ratings = fit({pair: n for pair, n in scores.items() if kept.issuperset(pair)}, ANCHOR)
    leaders = []
    order = sorted(ratings, key=lambda name: (ratings[name].group, -round(ratings[name].elo), name))
    unanchored = {name for name in order if ANCHOR not in ratings or ratings[name].group > 1}
    for rank, name in enumerate(order, 1):
        (elo, margin, group), record = ratings[name], records[name]
        unsure = name in unanchored or record.total() < SETTLED_GAMES or margin > SETTLED_MARGIN
        rating, low, high = (round(ANCHOR_ELO + elo + n * margin) for n in (0, -1, 1))
        results = record.total(), record[1], record[0.5], record[0]
        provisional = unsure and name != ANCHOR
        leaders.append(Leader(rank, name, rating, low, high, provisional, group, *results))
    notes = []
    if unanchored:
        notes.append(
            f"No chain of games connects {len(unanchored):,} agents to {ANCHOR}, so their ratings "
            f"compare only within their group. A match against {ANCHOR} connects a group."
        )
    if len(records) > MOST_RATED:
        notes.append(f"Only the {MOST_RATED:,} agents with the most games are rated.")
    games = sum(record.total() for record in records.values()) // 2
    return Leaderboard(ANCHOR, ANCHOR_ELO, games, leaders, notes)
