"""What one player sees of a match."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Raw, json

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.rules import Mark, Square

_encode = json.Encoder().encode


class Placement(JsonStruct, frozen=True):
    """A disc that was placed, and the discs that it flipped."""

    player: str
    mark: Mark
    row: int
    col: int
    flipped: Sequence[Square]


class View(JsonStruct, frozen=True):
    """One player's view of a match, in 14 keys. Lists of squares are in row-major order."""

    game_id: str
    you: str
    your_mark: Mark
    turn_number: int
    board: Sequence[Sequence[Mark | None]]
    size: int
    current_player: str | None
    is_your_turn: bool
    valid_moves: Sequence[Square]
    piece_counts: dict[Mark, int]
    last_move: Placement | None
    recent_moves: Sequence[Placement]
    opponent_passed: bool
    you_were_passed: bool


def view_for(match: Match, mark: Mark) -> View:
    """Make one player's view."""
    return _view(match, mark, match.board.rows())


def view_json(match: Match, mark: Mark, line: str) -> bytes:
    """`view_for` as JSON. The board is written from its `diagram_line`, which is quicker."""
    return _encode(_view(match, mark, list(map(_row_json, line.split("/")))))


@lru_cache(maxsize=16_384)
def _row_json(row: str) -> Raw:
    return Raw(_encode([None if cell == "." else cell for cell in row]))


def _view(match: Match, mark: Mark, rows: Any) -> View:
    players, to_move, board = match.players, match.to_move, match.board
    recent = [Placement(players[d.mark], d.mark, d.row, d.col, d.flipped) for d in match.recent]
    last = recent[-1] if recent else None
    placed_last = last.mark if last and to_move else None
    return View(
        game_id="reversi",
        you=players[mark],
        your_mark=mark,
        turn_number=match.turn_number,
        board=rows,
        size=board.size,
        current_player=players[to_move] if to_move else None,
        is_your_turn=mark == to_move,
        valid_moves=board.legal_moves(mark) if mark == to_move else (),
        piece_counts=match.piece_counts,
        last_move=last,
        recent_moves=recent,
        opponent_passed=mark == placed_last == to_move,
        you_were_passed=len(recent) > 1 and placed_last not in (None, mark),
    )


def views(match: Match) -> dict[Mark, View]:
    """Make both players' views."""
    return {mark: view_for(match, mark) for mark in match.players}
