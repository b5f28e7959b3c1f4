"""Moves as people write them, and the check of written passes and colours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fliplog.domain.events import Start
from fliplog.records.reading.errors import GAME_TOO_LONG, LONGEST_GAME, GameError, quoted
from fliplog.records.record import first_position
from fliplog.rules import Board, IllegalMoveError, Mark, Square, other, parse_square
from fliplog.rules.squares import COLOURS

_SQUARE = "[a-z][1-9][0-9]?+"
_GAP = r"""[\s\xa0\u200b\u202f\u3000,;.:)/|!?"']"""
_TOKEN = re.compile(
    rf"(?P<square>{_SQUARE})(?![0-9])|(?P<skip>pass|pa|ps|--)|{_GAP}++|[0-9]{{1,4}}+(?![0-9])|-",
    re.ASCII | re.IGNORECASE,
)
_RUN = re.compile(rf"(?:{_SQUARE}[\s,;.0-9-]{{0,8}}+){{3}}", re.ASCII | re.IGNORECASE)


class Ply(NamedTuple):
    """A move, or a pass if `square` is None. `mark` is set if the file says whose it is."""

    square: Square | None
    mark: Mark | None = None


def read_plies(text: str) -> list[Ply]:
    """Squares and passes in any case, with any separators and move numbers between them."""
    if len(text) > LONGEST_GAME:
        raise GameError(GAME_TOO_LONG)
    plies: list[Ply] = []
    at = 0
    while at < len(text):
        token = _TOKEN.match(text, at)
        if not token:
            number = 1 + sum(ply.square is not None for ply in plies)
            raise GameError(f"move {number}, {quoted(text[at : at + 8].strip())}, is not a square.")
        if token.lastgroup:
            plies.append(Ply(parse_square(token[0]) if token["square"] else None))
        at = token.end()
    return plies


def has_moves(text: str) -> bool:
    """Whether the text is a game, good or bad, as opposed to a title."""
    if _RUN.search(text):
        return True
    try:
        return any(ply.square for ply in read_plies(text))
    except GameError:
        return False


def placements(plies: Sequence[Ply], size: int, start: Start | None) -> tuple[Square, ...]:
    """Check any written passes and colours against the rules, and return the squares alone."""
    squares = tuple(ply.square for ply in plies if ply.square)
    if len(squares) > size * size:
        raise GameError(f"{len(squares)} moves are too many for a {size}x{size} board.")
    if any(ply.mark or not ply.square for ply in plies):
        _check_turns(plies, *first_position(size, start))
    return squares


def _check_turns(plies: Sequence[Ply], board: Board, turn: Mark) -> None:
    """Check whose turn each ply is, up to any illegal move, which the referee explains better."""
    number = 1
    for square, mark in plies:
        if square is None:
            passer = mark or turn
            if board.can_move(passer):
                raise GameError(f"{COLOURS[passer]} passes before move {number}, but can move.")
            turn = other(passer)
            continue
        mover = board.next_to_move(other(turn))
        if mover is None:
            return
        if mark and mark != mover:
            raise GameError(
                f"move {number}, {square}, is given to {COLOURS[mark]} on {COLOURS[mover]}'s turn."
            )
        try:
            board = board.play(mover, square)
        except IllegalMoveError:
            return
        turn, number = other(mover), number + 1
