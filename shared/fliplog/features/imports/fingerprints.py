"""What identifies an imported game: its moves, players, date, event, round and source's id.

Moves alone are not enough, since different games may have the same moves.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fliplog.domain.commands import derived_id
from fliplog.domain.events import MatchCreated
from fliplog.records.record import Record
from fliplog.records.writing.game import Game
from fliplog.rules import Mark, transcript

MOVES_PREFIX_LENGTH = 10
"""So many letters at the start of an imported match's id depend on its moves alone."""
_IDENTIFYING_DETAILS = ("date", "event", "round", "gameId")
_WHOLE_NUMBER = re.compile(r"\A(-?[0-9]+)(?:[.,]0+)?(?:[eE]\+0+)?\Z")
_OWN_MATCH_ID = re.compile("[a-z2-7]{16}")


class MatchIds:
    """Derives the match ids of one file's games, in order. Identical records get different ids.

    Games with the same moves get the same prefix, so one range scan finds all of them.
    """

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, record: Record) -> str:
        start = (*record.start.board, record.start.to_move) if record.start else ()
        moves = transcript(record.moves)
        prefix = derived_id(str(record.size), *start, moves)[:MOVES_PREFIX_LENGTH]
        known = [
            record.black,
            record.white,
            *(record.details.get(k, "") for k in _IDENTIFYING_DETAILS),
        ]
        game = derived_id(prefix, *known)
        self._seen[game] += 1
        return prefix + derived_id(game, str(self._seen[game]))[:MOVES_PREFIX_LENGTH]


def _shared_players(record: Record, stored: MatchCreated) -> int:
    """How many players a WTHOR game shares with a stored one of the same moves and year."""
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


def is_export_of(record: Record, game: Game) -> bool:
    """Whether the record is this match, at its end or at any moment of its play."""
    placed = tuple((each.row, each.col) for each in game.placements)
    return (
        (record.size, record.start) == (game.setup.size, game.setup.start)
        and (_normalized(record.black), _normalized(record.white))
        == (_normalized(game.name("B")), _normalized(game.name("W")))
        and placed[: len(record.moves)] == record.moves
    )


class _Identity(NamedTuple):
    """What tells games with the same moves apart."""

    black: str
    white: str
    date: str
    event: str
    round: str
    game_id: str

    def normalized(self) -> "_Identity":
        """Without the differences that an export makes: in spacing, and between 3.0 and 3.

        Only some formats name the tournament of a match, which its id tells apart anyway.
        """
        identity = self._replace(event="") if _OWN_MATCH_ID.fullmatch(self.game_id) else self
        *words, round_, game_id = map(_normalized, identity)
        return _Identity(*words, *(_WHOLE_NUMBER.sub(r"\1", n) for n in (round_, game_id)))

    def with_year_only(self) -> "_Identity":
        return self._replace(date=self.date[:4])


class _Stored(NamedTuple):
    match_id: str
    created: MatchCreated


class NearDuplicateIndex:
    """An index of stored games with the same moves, to find a record's near duplicate."""

    def __init__(self) -> None:
        self._by_identity: dict[_Identity, list[_Stored]] = defaultdict(list)
        self._by_year: dict[_Identity, list[_Stored]] = defaultdict(list)
        self._wthor: list[_Stored] = []

    def add(self, match_id: str, created: MatchCreated) -> None:
        black, white = (created.seats[mark].name or "" for mark in ("B", "W"))
        stored = _Stored(match_id, created)
        identity = _identity(black, white, created.origin.details).normalized()
        self._by_identity[identity].append(stored)
        self._by_year[identity.with_year_only()].append(stored)
        if created.origin.details.get("format") == "wthor":
            self._wthor.append(stored)

    def best_for(self, record: Record, taken: set[str]) -> str | None:
        """The id of the stored game most like the record, of those that it may repeat.

        Games in `taken` are passed over, and may be forgotten: the set must only grow.
        """
        identity = _identity(record.black, record.white, record.details).normalized()
        # Either of the two may have only the year: the stored game, or a date not read in full.
        is_partly_read = "dateAsWritten" in record.details and not record.slashed_date
        groups = (
            self._by_identity.get(identity, []),
            self._by_identity.get(identity.with_year_only(), []),
            self._by_year.get(identity, []) if is_partly_read else [],
        )
        for games in groups:
            for stored in _not_taken(games, taken):
                return stored.match_id
        if record.details.get("format") != "wthor":
            return None
        # WTHOR's editions respell names and renumber tournaments.
        candidates = _not_taken(self._wthor, taken)
        scored = ((_shared_players(record, each.created), each.match_id) for each in candidates)
        players, match_id = max(scored, default=(0, ""))
        return match_id if players else None


def _not_taken(games: list[_Stored], taken: set[str]) -> Iterator[_Stored]:
    # Games are taken from the end, so thousands of identical ones are each passed over once.
    while games and games[-1].match_id in taken:
        games.pop()
    return (game for game in reversed(games) if game.match_id not in taken)


def _identity(black: str, white: str, details: Mapping[str, str]) -> _Identity:
    return _Identity(black, white, *(details.get(key, "") for key in _IDENTIFYING_DETAILS))


def _normalized(text: str) -> str:
    spaced = " ".join(text.split())
    return "" if spaced in ("?", "-") else spaced
