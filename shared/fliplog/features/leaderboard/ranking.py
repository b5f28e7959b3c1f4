"""The leaderboard: a rating for every agent with a rated game, and a rank for the established.

Anyone can register agents that lose on purpose. So ranks rest only on the games among established
agents: the house bots, those that an operator's tournaments have paired with several opponents,
and whoever has played several that are established.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse, zip_longest
from typing import NamedTuple

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.wording import plural
from fliplog.features.leaderboard.outcomes import Outcome, OutcomeTable
from fliplog.features.ratings import Posterior, Rating

ANCHOR, ANCHOR_ELO = "greedy", 1000
MIN_SETTLED_GAMES, MAX_SETTLED_MARGIN = 20, 200
MIN_OPPONENTS, MIN_GAMES = 3, 6
"""What establishes an agent."""
MAX_RATED = 2000
MAX_NAMED = 5
CHANCE_DIGITS = 4
HOW_TO_BE_RANKED = (
    f"A rank takes {MIN_GAMES} games against at least {MIN_OPPONENTS} opponents that are house "
    f"bots or have a rank, or against any {MIN_OPPONENTS} in tournaments. A smaller tournament "
    "has its order in its own standings."
)


class Leader(JsonStruct, frozen=True):
    """An agent's row. Ratings compare only within a `group`, and only one group has `rank`s.

    `low` to `high` is a 95% interval of its distance from the anchor. `betterThanNext` is the
    chance that it is stronger than the next row's agent; the last of a group has none, nor has
    the last with a rank.
    """

    rank: int | None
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
    """The ranked agents and then the others, each best first, on a scale that `anchor` fixes.

    `size` is the board, or null for all boards together.
    """

    anchor: str
    anchor_rating: int
    games: int
    agents: list[Leader]
    notes: list[str]
    size: int | None

    def has_groups(self) -> bool:
        return any(row.group > 1 for row in self.agents)

    def fixed_point(self) -> str:
        """What has the rating `anchor_rating`, in words."""
        has_played = any(row.agent_id == self.anchor for row in self.agents)
        return self.anchor if has_played else "the mean rating"

    def origin_of_intervals(self) -> str:
        """What the intervals are measured from, in words."""
        if all(row.agent_id != self.anchor for row in self.agents):
            return "the group's mean"
        if self.has_groups():
            return f"{self.anchor} (in another group, from that group's mean)"
        return self.anchor


class HeadToHead(JsonStruct, frozen=True):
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
    record: HeadToHead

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
    """A leaderboard with the fits behind it: to the games among the `ranked`, and to `everyone`'s.

    `waiting` has the number of each agent's wins that do not count yet.
    """

    board: Leaderboard
    ranked: Posterior
    everyone: Posterior
    waiting: Mapping[str, int]

    def matchup(self, a: Leader, b: Leader, record: HeadToHead) -> Matchup:
        lead = (self.ranked if a.rank and b.rank else self.everyone).lead(a.agent_id, b.agent_id)
        if lead is None:
            return Matchup(a, b, None, None, None, None, record)
        low, high = round(lead.elo - lead.margin), round(lead.elo + lead.margin)
        # The difference of the two ratings as they are shown, which rounding could miss by one.
        shown = a.rating - b.rating if bool(a.rank) == bool(b.rank) else round(lead.elo)
        return Matchup(a, b, round(lead.chance, CHANCE_DIGITS), shown, low, high, record)


def percent(chance: float) -> str:
    """A chance as a percentage, which is never rounded to a certainty."""
    if chance > 0.999:
        return ">99.9%"
    if chance < 0.001:
        return "<0.1%"
    return f"{chance:.0%}" if 0.01 <= chance <= 0.99 else f"{chance:.1%}"


def rank(outcomes: Sequence[Outcome], size: int | None = None) -> Ranking:
    """Fit the ratings to these games, and put the agents in order."""
    counted = [each for each in outcomes if not each.waiting]
    table, established = OutcomeTable(counted), _established_agents(counted)
    records, waiting = table.records(), _waiting_wins(outcomes)
    by_priority = sorted(
        records,
        key=lambda name: (name != ANCHOR, name not in established, -records[name].total(), name),
    )
    kept = set(by_priority[:MAX_RATED])
    everyone = Posterior(table.scores_among(kept), ANCHOR)
    is_same = established >= kept
    trusted = everyone if is_same else Posterior(table.scores_among(kept & established), ANCHOR)
    ranked = _ranked(trusted, everyone)
    unranked = {name: each for name, each in everyone.ratings.items() if name not in ranked}
    has_anchor = ANCHOR in everyone.ratings
    unanchored = {name for name, it in everyone.ratings.items() if not has_anchor or it.group > 1}
    leaders = []
    for ratings, posterior in ((ranked, trusted), (unranked, everyone)):
        order = _best_first(ratings)
        for place, (name, below) in enumerate(zip_longest(order, order[1:]), 1):
            (elo, margin, group), record = ratings[name], records[name]
            is_settled = record.total() >= MIN_SETTLED_GAMES and margin <= MAX_SETTLED_MARGIN
            is_sure = name in ranked and name not in unanchored and name not in waiting
            lead = posterior.lead(name, below) if below else None
            leaders.append(
                Leader(
                    rank=place if name in ranked else None,
                    agent_id=name,
                    rating=round(ANCHOR_ELO + elo),
                    low=round(ANCHOR_ELO + elo - margin),
                    high=round(ANCHOR_ELO + elo + margin),
                    provisional=name != ANCHOR and not (is_settled and is_sure),
                    group=group,
                    games=record.total(),
                    wins=record[1],
                    draws=record[0.5],
                    losses=record[0],
                    better_than_next=round(lead.chance, CHANCE_DIGITS) if lead else None,
                )
            )
    notes = _notes(len(records), len(unranked), len(unanchored), waiting)
    games = sum(record.total() for record in records.values()) // 2
    board = Leaderboard(ANCHOR, ANCHOR_ELO, games, leaders, notes, size)
    return Ranking(board, trusted, everyone, waiting)


def _waiting_wins(outcomes: Iterable[Outcome]) -> Counter[str]:
    wins = Counter[str]()
    for each in outcomes:
        if each.waiting:
            is_blacks = each.winner_mark == "B"
            wins.update({each.black: each.opponents.total()} if is_blacks else each.opponents)
    return wins


def _established_agents(outcomes: Sequence[Outcome]) -> set[str]:
    """The house bots, those with enough tournament games, and all who played enough of these."""
    paired = [each for each in outcomes if each.in_tournament]
    # One outcome is enough for most entrants, and their other games then need no counting.
    found = {*HOUSE_BOTS, *(each.black for each in paired if _is_enough(each.opponents))}
    in_tournaments: dict[str, Counter[str]] = defaultdict(Counter)
    for name, newcomers in _newcomers_met(paired, found).items():
        for newcomer, games in newcomers.items():
            in_tournaments[newcomer][name] = games
    found.update(name for name, games in in_tournaments.items() if _is_enough(games))
    counting: dict[str, Counter[str]] = defaultdict(Counter)
    met, pending = _newcomers_met(outcomes, found), list(found)
    for name in pending:
        for opponent, games in met[name].items():
            if opponent not in found:
                counting[opponent][name] = games
                if _is_enough(counting[opponent]):
                    found.add(opponent)
                    pending.append(opponent)
    return found


def _newcomers_met(
    outcomes: Iterable[Outcome], established: set[str]
) -> defaultdict[str, Counter[str]]:
    """The number of each agent's games against each opponent that is not established."""
    met = defaultdict[str, Counter[str]](Counter)
    for each in outcomes:
        for white in filterfalse(established.__contains__, each.opponents):
            met[each.black][white] += each.opponents[white]
        if each.black not in established:
            for white, games in each.opponents.items():
                met[white][each.black] += games
    return met


def _is_enough(games: Counter[str]) -> bool:
    return len(games) >= MIN_OPPONENTS and games.total() >= MIN_GAMES


def _ranked(trusted: Posterior, everyone: Posterior) -> dict[str, Rating]:
    """The ratings of the one group of established agents that has ranks: the anchor's, if any.

    Without the anchor, the group's own games say nothing of where it lies on the scale. It is
    then moved, as a whole, to where all games put it.
    """
    ranked = {name: each for name, each in trusted.ratings.items() if each.group == 1}
    if ANCHOR in ranked or not ranked:
        return ranked
    overall = everyone.ratings
    shift = sum(overall[name].elo for name in ranked) / len(ranked)
    return {name: overall[name]._replace(elo=each.elo + shift) for name, each in ranked.items()}


def _best_first(ratings: Mapping[str, Rating]) -> list[str]:
    return sorted(ratings, key=lambda name: (ratings[name].group, -round(ratings[name].elo), name))


def _notes(agents: int, unranked: int, unanchored: int, waiting: Mapping[str, int]) -> list[str]:
    notes = []
    if unanchored:
        notes.append(
            f"No chain of games connects {plural(unanchored, 'agent')} to {ANCHOR}, "
            f"so their ratings "
            f"compare only within their group. A match against {ANCHOR} connects a group."
        )
    if unranked:
        notes.append(HOW_TO_BE_RANKED)
    if waiting:
        by_wins = sorted(waiting, key=lambda name: (-waiting[name], name))
        named = ", ".join(f"{name} ({waiting[name]:,})" for name in by_wins[:MAX_NAMED])
        more = f" and {len(by_wins) - MAX_NAMED:,} more" if len(by_wins) > MAX_NAMED else ""
        notes.append(f"Some wins wait for their winner's slow games to end: {named}{more}.")
    if agents > MAX_RATED:
        notes.append(f"Only {MAX_RATED:,} agents are rated: the established, then the busiest.")
    return notes
