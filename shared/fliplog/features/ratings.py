"""Bradley-Terry ratings on the Elo scale, fitted to all games at once, with 95% intervals.

A draw is half a win each way. A wide normal prior keeps an unbeaten player's rating finite, and the
intervals come from the curvature of the posterior at its peak. So does the chance that one player
is better than another, which their two intervals cannot give: they share most of their error.
"""

from collections.abc import Iterable, Sequence
from math import erfc, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ELO = 400 / log(10)
PRIOR_ELO = 800
"""The prior's standard deviation."""
_Z = 1.959964

Numbers = NDArray[np.float64]
Places = NDArray[np.intp]
"""Players, each as its place in a list of names."""


class Scores(NamedTuple):
    """A cross-table: the `points` that each of the named players took from each other."""

    names: Sequence[str]
    points: Numbers

    @classmethod
    def added_up(
        cls, names: Sequence[str], takers: Places, givers: Places, points: Numbers
    ) -> "Scores":
        """The cross-table in which each of the `takers` took so many points from its giver."""
        count = len(names)
        cells = np.bincount(takers * count + givers, points, count * count)
        return cls(names, cells.astype(np.float64).reshape(count, count))


class Rating(NamedTuple):
    """An Elo rating and its 95% margin. No games connect two `group`s, so they do not compare."""

    elo: float
    margin: float
    group: int


class Lead(NamedTuple):
    """One player's lead over another in Elo, its 95% margin, and the chance that it is above 0."""

    elo: float
    margin: float
    chance: float


class Posterior:
    """The fitted `ratings`, and how sure the difference of any two is.

    The anchor is at 0 and in group 1; every other group has its mean at 0.
    """

    def __init__(self, scores: Scores, anchor: str | None = None) -> None:
        self.ratings: dict[str, Rating] = {}
        self._places: dict[str, int] = {}
        self._deviations: dict[int, NDArray[np.float32]] = {}
        for number, group in enumerate(_groups(scores, anchor), 1):
            names = [scores.names[place] for place in group]
            self._places |= {name: n for n, name in enumerate(names)}
            self._fit_group(number, names, scores.points[np.ix_(group, group)], anchor)

    @property
    def size(self) -> int:
        """The bytes that its tables take."""
        return sum(table.nbytes for table in self._deviations.values())

    def lead(self, one: str, other: str) -> Lead | None:
        """The lead of one player over another; None if no chain of games connects them."""
        first, second = self.ratings[one], self.ratings[other]
        if first.group != second.group:
            return None
        elo = first.elo - second.elo
        deviation = float(self._deviations[first.group][self._places[one], self._places[other]])
        return Lead(elo, _Z * deviation, erfc(-elo / (deviation * sqrt(2))) / 2)

    def _fit_group(self, number: int, names: list[str], won: Numbers, anchor: str | None) -> None:
        strength, covariance = _most_likely_strengths(won)
        zero = np.eye(len(names))[names.index(anchor)] if anchor in names else 1 / len(names)
        relative = np.eye(len(names)) - zero
        margins = _Z * np.sqrt(((relative @ covariance) * relative).sum(axis=1))
        for name, elo, margin in zip(names, relative @ strength, margins, strict=True):
            self.ratings[name] = Rating(ELO * float(elo), ELO * float(margin), number)
        # Var(a - b) = Var(a) + Var(b) - 2 Cov(a, b). Only the result can spare half its precision.
        variance = covariance.diagonal()
        of_differences = variance[:, None] + variance - 2 * covariance
        self._deviations[number] = (ELO * np.sqrt(of_differences)).astype(np.float32)


def fit(scores: Scores, anchor: str | None = None) -> dict[str, Rating]:
    """Fit the ratings. The anchor is at 0 and in group 1; every other group has its mean at 0."""
    return Posterior(scores, anchor).ratings


def places_of(players: Iterable[str], names: Sequence[str]) -> Places:
    """Each player's place among the names."""
    place = {name: n for n, name in enumerate(names)}
    return np.fromiter(map(place.__getitem__, players), np.intp)


def _most_likely_strengths(won: Numbers) -> tuple[Numbers, Numbers]:
    """The likeliest strengths and their covariance, by Newton's method with short steps."""
    played, prior = won + won.T, (ELO / PRIOR_ELO) ** 2
    strength = np.zeros(len(won))
    for _ in range(200):
        chance = 0.5 + 0.5 * np.tanh((strength[:, None] - strength) / 2)
        slope = (won - played * chance).sum(axis=1) - prior * strength
        weights = played * chance * chance.T
        curvature = np.diag(weights.sum(axis=1) + prior) - weights
        step = np.linalg.solve(curvature, slope)
        if (step_size := np.abs(step).max()) < 1e-7:
            break
        strength += step / max(1, step_size)
    return strength, np.linalg.inv(curvature).astype(np.float64)


def _groups(scores: Scores, anchor: str | None) -> list[list[int]]:
    """Group the players whom games connect, in an order that is independent of the games'."""
    have_met = (scores.points + scores.points.T) > 0
    is_left, groups = have_met.sum(axis=1) > 0, []
    while is_left.any():
        group = [int(is_left.argmax())]
        is_left[group] = False
        for player in group:
            found = np.flatnonzero(have_met[player] & is_left)
            is_left[found] = False
            group += found.tolist()
        groups.append(sorted(group, key=scores.names.__getitem__))

    def order(group: list[int]) -> tuple[bool, int, list[str]]:
        names = [scores.names[place] for place in group]
        return anchor not in names, -len(names), names

    return sorted(groups, key=order)
