"""A game so far, as an engine needs it: where it began, and every placement since."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec

from fliplog.domain.events import DiscPlaced, MatchCreated
from fliplog.domain.match.view import View
from fliplog.records.record import first_position
from fliplog.rules import Board, IllegalMoveError, Mark, Square, other


class Placement(NamedTuple):
    """A disc that was placed: whose, and where."""

    mark: Mark
    square: Square


@dataclass(frozen=True)
class History:
    """A game's start and moves. Skips are implied. The first `opening` moves were prescribed."""

    start: Board
    first: Mark
    board: Board
    to_move: Mark
    moves: Sequence[Placement] = ()
    opening: int = 0

    @classmethod
    def starting(cls, board: Board, first: Mark = "B") -> "History":
        """A game with no moves yet. A set-up position may begin with a skip."""
        return cls(board, first, board, first if board.can_move(first) else other(first))

    @property
    def is_set_up(self) -> bool:
        """Whether it began anywhere but at the usual start."""
        return (self.start, self.first) != (Board.start(self.start.size), "B")

    def then(self, *squares: Square) -> "History":
        """Add moves, each by whoever is to move. Raises IllegalMoveError."""
        board, mark, moves = self.board, self.to_move, list(self.moves)
        for square in squares:
            moves.append(Placement(mark, square))
            board = board.play(mark, square)
            mark = board.next_to_move(mark) or mark
        return replace(self, board=board, to_move=mark, moves=tuple(moves))

    def up_to(self, view: View) -> "History | None":
        """Add the view's recent moves, or return None if they do not lead to its position."""
        missing = view.turn_number - len(self.moves)
        if not 0 <= missing <= len(view.recent_moves):
            return None
        recent = view.recent_moves[len(view.recent_moves) - missing :]
        try:
            later = self.then(*(Square(move.row, move.col) for move in recent))
        except IllegalMoveError:
            return None
        return later if later.board == Board.from_rows(view.board) else None


def from_events(events: Sequence[Any], turn_number: int) -> History:
    """The history at a turn, from a match's events as parsed JSON, which may run past it."""
    created = msgspec.convert(events[0]["data"], MatchCreated)
    placed = [msgspec.convert(e["data"], DiscPlaced) for e in events if e["type"] == "DiscPlaced"]
    history = History.starting(*first_position(created.size, created.start))
    history = history.then(*(Square(disc.row, disc.col) for disc in placed[:turn_number]))
    return replace(history, opening=sum(disc.opening for disc in placed))
