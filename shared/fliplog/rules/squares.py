"""Marks, squares and board sizes."""

from typing import Literal, NamedTuple

Mark = Literal["B", "W"]
MARKS: tuple[Mark, Mark] = ("B", "W")
COLOURS: dict[Mark, str] = {"B": "Black", "W": "White"}
SIZES = range(4, 27, 2)


def other(mark: Mark) -> Mark:
    """The opposing mark."""
    return "W" if mark == "B" else "B"


class Square(NamedTuple):
    """A row and a column, counted from 0 at the top left. `str(Square(2, 3))` is `d3`."""

    row: int
    col: int

    def __str__(self) -> str:
        if 0 <= self.col < SIZES[-1] and self.row >= 0:
            return f"{chr(ord('a') + self.col)}{self.row + 1}"
        return f"({self.row}, {self.col})"
