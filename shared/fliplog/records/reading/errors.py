"""What can be wrong with a file of games, and how much of anything is too much."""

from collections.abc import Callable

from fliplog.records.record import Found, Record

LONGEST_LINE = 1_000_000
LONGEST_GAME = 200_000
GAME_TOO_LONG = f"the game is longer than {LONGEST_GAME:,} characters."


class RecordError(ValueError):
    """The file, or the rest of it, cannot be read."""


class GameError(ValueError):
    """One game cannot be read. Those after it can."""


def attempt(place: str, read: Callable[[], Record]) -> Found:
    try:
        return Found(place, read())
    except GameError as error:
        return Found(place, problem=str(error))


def shown(text: str) -> str:
    """A piece of the file, short and safe to print."""
    return repr(text[:30])
