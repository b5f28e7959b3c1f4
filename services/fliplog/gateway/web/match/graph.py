"""The evaluation graph on a match's page: the engine's scores, and the players' own."""

from collections.abc import Mapping
from typing import NamedTuple

from fliplog.domain.match.state import Match
from fliplog.engine.analysis import MAX_POINTS, Analysis, Review
from fliplog.rules import Mark

MIN_MISTAKE = {"discs": 6, "points": 300}
"""A move that loses this much is marked."""


class Point(NamedTuple):
    """A move on the evaluation graph, at `x` and `y` percent. `lead` is Black's."""

    x: float
    y: float
    lead: float
    review: Review
    is_mistake: bool


def plot_engine_scores(analysis: Analysis) -> list[Point]:
    """Plot the engine's scores, as Black's lead."""
    leads = [review.score if review.mark == "B" else 0 - review.score for review in analysis.moves]
    edge, points = _scales(analysis), []
    for review, lead in zip(analysis.moves, leads, strict=True):
        marked = (
            review.lost >= MIN_MISTAKE[review.unit] or review.turn_number == analysis.turning_point
        )
        x = 100 * review.turn_number / len(leads)
        points.append(Point(round(x, 2), _y(lead, edge[review.unit]), lead, review, marked))
    return points


def plot_own_scores(
    analysis: Analysis, match: Match, evaluations: Mapping[tuple[str, int], float]
) -> dict[Mark, list[tuple[float, float]]]:
    """Plot each player's `eval`, its own lead in discs, on the engine's scale."""
    edge = _scales(analysis)["discs"]
    lines: dict[Mark, list[tuple[float, float]]] = {}
    for review in analysis.moves:
        own = evaluations.get((match.players[review.mark], review.turn_number - 1))
        if own is not None:
            x = round(100 * review.turn_number / len(analysis.moves), 2)
            lead = own if review.mark == "B" else -own
            lines.setdefault(review.mark, []).append((x, _y(lead, edge)))
    return lines


def _scales(analysis: Analysis) -> dict[str, float]:
    """For each unit, the lead that is drawn at the graph's edge."""
    edge = {"discs": 16.0, "points": 500.0}
    for review in analysis.moves:
        if abs(review.score) < MAX_POINTS:
            edge[review.unit] = max(edge[review.unit], abs(review.score))
    return edge


def _y(lead: float, edge: float) -> float:
    """Black's lead goes upward, up to `edge`, on a root scale that keeps a close game readable."""
    height: float = 45 * min(1, abs(lead) / edge) ** 0.7
    return round(50 - height if lead > 0 else 50 + height, 2)
