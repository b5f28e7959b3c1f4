"""A match at one turn, as its page shows it."""

from collections.abc import Sequence
from typing import NamedTuple

from fliplog.application.replay import Frame
from fliplog.domain.events import (
    DiscPlaced,
    Event,
    MatchAnnulled,
    MatchCreated,
    MatchEnded,
    MoveRejected,
    PlayerResigned,
    TurnSkipped,
)
from fliplog.domain.match.state import Match
from fliplog.gateway.web.rendering import duration
from fliplog.rules import Mark, Square
from fliplog.rules.squares import COLOURS


class Cell(NamedTuple):
    """`classes` style it, and `label` says the same in words."""

    square: Square
    classes: str
    label: str
    is_legal: bool


class Line(NamedTuple):
    """An event. The first of a turn is its `action`."""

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


def _words(event: Event) -> tuple[str, str]:
    match event:
        case MatchCreated():
            return "Match created", ""
        case DiscPlaced(_, row, col, flipped, charged_ms, opening):
            took = "opening" if opening else duration(charged_ms) if charged_ms else ""
            return str(Square(row, col)), " · ".join(filter(None, (f"flips {len(flipped)}", took)))
        case TurnSkipped(mark):
            return f"{COLOURS[mark]} is skipped", "no legal move"
        case PlayerResigned(mark):
            return f"{COLOURS[mark]} resigns", ""
        case MoveRejected(_, code):
            return "Illegal move", code
        case MatchEnded():
            return "Match ended", event.reason
        case MatchAnnulled(reason):
            return "Annulled", reason
    return type(event).__name__, ""
