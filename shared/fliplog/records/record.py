"""One game, as every format can hold it."""

from msgspec import Struct

from fliplog.domain.events import Reason, Start
from fliplog.rules import Mark, Square


class Record(Struct, frozen=True):
    """`moves` has no passes, and has not been refereed. `start` is None for the usual position.

    `reason` and `winner` are what the file says of the end. They count only if the moves stop
    before the game does. `details` may have `format`, `event`, `site`, `round`, `date` (ISO, as
    much of it as is known), `gameId` (the source's own) and `score` (Black's, as the file has it).
    """

    black: str
    white: str
    moves: tuple[Square, ...]
    size: int = 8
    start: Start | None = None
    reason: Reason = "unfinished"
    winner: Mark | None = None
    details: dict[str, str] = {}


class Found(Struct, frozen=True):
    """A game in a file, or the problem with it. `place` is like `game 3, line 41`."""

    place: str
    record: Record | None = None
    problem: str | None = None
