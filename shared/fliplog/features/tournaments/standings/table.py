"""A tournament's standings, from its state alone. The order of its games makes no difference."""

from collections.abc import Set
from math import inf

from msgspec.structs import replace

from fliplog.domain.events import GameEnded
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.schedule import bots_to_beat
from fliplog.domain.tournament.state import Tournament, seats, total_points
from fliplog.features.ratings import Rating, fit
from fliplog.features.tournaments.standings.sides import Figures, Sides

_RATING_LOW_HIGH = (0, -1, 1)


class Standing(JsonStruct, frozen=True):
    """An entrant's row. `against` and `qualifying` have the points taken from each opponent.

    `forfeits` are the losses that were not played out. `rating` is from the mean of its `group`.
    `disqualified` is the reason, if it was.
    """

    rank: int | None
    agent_id: str
    qualified: bool | None
    games: int
    points: float
    wins: int
    draws: int
    losses: int
    forfeits: int
    discs_for: int
    discs_against: int
    rating: int | None
    low: int | None
    high: int | None
    group: int | None
    against: dict[str, float]
    qualifying: dict[str, float]
    disqualified: str | None = None


def never_moved(state: Tournament) -> set[str]:
    """Those who have lost a game without moving, and have moved in none."""
    if not any(result.idle for result in state.sheet.results()):
        return set()
    moved, failed = set[str](), set[str]()
    for result in state.sheet.results():
        if not result.match_id or (state.entries and result.game not in state.schedule.main.games):
            continue
        if not result.idle:
            moved.update((result.black, result.white))
            continue
        for mark, player in seats(result).items():
            if mark not in result.idle:
                moved.add(player)
            elif mark != result.winner_mark:
                failed.add(player)
    return failed - moved


def scored(state: Tournament) -> list[GameEnded]:
    """Every result, but with any win by an entrant who never moved taken away."""
    results = state.sheet.results()
    if not (absent := never_moved(state)):
        return list(results)
    return [
        replace(each, winner_mark=None)
        if each.winner_mark and seats(each)[each.winner_mark] in absent
        else each
        for each in results
    ]


def counted(state: Tournament) -> list[GameEnded]:
    """The results of the main stage between entrants who are qualified."""
    qualified = set(filter(state.qualified, state.terms.entrants))
    first = state.schedule.main.games.start
    return [
        each
        for each in scored(state)
        if each.game >= first and each.black in qualified and each.white in qualified
    ]


def ratings_of(state: Tournament) -> dict[str, Rating]:
    """Fit ratings to the counted results in which both players moved."""
    return fit(Sides(state.terms.entrants, state.terms.size, counted(state)).rated_scores())


def is_ranked_by_rating(state: Tournament, played: int) -> bool:
    """Whether a tournament is open, and has not yet `played` its whole round robin."""
    return bool(state.entries) and played < main_stage_games(state)


def main_stage_games(state: Tournament) -> int:
    """The number of games in a round robin of those who have qualified."""
    count = sum(bool(state.qualified(each)) for each in state.terms.entrants)
    return count * (count - 1) // 2 * state.terms.games


def standings(state: Tournament, unrated: Set[int] = frozenset()) -> list[Standing]:
    """A row for every entrant, best first: by points, and then by the lead in discs.

    An open tournament goes by rating until its round robin is complete. The games whose numbers
    are `unrated` give points, but do not move the ratings.
    """
    entrants, results = state.terms.entrants, counted(state)
    sides = Sides(entrants, state.terms.size, results)
    ratings, by_rating = fit(sides.rated_scores(unrated)), is_ranked_by_rating(state, len(results))
    rows = [
        _row(state, name, totals, against, ratings.get(name))
        for name, totals, against in zip(
            entrants, sides.totals(), sides.points_against(), strict=True
        )
    ]

    # In a gauntlet the others play fewer games than the first, so shares are what compares.
    def score_key(row: Standing) -> tuple[bool, float, float]:
        if by_rating:
            return not row.qualified, row.group or inf, -(row.rating or 0)
        per = 1 if state.terms.format == "roundRobin" else max(1, row.games)
        return not row.qualified, -row.points / per, (row.discs_against - row.discs_for) / per

    rows.sort(key=lambda row: (score_key(row), -sum(row.qualifying.values()), row.agent_id.lower()))
    rows.sort(key=lambda row: row.disqualified is not None)
    first_with = {score_key(row): place for place, row in reversed(list(enumerate(rows, 1)))}
    return [
        replace(row, rank=first_with[score_key(row)] if row.qualified else None) for row in rows
    ]


def _row(
    state: Tournament, name: str, totals: Figures, against: dict[str, float], rating: Rating | None
) -> Standing:
    elo, low, high = (
        round(rating.elo + n * rating.margin) if rating else None for n in _RATING_LOW_HIGH
    )
    return Standing(
        rank=None,
        agent_id=name,
        qualified=state.qualified(name),
        points=float(sum(against.values())),
        **totals._asdict(),
        rating=elo,
        low=low,
        high=high,
        group=rating.group if rating else None,
        against=against,
        qualifying=_qualifying(state, name),
        disqualified=state.disqualified.get(name),
    )


def _qualifying(state: Tournament, name: str) -> dict[str, float]:
    if state.entries:
        entry = state.entries.current.get(name) or state.entries.of(name)[-1]
        if entry.status != "checking":
            return dict(zip(bots_to_beat(state.terms), entry.points, strict=False))
    by_bot = state.qualifying_results(name)
    return {bot: total_points(results, name) for bot, results in by_bot.items()}
