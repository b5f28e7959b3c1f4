"""A tournament's results as columns, in which tens of thousands are quickly added up."""

from collections.abc import Hashable, Sequence, Set
from typing import NamedTuple

import numpy as np

from fliplog.domain.events import GameEnded
from fliplog.domain.tournament.state import contested, points, seats
from fliplog.features.ratings import Numbers, Places, Scores, places_of
from fliplog.rules import Mark, other
from fliplog.rules.squares import MARKS


class Figures(NamedTuple):
    """What one side has from a game, or an entrant from all its games."""

    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    discs_for: int
    discs_against: int


class Sides:
    """Both sides of some games among the `entrants`: first every Black, and then every White."""

    def __init__(self, entrants: Sequence[str], size: int, results: Sequence[GameEnded]) -> None:
        self._entrants, self._size, self._results = entrants, size, results
        blacks = places_of([result.black for result in results], entrants)
        whites = places_of([result.white for result in results], entrants)
        self._players: Places = np.concatenate([blacks, whites])
        self._opponents: Places = np.concatenate([whites, blacks])
        # Few games end in a way of their own, so each ending is worked out only once.
        examples, endings = _by_ending(results)
        self._examples = [(result, mark) for mark in MARKS for result in examples]
        self._example_of: Places = np.concatenate([endings, endings + len(examples)])
        self._points = self._column([_points(*side) for side in self._examples])

    def totals(self) -> list[Figures]:
        """Each entrant's figures."""
        figures = np.array([_figures(*side, self._size) for side in self._examples], np.float64)
        totals = [
            np.bincount(self._players, column[self._example_of], len(self._entrants))
            for column in figures.reshape(-1, len(Figures._fields)).T
        ]
        return list(map(Figures._make, np.array(totals, np.int64).T.tolist()))

    def points_against(self) -> list[dict[str, float]]:
        """For each entrant, the points that it took from each opponent that it has met."""
        taken, games = self._added_up(self._points), self._added_up(np.ones_like(self._points))
        names = np.array(self._entrants, object)
        return [
            dict(zip(names[has_met].tolist(), row[has_met].tolist(), strict=True))
            for row, has_met in zip(taken.points, games.points > 0, strict=True)
        ]

    def rated_scores(self, unrated: Set[int] = frozenset()) -> Scores:
        """The points from the games in which both moved, but for those with `unrated` numbers."""
        rated = self._points * self._column([contested(result) for result, _ in self._examples])
        if unrated:
            rated *= [result.game not in unrated for result in self._results] * len(MARKS)
        return self._added_up(rated)

    def _column(self, by_example: Sequence[float]) -> Numbers:
        return np.array(by_example, np.float64)[self._example_of]

    def _added_up(self, column: Numbers) -> Scores:
        return Scores.added_up(self._entrants, self._players, self._opponents, column)


def _by_ending(results: Sequence[GameEnded]) -> tuple[list[GameEnded], Places]:
    """An example of each way in which the games ended, and the number of each game's example."""
    numbers: dict[Hashable, int] = {}
    examples: list[GameEnded] = []
    example_of = []
    for result in results:
        discs = result.piece_counts
        ending = result.winner_mark, result.reason, discs["B"], discs["W"], contested(result)
        if (number := numbers.get(ending)) is None:
            number = numbers[ending] = len(examples)
            examples.append(result)
        example_of.append(number)
    return examples, np.array(example_of, np.intp)


def _points(result: GameEnded, mark: Mark) -> float:
    return points(result, seats(result)[mark])


def _figures(result: GameEnded, mark: Mark, size: int) -> Figures:
    taken = _points(result, mark)
    return Figures(
        games=1,
        wins=taken == 1,
        draws=taken == 0.5,
        losses=taken == 0,
        forfeits=taken == 0 and result.reason != "completed",
        discs_for=_discs(result, mark, size),
        discs_against=_discs(result, other(mark), size),
    )


def _discs(result: GameEnded, mark: Mark, size: int) -> int:
    """A side's discs. The winner gets the empty squares, or all if the game was not played out."""
    counts = result.piece_counts if result.reason == "completed" else {"B": 0, "W": 0}
    return size * size - counts[other(mark)] if result.winner_mark == mark else counts[mark]
