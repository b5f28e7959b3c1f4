"""Bradley-Terry ratings on the Elo scale, fitted to all games at once, with 95% intervals.

A draw is half a win each way. A wide normal prior keeps an unbeaten player's rating finite, and the
intervals come from the curvature of the posterior at its peak.
"""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ELO = 400 / log(10)
PRIOR_ELO = 800
"""The prior's standard deviation."""
_Z = 1.959964

Scores = Mapping[tuple[str, str], float]
"""The points that one player took from another."""
_Numbers = NDArray[np.float64]


class Rating(NamedTuple):
    """An Elo rating and its 95% margin. No games connect two `group`s, so they do not compare."""

    elo: float
    margin: float
    group: int


def fit(scores: Scores, anchor: str | None = None) -> dict[str, Rating]:
    """Fit the ratings. The anchor is at 0 and in group 1; every other group has its mean at 0."""
    ratings = {}
    for number, names in enumerate(_groups(scores, anchor), 1):
        place = {name: n for n, name in enumerate(names)}
        won = np.zeros((len(names), len(names)))
        for (one, other), points in scores.items():
            if one in place and other in place:
                won[place[one], place[other]] = points
        strength, spread = _peak(won)
        zero = np.eye(len(names))[place[anchor]] if anchor in place else 1 / len(names)
        relative = np.eye(len(names)) - zero
        margins = _Z * np.sqrt(((relative @ spread) * relative).sum(axis=1))
        for name, elo, margin in zip(names, relative @ strength, margins, strict=True):
            ratings[name] = Rating(ELO * float(elo), ELO * float(margin), number)
    return ratings


def _peak(won: _Numbers) -> tuple[_Numbers, _Numbers]:
    """The likeliest strengths and their covariance, by Newton's method with short steps."""
    played, prior = won + won.T, (ELO / PRIOR_ELO) ** 2
    strength = np.zeros(len(won))
    for _ in range(200):
        chance = 0.5 + 0.5 * np.tanh((strength[:, None] - strength) / 2)
        slope = (won - played * chance).sum(axis=1) - prior * strength
        weights = played * chance * chance.T
        curvature = np.diag(weights.sum(axis=1) + prior) - weights
        step = np.linalg.solve(curvature, slope)
        if (longest := np.abs(step).max()) < 1e-7:
            break
        strength += step / max(1, longest)
    return strength, np.linalg.inv(curvature).astype(np.float64)


def _groups(scores: Scores, anchor: str | None) -> Sequence[list[str]]:
    """Group the players whom games connect, in an order that is independent of the games'."""
    group_of: dict[str, set[str]] = {}
    for pair in (pair for pair, points in scores.items() if points):
        small, large = sorted((group_of.setdefault(name, {name}) for name in pair), key=len)
        if small is not large:
            large |= small
            group_of |= dict.fromkeys(small, large)
    groups = map(sorted, {id(group): group for group in group_of.values()}.values())
    return sorted(groups, key=lambda names: (anchor not in names, -len(names), names))
