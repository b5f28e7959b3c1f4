"""The overall ranking, of every agent with a rated game."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from fliplog.domain.json_struct import JsonStruct
from fliplog.standings.ratings import Posterior

ANCHOR, ANCHOR_ELO = "greedy", 1000
SETTLED_GAMES, SETTLED_MARGIN = 20, 200
MOST_RATED = 2000
CHANCE_DIGITS = 4

Outcome = tuple[str, str, str | None, int]
"""Black, White, the winner's mark, and how many such games there were."""


class Leader(JsonStruct, frozen=True):
    """An agent's row. Ratings compare only within a `group`.

    `low` to `high` is a 95% interval of its distance from the anchor. `betterThanNext` is the
    chance that it is stronger than the next row's agent; the last of a group has none.
    """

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
    better_than_next: float | None


class Leaderboard(JsonStruct, frozen=True):
    """The rated agents, best first, on a scale that the `anchor` bot fixes."""

    anchor: str
    anchor_rating: int
    games: int
    agents: list[Leader]
    notes: list[str]

    def origin_of_intervals(self) -> str:
        """What the intervals are measured from, in words."""
        if all(row.agent_id != self.anchor for row in self.agents):
            return "the group's mean"
        if self.agents[-1].group > 1:
            return f"{self.anchor} (in another group, from that group's mean)"
        return self.anchor


class Record(JsonStruct, frozen=True):
    """One agent's rated games against another."""

    wins: int
    draws: int
    losses: int


class Matchup(JsonStruct, frozen=True):
    """Two agents compared: the `chance` that `a` is the stronger, and its `lead` in Elo.

    `low` to `high` is the lead's 95% interval. All four are null if no chain of games connects the
    two. `record` is that of `a` against `b`.
    """

    a: Leader
    b: Leader
    chance: float | None
    lead: int | None
    low: int | None
    high: int | None
    record: Record

    def sentences(self) -> list[str]:
        """The comparison in words, the answer first."""
        a, b, met = self.a.agent_id, self.b.agent_id, self.record
        if self.chance is None:
            return [
                f"{a} and {b} cannot be compared yet.",
                "No chain of rated games connects them. A match between them would.",
            ]
        return [
            f"The chance that {a} is better than {b} is {percent(self.chance)}.",
            f"Its lead is {self.lead:+} Elo, with a 95% interval of {self.low:+} to {self.high:+}.",
            f"In their games with each other it won {met.wins:,}, drew {met.draws:,} and lost "
            f"{met.losses:,}."
            if met.wins or met.draws or met.losses
            else "They have no rated game with each other, so this rests on their other games.",
        ]


class Ranking(NamedTuple):
    """A leaderboard with the fit behind it, which can compare any two of its agents."""

    board: Leaderboard
    posterior: Posterior

    def matchup(self, a: Leader, b: Leader, record: Record) -> Matchup:
        lead = self.posterior.lead(a.agent_id, b.agent_id)
        if lead is None:
            return Matchup(a, b, None, None, None, None, record)
        low, high = round(lead.elo - lead.margin), round(lead.elo + lead.margin)
        # The difference of the two ratings as they are shown, which rounding could miss by one.
        shown = a.rating - b.rating
        return Matchup(a, b, round(lead.chance, CHANCE_DIGITS), shown, low, high, record)


def percent(chance: float) -> str:
    """A chance as a percentage, which is never rounded to a certainty."""
    if chance > 0.999:
        return ">99.9%"
    if chance < 0.001:
        return "<0.1%"
    return f"{chance:.0%}" if 0.01 <= chance <= 0.99 else f"{chance:.1%}"


def rank(outcomes: Iterable[Outcome]) -> Ranking:
    """Fit the ratings to these games, and put the agents in order."""
    scores: dict[tuple[str, str], float] = defaultdict(float)
    records: dict[str, Counter[float]] = defaultdict(Counter)
    for black, white, winner, count in outcomes:
        share = {"B": 1.0, "W": 0.0, None: 0.5}[winner]
        for player, opponent, points in ((black, white, share), (white, black, 1 - share)):
            scores[player, opponent] += points * count
            records[player][points] += count
    busiest = sorted(records, key=lambda name: (name != ANCHOR, -records[name].total(), name))
    kept = set(busiest[:MOST_RATED])
    posterior = Posterior({pair: n for pair, n in scores.items() if kept.issuperset(pair)}, ANCHOR)
    ratings, leaders = posterior.ratings, []
    order = sorted(ratings, key=lambda name: (ratings[name].group, -round(ratings[name].elo), name))
    unanchored = {name for name in order if ANCHOR not in ratings or ratings[name].group > 1}
    for place, (name, below) in enumerate(zip_longest(order, order[1:]), 1):
        (elo, margin, group), record = ratings[name], records[name]
        unsure = name in unanchored or record.total() < SETTLED_GAMES or margin > SETTLED_MARGIN
        rating, low, high = (round(ANCHOR_ELO + elo + n * margin) for n in (0, -1, 1))
        results = record.total(), record[1], record[0.5], record[0]
        provisional = unsure and name != ANCHOR
        lead = posterior.lead(name, below) if below else None
        chance = round(lead.chance, CHANCE_DIGITS) if lead else None
        leaders.append(Leader(place, name, rating, low, high, provisional, group, *results, chance))
    notes = []
    if unanchored:
        notes.append(
            f"No chain of games connects {len(unanchored):,} agents to {ANCHOR}, so their ratings "
            f"compare only within their group. A match against {ANCHOR} connects a group."
        )
    if len(records) > MOST_RATED:
        notes.append(f"Only the {MOST_RATED:,} agents with the most games are rated.")
    games = sum(record.total() for record in records.values()) // 2
    return Ranking(Leaderboard(ANCHOR, ANCHOR_ELO, games, leaders, notes), posterior)
