"""The games that the leaderboard rates, counted by their players and results."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from fliplog.features.ratings import Scores, places_of

_BLACKS_POINTS = {"B": 1.0, "W": 0.0, None: 0.5}


class Outcome(NamedTuple):
    """The games that one agent played as Black with one result, counted by their `opponents`.

    Of those, the `repeats` were played out to the same position as another, and add no evidence.
    Games that are `waiting` do not count yet, since their winner is stalling in another game.
    """

    black: str
    winner_mark: str | None
    in_tournament: bool
    waiting: bool
    opponents: Counter[str]
    repeats: Counter[str]


class OutcomeTable:
    """Outcomes as columns, with a row for each Black, result and opponent."""

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        blacks, opponents = [each.black for each in outcomes], [each.opponents for each in outcomes]
        lengths = np.array([len(each) for each in opponents], np.intp)
        self._names = sorted(set(blacks).union(*opponents))
        self._black = places_of(blacks, self._names).repeat(lengths)
        self._white = places_of(chain.from_iterable(opponents), self._names)
        self._share = np.array([_BLACKS_POINTS[it.winner_mark] for it in outcomes]).repeat(lengths)
        self._games = np.fromiter(chain.from_iterable(map(Counter.values, opponents)), np.float64)
        different = ((it.opponents - it.repeats if it.repeats else it.opponents) for it in outcomes)
        self._different = np.fromiter(
            chain.from_iterable(map(Counter.values, different)), np.float64
        )

    def records(self) -> dict[str, Counter[float]]:
        """How often each agent took 1, ½ and 0 points."""
        records = {name: Counter[float]() for name in self._names}
        for points in _BLACKS_POINTS.values():
            as_black = self._games * (self._share == points)
            as_white = self._games * (self._share == 1 - points)
            games = np.bincount(self._black, as_black, len(records))
            games += np.bincount(self._white, as_white, len(records))
            for record, count in zip(records.values(), games.tolist(), strict=True):
                record[points] = int(count)
        return records

    def scores_among(self, agents: set[str]) -> Scores:
        """The points that these agents took from each other, in games that are no repeats."""
        is_in = np.array([name in agents for name in self._names], bool)
        rows, place = is_in[self._black] & is_in[self._white], is_in.cumsum() - 1
        black, white = place[self._black[rows]], place[self._white[rows]]
        share, games = self._share[rows], self._different[rows]
        return Scores.added_up(
            [name for name in self._names if name in agents],
            np.concatenate([black, white]),
            np.concatenate([white, black]),
            np.concatenate([games * share, games * (1 - share)]),
        )
