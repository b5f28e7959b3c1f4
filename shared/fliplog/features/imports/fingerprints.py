"""Deduplication of imported games. Moves alone cannot tell: different games repeat a known line."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fliplog.domain.commands import derived_id
from fliplog.domain.events import MatchCreated
from fliplog.records.record import Record
from fliplog.records.writing.game import Game
from fliplog.rules import Mark, transcript

LINE_LETTERS = 10
_CIRCUMSTANCES = ("date", "event", "round", "gameId")
_WHOLE_NUMBER = re.compile(r"\A(-?[0-9]+)(?:[.,]0+)?(?:[eE]\+0+)?\Z")
_OWN_MATCH_ID = re.compile("[a-z2-7]{16}")
_OTHER_WESTERN_ENCODINGS = ("mac-roman", "cp850", "cp437")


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


def is_export_of(record: Record, game: Game) -> bool:
    """Whether the record is this match, at its end or at any moment of its play."""
    placed = tuple((each.row, each.col) for each in game.placements)
    return (
        (record.size, record.start) == (game.setup.size, game.setup.start)
        and (_tidy(record.black), _tidy(record.white))
        == (_tidy(game.name("B")), _tidy(game.name("W")))
        and placed[: len(record.moves)] == record.moves
    )


class _Facts(NamedTuple):
    """What tells games of one line apart."""

    black: str
    white: str
    date: str
    event: str
    round: str
    game_id: str

    def tidied(self) -> "_Facts":
        """Without the differences that an export makes: in spacing, and between 3.0 and 3.

        Only some formats name the tournament of a match, which its id tells apart anyway.
        """
        facts = self._replace(event="") if _OWN_MATCH_ID.fullmatch(self.game_id) else self
        *words, round_, game_id = map(_tidy, facts)
        return _Facts(*words, *(_WHOLE_NUMBER.sub(r"\1", n) for n in (round_, game_id)))

    def firm(self, places: tuple[int, ...]) -> tuple[str, ...]:
        """The facts at these places, with only the year for the date."""
        facts = self.tidied()
        facts = facts._replace(date=facts.date[:4])
        return tuple(facts[place] for place in places)


class _Stored(NamedTuple):
    match_id: str
    created: MatchCreated
    facts: _Facts


class Lookalikes:
    """The stored games of one line, indexed to find those that a record repeats inexactly."""

    def __init__(self) -> None:
        self._tidied: dict[_Facts, list[_Stored]] = defaultdict(list)
        self._reissued: list[_Stored] = []
        # By the places of the facts that release 1.0 surely read rightly, then by those facts.
        self._old: dict[tuple[int, ...], dict[tuple[str, ...], list[_Stored]]] = {}

    def add(self, match_id: str, created: MatchCreated, by_release_1_0: bool) -> None:
        black, white = (created.seats[mark].name or "" for mark in ("B", "W"))
        facts = _facts(black, white, created.origin.details)
        stored = _Stored(match_id, created, facts)
        self._tidied[facts.tidied()].append(stored)
        if created.origin.details.get("format") == "wthor":
            self._reissued.append(stored)
        elif by_release_1_0:
            places = tuple(n for n, fact in enumerate(facts) if _tidy(fact) and fact.isascii())
            self._old.setdefault(places, {}).setdefault(facts.firm(places), []).append(stored)

    def best_for(self, record: Record, taken: set[str]) -> str | None:
        """The id of the stored game most like the record, of those that it may repeat.

        Games in `taken` are passed over, and may be forgotten: the set must only grow.
        """
        facts = _facts(record.black, record.white, record.details)
        # The stored game may have only the year, from a reading that could not tell its day.
        for date in (facts.date, facts.date[:4]):
            for stored in _free(self._tidied.get(facts._replace(date=date).tidied(), []), taken):
                return stored.match_id
        alike = [(0, "")]
        if is_reissued(record):
            for stored in _free(self._reissued, taken):
                alike.append((shared_players(record, stored.created), stored.match_id))
        for places, games in self._old.items():
            for stored in _free(games.get(facts.firm(places), []), taken):
                if _may_be_misread(record, facts, stored):
                    known = sum(bool(_tidy(fact)) for fact in stored.facts)
                    alike.append((1 + known + len(places), stored.match_id))
                    break
        likeness, match_id = max(alike)
        return match_id if likeness else None


def _free(games: list[_Stored], taken: set[str]) -> Iterator[_Stored]:
    # Games are taken from the end, so thousands of identical ones are each passed over once.
    while games and games[-1].match_id in taken:
        games.pop()
    return (game for game in reversed(games) if game.match_id not in taken)


def _facts(black: str, white: str, details: Mapping[str, str]) -> _Facts:
    return _Facts(black, white, *(details.get(key, "") for key in _CIRCUMSTANCES))


def _tidy(text: str) -> str:
    spaced = " ".join(text.split())
    return "" if spaced in ("?", "-") else spaced


def _may_be_misread(record: Record, facts: _Facts, stored: _Stored) -> bool:
    """Whether release 1.0 may have made the stored game of this record's text."""
    then, now = stored.created.origin.details.get("format"), record.details.get("format")
    if then != now and (then, now) != ("transcript", "csv"):
        return False
    old, new = stored.facts.tidied(), facts.tidied()
    if _same_but_for_month(old.date, new.date):
        old = old._replace(date=new.date)
    return all(
        was in ("", is_now) or _is_garbled(written, is_now)
        for written, was, is_now in zip(stored.facts, old, new, strict=True)
    )


def _same_but_for_month(old: str, new: str) -> bool:
    """Release 1.0 found months inside words, such as March in "Denmark"."""
    days = {old[8:], new[8:]} - {""}
    return old[:4] == new[:4] and len(days) <= 1


def _is_garbled(old: str, new: str) -> bool:
    """Whether both may be the same bytes. Release 1.0 read all but Unicode as Windows-1252."""
    if old.isascii() or new.isascii():
        return False
    if new == _tidy(old.encode().decode("cp1252", "replace")):
        return True
    if not _is_western(old.replace("\ufffd", "")):
        return False
    written = old.encode("cp1252", "replace")
    readings = (_tidy(written.decode(encoding)) for encoding in _OTHER_WESTERN_ENCODINGS)
    return not _is_western(new) or new in readings


def _is_western(text: str) -> bool:
    return len(text.encode("cp1252", "ignore")) == len(text)
