"""Squares, transcripts and boards as text: `d3`, `f5d6c3`, `...WB...`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap

from fliplog.rules.board import Board
from fliplog.rules.squares import Square

_SQUARE = re.compile(r"([a-z])([1-9][0-9]?)", re.ASCII | re.IGNORECASE)
_TIDY_SQUARE = re.compile(r"[a-z][1-9][0-9]?")
_TIDY = re.compile(f"(?:{_TIDY_SQUARE.pattern})*+")
_GAP = re.compile(r"[\s,;]*")
_DISCS = bytes.maketrans(b"012", b".BW")


class NotationError(ValueError):
    """Raised for text that is no square or transcript. It says nothing about legality."""


@lru_cache(maxsize=1024)
def parse_square(text: str) -> Square:
    """Read a column letter and a row number, in either case: `d3` is (2, 3)."""
    found = _SQUARE.fullmatch(text.strip())
    if not found:
        raise NotationError(f"{text[:20]!r} is not a square; write a letter and a number, as in d3")
    return Square(int(found[2]) - 1, ord(found[1].lower()) - ord("a"))


def parse_transcript(text: str) -> tuple[Square, ...]:
    """Read moves such as `f5d6c3`, with or without spaces or commas. Raises NotationError."""
    if _TIDY.fullmatch(text):
        return tuple(map(parse_square, _TIDY_SQUARE.findall(text)))
    squares: list[Square] = []
    at = _past_gap(text, 0)
    while at < len(text):
        found = _SQUARE.match(text, at)
        if not found:
            raise NotationError(
                f"move {len(squares) + 1} is not a square: {text[at : at + 8]!r};"
                " write a transcript as in f5d6c3"
            )
        squares.append(parse_square(found[0]))
        at = _past_gap(text, found.end())
    return tuple(squares)


def transcript(squares: Iterable[tuple[int, int]]) -> str:
    """Write squares as a transcript, such as `f5d6c3`."""
    return "".join(starmap(square_name, squares))


def diagram(board: Board) -> list[str]:
    """A string of `B`, `W` and `.` for each row, which `Board.from_rows` reads back."""
    return diagram_line(board).split("/")


def diagram_line(board: Board) -> str:
    """A board's `diagram` on one line, with `/` between its rows."""
    size = board.size
    # Read as hexadecimal, a bitboard's binary digits give each square a digit of its own.
    digits = int(bin(board.black)[2:], 16) + 2 * int(bin(board.white)[2:], 16)
    backwards = digits.to_bytes(size * size // 2).hex("/", size // 2)
    return backwards.encode().translate(_DISCS)[::-1].decode()


@lru_cache(maxsize=1024)
def square_name(row: int, col: int) -> str:
    """Write one square, such as `d3`."""
    return str(Square(row, col))


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
