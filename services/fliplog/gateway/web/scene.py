"""What a match's page draws: the board, the list of events and the evaluation graph."""

from collections.abc import Sequence
from typing import NamedTuple

from fliplog.application.replay import Frame
from fliplog.domain import events
from fliplog.domain.match.state import Match
from fliplog.engine.analysis import MOST_POINTS, Analysis, Review
from fliplog.gateway.web.rendering import duration
from fliplog.rules import Mark, Square
from fliplog.rules.squares import COLOURS

MISTAKE = {"discs": 6, "points": 300}
"""A move that loses this much is marked."""


class Cell(NamedTuple):
    """A square of the board. `classes` style it, and `label` says the same in words."""

    square: Square
    classes: str
    label: str
    is_legal: bool


class Line(NamedTuple):
    """An event in the list. The first of a turn is its `action`."""

    turn: int
    action: bool
    mark: Mark | None
    text: str
    detail: str


def cells(match: Match, seen_by: Mark | None) -> list[list[Cell]]:
    last, board = match.recent[-1] if match.recent else None, match.board
    placed, flipped = ((last.row, last.col), set(last.flipped)) if last else (None, set())
    legal = set(board.legal_moves(seen_by)) if seen_by and seen_by == match.to_move else set()

    def cell(square: Square, mark: Mark | None) -> Cell:
        traits = {
            mark or "": mark,
            "last": square == placed,
            "flipped": square in flipped,
            "legal": square in legal,
        }
        label = COLOURS[mark] if mark else "legal move" if square in legal else "empty"
        classes = " ".join(name for name, holds in traits.items() if holds)
        return Cell(square, classes, f"{square}, {label}", square in legal)

    return [
        [cell(Square(r, c), m) for c, m in enumerate(row)] for r, row in enumerate(board.rows())
    ]


def lines(frames: Sequence[Frame]) -> list[Line]:
    return [
        Line(turn, not place, getattr(event.data, "mark", None), *_words(event.data))
        for turn, frame in enumerate(frames)
        for place, event in enumerate(frame.events)
    ]


def _words(event: events.Event) -> tuple[str, str]:
    match event:
        case events.MatchCreated():
            return "Match created", ""
        case events.DiscPlaced(_, row, col, flipped, charged_ms, opening):
            took = "opening" if opening else duration(charged_ms) if charged_ms else ""
            return str(Square(row, col)), " · ".join(filter(None, (f"flips {len(flipped)}", took)))
        case events.TurnSkipped(mark):
            return f"{COLOURS[mark]} is skipped", "no legal move"
        case events.PlayerResigned(mark):
            return f"{COLOURS[mark]} resigns", ""
        case events.MoveRejected(_, code):
            return "Illegal move", code
        case events.MatchEnded():
            return "Match ended", event.reason
        case events.MatchAnnulled(reason):
            return "Annulled", reason
    return type(event).__name__, ""


class Point(NamedTuple):
    """A move on the evaluation graph, at `x` and `y` percent. `lead` is Black's."""

    x: float
    y: float
    lead: float
    review: Review
    is_mistake: bool


def evaluation_graph(analysis: Analysis) -> list[Point]:
    """Plot Black's lead upward, on a root scale that keeps a close game readable."""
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
