"""A tournament's standings, from its state alone. The order of its games makes no difference."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from msgspec.structs import replace

from fliplog.domain.events import GameEnded
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.state import Tournament, contested, points, seats
from fliplog.features.ratings import Rating, fit
from fliplog.rules import Mark, other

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
    moved, failed = set[str](), set[str]()
    for result in (each for each in state.sheet.results() if each.match_id):
        for mark, player in seats(result).items():
            if mark not in result.idle:
                moved.add(player)
            elif mark != result.winner_mark:
                failed.add(player)
    return failed - moved


def scored(state: Tournament) -> Iterator[GameEnded]:
    """Yield every result, taking away any win by an entrant who never moved."""
    absent = never_moved(state)
    for result in state.sheet.results():
        won_without_moving = result.winner_mark and seats(result)[result.winner_mark] in absent
        yield replace(result, winner_mark=None) if won_without_moving else result


def counted(state: Tournament) -> list[GameEnded]:
    """The results of the main stage between entrants who are qualified."""
    qualified = set(filter(state.qualified, state.terms.entrants))
    main_stage = (each for each in scored(state) if each.game in state.schedule.main.games)
    return [each for each in main_stage if each.black in qualified and each.white in qualified]


def standings(state: Tournament, unrated: Container[int] = ()) -> list[Standing]:
    """A row for every entrant, best first: by points, and then by the lead in discs.

    The games whose numbers are `unrated` give points, but do not move the ratings.
    """
    games: dict[str, list[tuple[GameEnded, Mark]]] = defaultdict(list)
    scores: dict[tuple[str, str], float] = defaultdict(float)
    for result in counted(state):
        games[result.black].append((result, "B"))
        games[result.white].append((result, "W"))
        if contested(result) and result.game not in unrated:
            scores[result.black, result.white] += points(result, result.black)
            scores[result.white, result.black] += points(result, result.white)
    ratings = fit(scores)
    rows = [_row(state, name, games[name], ratings.get(name)) for name in state.terms.entrants]

    # In a gauntlet the others play fewer games than the first, so shares are what compares.
    def score_key(row: Standing) -> tuple[bool, float, float]:
        per = 1 if state.terms.format == "roundRobin" else max(1, row.games)
        return not row.qualified, -row.points / per, (row.discs_against - row.discs_for) / per

    rows.sort(key=lambda row: (score_key(row), -sum(row.qualifying.values()), row.agent_id.lower()))
    rows.sort(key=lambda row: row.disqualified is not None)
    first_with = {score_key(row): place for place, row in reversed(list(enumerate(rows, 1)))}
    return [
        replace(row, rank=first_with[score_key(row)] if row.qualified else None) for row in rows
    ]


def _row(
    state: Tournament, name: str, games: Sequence[tuple[GameEnded, Mark]], rating: Rating | None
) -> Standing:
    against: dict[str, float] = defaultdict(float)
    for result, mark in games:
        against[result.white if mark == "B" else result.black] += points(result, name)
    tally = Counter(points(result, name) for result, _ in games)
    lost = [result for result, _ in games if not points(result, name)]
    elo, low, high = (
        round(rating.elo + n * rating.margin) if rating else None for n in _RATING_LOW_HIGH
    )
    return Standing(
        rank=None,
        agent_id=name,
        qualified=state.qualified(name),
        games=len(games),
        points=float(sum(against.values())),
        wins=tally[1],
        draws=tally[0.5],
        losses=tally[0],
        forfeits=sum(result.reason != "completed" for result in lost),
        discs_for=sum(_discs(result, mark, state.terms.size) for result, mark in games),
        discs_against=sum(_discs(result, other(mark), state.terms.size) for result, mark in games),
        rating=elo,
        low=low,
        high=high,
        group=rating.group if rating else None,
        against=dict(against),
        qualifying=_qualifying(state, name),
        disqualified=state.disqualified.get(name),
    )


def _discs(result: GameEnded, mark: Mark, size: int) -> int:
    """A side's discs. The winner gets the empty squares, or all if the game was not played out."""
    counts = result.piece_counts if result.reason == "completed" else {"B": 0, "W": 0}
    return size * size - counts[other(mark)] if result.winner_mark == mark else counts[mark]


def _qualifying(state: Tournament, name: str) -> dict[str, float]:
    stage, taken = state.schedule.qualifying, {}
    for pair in (pair for pair in stage.pairs if pair[0] == name):
        results = filter(None, map(state.sheet.at, stage.between(pair)))
        taken[pair[1]] = float(sum(points(result, name) for result in results))
    return taken
