"""Boards as people paste them: the cells in a line of text, and the words for who is to move."""

import re
from math import isqrt
from typing import NamedTuple

from fliplog.records.reading.errors import GameError
from fliplog.records.reading.fields.assembly import read_board
from fliplog.records.record import first_position
from fliplog.rules import Board, Mark

NOT_OBF = "OBF has 64 cells of X, O or -, and then X or O for the mover."
_BLACK_DISCS, _WHITE_DISCS = "●⚫⬤", "○◯⚪〇"  # noqa: RUF001
_SYMBOLS = str.maketrans(
    dict.fromkeys(_BLACK_DISCS, "X")
    | dict.fromkeys(_WHITE_DISCS, "O")
    | dict.fromkeys("·・_□", ".")
)
_DECORATION = re.compile(r"[\s|│┃║/,()\[\]\"'`\ufe0f]+")
_CELLS = re.compile(f"[-.*bwxo0·・_□{_BLACK_DISCS}{_WHITE_DISCS}]+", re.IGNORECASE)
_ROW_NUMBERS = re.compile(r"^[1-9][0-9]?(?![0-9])(?:[:)]|\.(?= \S\S))?|(?<=[\s|│])[1-9][0-9]?$")
_COLUMNS = "abcdefghijklmnopqrstuvwxyz"
_BORDER = re.compile(r"(?=.*[+=\u2500-\u257f])[-+=|\s\u2500-\u257f]+|`{3}\w*")
_COLOUR = f"(black|white|[*bwxo0黒白{_BLACK_DISCS}{_WHITE_DISCS}])"
_MOVER = re.compile(
    rf"(?:(?<![^\s,;:(|]){_COLOUR}(?:'s)?\s?(?:(?:is )?to (?:move|play)|turn|moves?|plays|番)"
    rf"|\b(?:(?:side |player )?to (?:move|play)|turn|mover|next|side)\s?[:=]?\s?{_COLOUR}"
    rf"|(?<!\S)(black|white)|^{_COLOUR})[.!:)]?$",
    re.IGNORECASE,
)


class DiagramRow(NamedTuple):
    """The cells in a line. It is `bare` if the line has nothing else, not even spaces."""

    cells: str
    bare: bool

    @property
    def may_be_rule(self) -> bool:
        return self.bare and not self.cells.strip("-")


def split_mover(text: str) -> tuple[str, str]:
    """The text before words such as "Black to move" at its end, and X, O or "" for them."""
    found = _MOVER.search(text, max(0, len(text) - 40))
    if not found:
        return text, ""
    colour = next(filter(None, found.groups()))[0].upper()
    return text[: found.start()].rstrip(" \t,;:("), "X" if colour in f"*BX黒{_BLACK_DISCS}" else "O"


def is_frame(text: str) -> bool:
    """Whether the line is a diagram's column letters or its border."""
    letters = _DECORATION.sub("", text).lower()
    return (len(letters) >= 4 and _COLUMNS.startswith(letters)) or bool(_BORDER.fullmatch(text))


def read_row(text: str) -> DiagramRow | None:
    """The line's cells without row numbers, bars and spaces, or None if it has other things."""
    cells = _DECORATION.sub("", _ROW_NUMBERS.sub("", text))
    return (
        DiagramRow(cells.upper(), cells == text)
        if len(cells) >= 4 and _CELLS.fullmatch(cells)
        else None
    )


def without_rules(rows: list[DiagramRow]) -> list[str]:
    """A diagram's rows. A line of dashes is a row only if the others are written in that way."""
    drawn = [row for row in rows if not row.may_be_rule]
    dashed = all(row.bare and "." not in row.cells for row in drawn)
    width = len(drawn[0].cells) if drawn and dashed else 0
    return [row.cells for row in rows if not row.may_be_rule or len(row.cells) == width]


def is_square(count: int) -> bool:
    return isqrt(count) ** 2 == count


def position(cells: str, mover: str) -> tuple[Board, Mark]:
    """Read a board's cells and its mover. Raises GameError if they may mean two things."""
    if set(cells) & set(_BLACK_DISCS) and not set(cells) & set(f"{_WHITE_DISCS}O"):
        raise GameError("all the discs look alike; copy the board as printed without colour.")
    letters = cells.translate(_SYMBOLS)
    if "0" in letters and (set(letters) & set("OW") or not set(letters) & set("-.")):
        raise GameError("0 may be a white disc or an empty square here; write O or -.")
    try:
        return first_position(
            *read_board("", f"{letters} {mover.translate(_SYMBOLS)}".replace("0", "O"))
        )
    except GameError:
        raise GameError(NOT_OBF) from None
