"""Moves as people write them, and the check of written passes and colours."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from fliplog.domain.events import Start
from fliplog.records.reading.errors import GAME_TOO_LONG, MAX_GAME_LENGTH, GameError, quoted
from fliplog.records.record import first_position
from fliplog.rules import Board, IllegalMoveError, Mark, Square, other, parse_square
from fliplog.rules.squares import COLOURS

_SQUARE = "[a-z][1-9][0-9]?+"
_GAP = r"""[\s\u200b,;.:)/|!?"'>\u2013\u2014\u2018\u2019\u201c\u201d\u2192\u3001\u3002\u30fb]"""
_TOKEN = re.compile(
    rf"(?P<square>{_SQUARE})(?![0-9])|(?P<skip>pass|pa|ps|--)|{_GAP}++|[0-9]{{1,4}}+(?![0-9])|-",
    re.ASCII | re.IGNORECASE,
)
_SIGNED = re.compile(rf"\s*+([+-])({_SQUARE})", re.ASCII | re.IGNORECASE)
_ALL_SIGNED = re.compile(rf"(?=\+)(?:{_SIGNED.pattern})++", _SIGNED.flags)
_SIGNS: dict[str, Mark] = {"+": "B", "-": "W"}
_NO_MOVES = re.compile(r"-?|1\.++")
_NUMBERS = re.compile(r"[^a-z]*[0-9][^a-z]*", re.IGNORECASE)
_LIKE_A_GAME = re.compile(
    # Three squares, with little between them; or many numbers; or row-column pairs, as in `5f6d`.
    rf"(?:{_SQUARE}[^a-z]{{0,8}}+){{3}}|(?:[a-h][1-8].{{0,12}}?){{4}}|^\W*(?:[a-h][1-8]){{2}}"
    r"|(?:(?<![0-9])[0-9]{1,2}[\s,;\[\]()]{1,6}){8}|[1-8]{16}|^(?:[a-h]{2}[\s,;]+){6}",
    re.ASCII | re.IGNORECASE,
)
_DETECTION_LENGTH = 2000


class WrittenPly(NamedTuple):
    """A move, or a pass if `square` is None. `mark` is set if the file says whose it is.

    With `or_pass` the square is spelled like a pass, and is one where that side has no move.
    """

    square: Square | None
    mark: Mark | None = None
    or_pass: bool = False


def read_plies(written: str) -> list[WrittenPly]:
    """Squares and passes in any case or width, with any separators and move numbers between them.

    A text without a square is a game only if it is empty or `-`.
    """
    if len(written) > MAX_GAME_LENGTH:
        raise GameError(GAME_TOO_LONG)
    text = normalize("NFKC", written).strip()
    if text[:1] + text[-1:] in ("[]", "()", "{}"):  # A list, as Python or Postgres prints it.
        text = text[1:-1].strip()
    if _ALL_SIGNED.fullmatch(text):
        return [
            WrittenPly(parse_square(square), _SIGNS[sign]) for sign, square in _SIGNED.findall(text)
        ]
    if _NO_MOVES.fullmatch(text):
        return []
    if _NUMBERS.fullmatch(text) and "--" not in text:
        raise GameError(f"the moves {quoted(text)} are numbers, not squares such as f5.")
    plies: list[WrittenPly] = []
    at = 0
    while at < len(text):
        token = _TOKEN.match(text, at)
        if not token:
            number = 1 + sum(ply.square is not None for ply in plies)
            raise GameError(f"move {number}, {quoted(text[at : at + 8].strip())}, is not a square.")
        if token.lastgroup:
            plies.append(WrittenPly(parse_square(token[0]) if token["square"] else None))
        at = token.end()
    if not plies:
        raise GameError(f"the moves {quoted(text)} are not squares such as f5.")
    return plies


def may_be_game(text: str) -> bool:
    """Whether the text could be a game, good or bad. Only what cannot be one is a title."""
    if _LIKE_A_GAME.search(normalize("NFKC", text[:_DETECTION_LENGTH])):
        return True
    try:
        return any(ply.square for ply in read_plies(text))
    except GameError:
        return False


def placements(plies: Sequence[WrittenPly], size: int, start: Start | None) -> tuple[Square, ...]:
    """Check any written passes and colours against the rules, and return the squares alone."""
    passes: set[int] = set()
    if any(ply.mark or not ply.square for ply in plies):
        passes = _check_turns(plies, *first_position(size, start))
    squares = tuple(ply.square for at, ply in enumerate(plies) if ply.square and at not in passes)
    if len(squares) > size * size:
        raise GameError(f"{len(squares)} moves are too many for a {size}x{size} board.")
    return squares


class Replayed(NamedTuple):
    """A position after the moves before any illegal one. `mover` is None if the game is over."""

    legal_moves: int
    board: Board
    mover: Mark | None


def replay_moves(squares: Sequence[Square], size: int, start: Start | None) -> Replayed:
    """Play the moves, up to the first that is illegal."""
    board, first = first_position(size, start)
    mover = board.next_to_move(other(first))
    for count, square in enumerate(squares):
        if mover is None or not (flipped := board.flips(mover, square)):
            return Replayed(count, board, mover)
        board = board.with_discs(mover, (square, *flipped))
        mover = board.next_to_move(mover)
    return Replayed(len(squares), board, mover)


def _check_turns(plies: Sequence[WrittenPly], board: Board, turn: Mark) -> set[int]:
    """Check whose turn each ply is, and return the indexes of the passes.

    It stops at an illegal move, which the referee explains better.
    """
    number, passes = 1, set()
    for at, (square, mark, or_pass) in enumerate(plies):
        passer = mark or turn
        if square is None or (or_pass and not board.can_move(passer)):
            if board.can_move(passer):
                raise GameError(f"{COLOURS[passer]} passes before move {number}, but can move.")
            turn = other(passer)
            passes.add(at)
            continue
        mover = board.next_to_move(other(turn))
        if mover is None:
            break
        if mark and mark != mover:
            raise GameError(
                f"move {number}, {square}, is given to {COLOURS[mark]} on {COLOURS[mover]}'s turn."
            )
        try:
            board = board.play(mover, square)
        except IllegalMoveError:
            break
        turn, number = other(mover), number + 1
    return passes
