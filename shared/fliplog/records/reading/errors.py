"""The errors of reading a file of games, and the limits on its lines and games."""

from collections.abc import Callable

from fliplog.records.record import Parsed, Record

MAX_LINE_LENGTH = 1_000_000
MAX_GAME_LENGTH = 200_000
MAX_BAD_IN_A_ROW = 1000
"""A file is given up after so many bad games, or lines that are no game, with no good one."""
GAME_TOO_LONG = f"the game is longer than {MAX_GAME_LENGTH:,} characters."

Warn = Callable[[str | None, str], None]
"""A callback that is told a place in a file, if any, and what was guessed or left unread there."""


class RecordError(ValueError):
    """The file, or the rest of it, cannot be read."""


class NoGamesError(RecordError):
    """The file holds nothing that looks like a game."""


class GameError(ValueError):
    """One game cannot be read. Those after it can."""


def check_skipped_lines(lines: int, last: int) -> None:
    """Raise RecordError if too many lines, up to line `last`, were skipped since a game."""
    if lines >= MAX_BAD_IN_A_ROW:
        raise RecordError(
            f"has {lines:,} lines without a game, up to line {last}, so the rest is not read."
        )


def ignore(place: str | None, warning: str) -> None:
    """A `Warn` that discards the warning."""


def game_or_problem(place: str, read: Callable[[], Record]) -> Parsed:
    try:
        return Parsed(place, read())
    except GameError as error:
        return Parsed(place, problem=str(error))


def quoted(text: str) -> str:
    """A piece of the file, short and safe to print."""
    return repr(text[:30])
