"""Where things go in the pages' drawings, in percent of their width and height."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from fliplog.engine.analysis import MOST_POINTS, Analysis, Review

MISTAKE = {"discs": 6, "points": 300}
"""A move that loses this much is marked."""


class Scale(NamedTuple):
    """An axis of ratings."""

    low: int
    high: int
    ticks: range

    @classmethod
    def over(cls, values: Sequence[int]) -> "Scale":
        low, high = min(values, default=0) - 1, max(values, default=0) + 1
        step = next(n for n in (25, 50, 100, 250, 500, 1000, 10**4) if (high - low) / n <= 6.5)
        return cls(low, high, range(ceil(low / step) * step, high + 1, step))

    def at(self, value: int) -> str:
        return f"{4 + 92 * (value - self.low) / (self.high - self.low):.1f}%"


class Point(NamedTuple):
    """`lead` is Black's."""

    x: float
    y: float
    lead: float
    review: Review
    is_mistake: bool


def evaluation_graph(analysis: Analysis) -> list[Point]:
    """Black's lead goes up. The root keeps a close game readable beside a rout."""
    leads = [review.score if review.mark == "B" else 0 - review.score for review in analysis.moves]
    most = {"discs": 16.0, "points": 500.0}
    for review in analysis.moves:
        if abs(review.score) < MOST_POINTS:
            most[review.unit] = max(most[review.unit], abs(review.score))
    points = []
    for review, lead in zip(analysis.moves, leads, strict=True):
        height = 45 * min(1, abs(lead) / most[review.unit]) ** 0.7 * (1 if lead > 0 else -1)
        marked = review.lost >= MISTAKE[review.unit] or review.turn_number == analysis.turning_point
        x = 100 * review.turn_number / len(leads)
        points.append(Point(round(x, 2), round(50 - height, 2), lead, review, marked))
    return points
