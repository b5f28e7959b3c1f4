"""Deduplication of imported games. Moves alone cannot tell: different games repeat a known line."""

from collections import Counter
from collections.abc import Mapping

from fliplog.domain.commands import derived_id
from fliplog.domain.events import MatchCreated
from fliplog.records.record import Record
from fliplog.rules import Mark, transcript

LINE_LETTERS = 10
_CIRCUMSTANCES = ("date", "event", "round", "gameId")


class MatchIds:
    """Derives the match ids of one file's games, in order. Identical records get different ids.

    An id begins with letters that depend on the moves alone, so games of one line lie together.
    """

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, record: Record) -> str:
        start = (*record.start.board, record.start.to_move) if record.start else ()
        line = derived_id(str(record.size), *start, transcript(record.moves))[:LINE_LETTERS]
        known = [record.black, record.white, *(record.details.get(k, "") for k in _CIRCUMSTANCES)]
        game = derived_id(line, *known)
        self._seen[game] += 1
        return line + derived_id(game, str(self._seen[game]))[:LINE_LETTERS]


def is_reissued(record: Record) -> bool:
    """Whether the record is from WTHOR, whose editions respell names and renumber tournaments."""
    return record.details.get("format") == "wthor"


def shared_players(record: Record, stored: MatchCreated) -> int:
    """How many players a WTHOR game shares with a stored one of the same line and year."""
    ours, theirs = record.details, stored.origin.details
    if any(ours.get(key) != theirs.get(key) for key in ("format", "date")):
        return 0
    players: Mapping[Mark, tuple[str, str]] = {
        "B": (record.black, "blackNumber"),
        "W": (record.white, "whiteNumber"),
    }
    return sum(
        name == stored.seats[mark].name or ours.get(number) == theirs.get(number)
        for mark, (name, number) in players.items()
    )
