"""A game as it is read from a file, whatever the format."""

from msgspec import Struct

from fliplog.domain.events import Reason, Start
from fliplog.rules import Board, Mark, Square

ANNULLED = "Annulled in the file that it was imported from."
"""The reason of an annulment, where the file gives none."""


class Record(Struct, frozen=True):
    """A game as read from a file. `moves` has no passes, and has not been refereed.

    `start` is None for the usual position. `reason` and `winner` are what the file states.
    `details` may have `format`, `event`, `site`, `round`, `date` (ISO, as much as is known),
    `dateAsWritten` (where that says more), `variant`, `gameId` (the source's own) and `score`
    (Black's, as the file has it). `annulled` is the reason for which the result does not count.
    `slashed_date` is a date as written, if only the order of its day and month tells them apart.
    """

    black: str
    white: str
    moves: tuple[Square, ...]
    size: int = 8
    start: Start | None = None
    reason: Reason = "unfinished"
    winner: Mark | None = None
    details: dict[str, str] = {}
    annulled: str | None = None
    slashed_date: str = ""


class Parsed(Struct, frozen=True):
    """A game in a file, or the problem with it. `place` is like `game 3, line 41`."""

    place: str
    record: Record | None = None
    problem: str | None = None


def first_position(size: int, start: Start | None) -> tuple[Board, Mark]:
    """The board on which a game begins, and its first mover."""
    return (Board.from_rows(start.board), start.to_move) if start else (Board.start(size), "B")
