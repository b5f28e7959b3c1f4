"""The chart of ratings over time. Its places are in percent of the plot, from the top left."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from fliplog.domain import instants
from fliplog.features.tournaments.season.ratings import RatingSample

MAX_POINTS = 80
"""The most points of one line."""

_Point = tuple[float, float]


class Line(NamedTuple):
    """An entrant's ratings. A new version took over at each of its `changes`."""

    agent_id: str
    rating: int
    points: list[_Point]
    changes: list[_Point]


class Chart(NamedTuple):
    """Lines from the time `first` to `last`, and the heights of some round ratings."""

    lines: list[Line]
    ticks: dict[int, float]
    first: str
    last: str


def chart_of(names: Sequence[str], samples: Sequence[RatingSample]) -> Chart | None:
    """The chart of these entrants' samples, each one's oldest first; None without any."""
    if not samples:
        return None
    times, ratings = [each.sampled_at for each in samples], [each.rating for each in samples]
    first, last, least, most = min(times), max(times), min(ratings) - 1, max(ratings) + 1
    step = next((n for n in (25, 50, 100, 250, 500) if (most - least) / n <= 5), 1000)
    low, high = least // step * step, ceil(most / step) * step

    def height(rating: int) -> float:
        return round(100 * (high - rating) / (high - low), 1)

    def place(sample: RatingSample) -> _Point:
        return round(100 * (sample.sampled_at - first) / (last - first or 1), 1), height(
            sample.rating
        )

    lines = []
    for name in names:
        if own := [each for each in samples if each.agent_id == name]:
            kept = _thinned(own)
            changes = [b for a, b in pairwise(kept) if a.version != b.version]
            points = [*map(place, kept), (100, height(own[-1].rating))]
            lines.append(Line(name, own[-1].rating, points, [*map(place, changes)]))
    ticks = {rating: height(rating) for rating in range(low, high + 1, step)}
    return Chart(lines, ticks, instants.to_text(first), instants.to_text(last))


def _thinned(samples: Sequence[RatingSample]) -> list[RatingSample]:
    """Evenly chosen samples, with the first and the last."""
    count = MAX_POINTS - 1
    return [
        samples[n] for n in sorted({n * (len(samples) - 1) // (count - 1) for n in range(count)})
    ]
