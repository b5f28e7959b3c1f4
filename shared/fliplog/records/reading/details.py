"""The `Key: value` lines around transcripts, and the game that each group of them belongs to."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fliplog.records.reading.errors import RecordError, Warn
from fliplog.records.reading.lines import Line

_SYNONYMS = {
    "black": "black b blackplayer playerblack blackname pb dark noir noirs schwarz 黒 黒番 先手",
    "white": "white w whiteplayer playerwhite whitename pw light blanc blancs weiss 白 白番 後手",
    "event": "event eventname tournament tournamentname competition tournoi turnier 大会 大会名",
    "date": "date year gamedate dateplayed played playedon année datum jahr 日付 対局日 年",
    "round": "round roundnumber rd ronde runde 回戦",
    "site": "site place location venue city lieu ort 場所 会場",
    "result": "result score finalscore outcome résultat ergebnis 結果",
}
FIELDS = {key: name for name, keys in _SYNONYMS.items() for key in keys.split()}
_DETAIL = re.compile(r"(?:[-*•]\s+)?([^\W\d_][^:\uff1a\"{}]{0,39})[:\uff1a](?!//)(.*)", re.DOTALL)
_WHITE_TOO = re.compile(r"[\s,;|](?=(?:white|白)\s?[:\uff1a])", re.IGNORECASE)


class Detail(NamedTuple):
    """A `Key: value` line. `key` has only the key's letters, in lower case."""

    number: int
    key: str
    value: str


class Gap(NamedTuple):
    """A line that separates: a blank one, a rule, or a heading."""

    is_heading: bool = False


@dataclass
class Game:
    """A game's moves as written, and the details that it has been given, by field."""

    line: Line
    details: dict[str, Detail] = field(default_factory=dict)


def read_details(line: Line) -> list[Detail]:
    """The line's detail, both if it names the two players, or none if it is not `Key: value`."""
    found = _DETAIL.fullmatch(line.text)
    if not found:
        return []
    key = "".join(filter(str.isalpha, unicodedata.normalize("NFKC", found[1]).casefold()))
    if FIELDS.get(key) == "black" and (white := _WHITE_TOO.search(found[2])):
        black = found[2][: white.start()].rstrip(",;| \t").strip()
        rest = Line(line.number, found[2][white.end() :])
        return [Detail(line.number, key, black), *read_details(rest)]
    return [Detail(line.number, key, found[2].strip())]


def with_details(items: Iterable[Line | Detail | Gap], warn: Warn) -> Iterator[Game]:
    """Yield each game once the details below it have been read."""
    sorter = _Sorter(warn)
    try:
        for item in items:
            if isinstance(item, Detail):
                sorter.add_detail(item)
            elif isinstance(item, Gap):
                sorter.add_gap(item)
            elif finished := sorter.add_game(item):
                yield finished
    except RecordError:
        yield from sorter.finish()
        raise
    yield from sorter.finish()


class _Sorter:
    """Gives each group of details to the game before it or to the next one.

    A group that touches only one game is that game's. Any other goes to the game before, unless
    that already has one of its fields. A key that repeats begins a new group.
    """

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._before: Game | None = None
        self._group: dict[str, Detail] = {}
        self._for_next: dict[str, Detail] = {}
        self._touches_before = False
        self._under_heading = False
        self._guessed: Detail | None = None

    def add_detail(self, detail: Detail) -> None:
        if detail.key in self._group:
            self.add_gap(Gap())
        if detail.key in FIELDS:
            self._group[detail.key] = detail

    def add_gap(self, gap: Gap) -> None:
        self._place_group(touches_next=False)
        self._touches_before, self._under_heading = False, gap.is_heading

    def add_game(self, line: Line) -> Game | None:
        """Begin a game, and return the one before it, which is now complete."""
        guessed, self._guessed = self._guessed, None
        self._place_group(touches_next=True)
        finished = self._before
        self._check_guess(guessed)
        self._before, self._for_next = Game(line, self._for_next), {}
        self._touches_before, self._under_heading = True, False
        return finished

    def finish(self) -> Iterator[Game]:
        guessed = self._guessed
        self._place_group(touches_next=False)
        self._check_guess(guessed)
        self._leave_out(self._for_next)
        if self._before:
            yield self._before

    def _place_group(self, touches_next: bool) -> None:
        if not self._group:
            return
        group, self._group = _by_field(self._group.values()), {}
        before = self._before
        if before is None or self._for_next:
            self._keep_for_next(group)
        elif self._touches_before and not touches_next:
            own = before.details
            clashes = any(own.get(name, new).value != new.value for name, new in group.items())
            if clashes:
                self._leave_out(group)
            else:
                own.update(group)
        elif touches_next and not self._touches_before:
            if self._under_heading and _player(group) and _is_named_below(before):
                # The heading may stand for a game without moves, such as "forfeit".
                self._leave_out(group)
            else:
                self._keep_for_next(group)
        elif before.details.keys().isdisjoint(group):
            before.details.update(group)
            self._guessed = _player(group) or self._guessed
        else:
            if next(iter(group)) == "result" and "result" not in before.details:
                before.details["result"] = group.pop("result")
            self._keep_for_next(group)

    def _keep_for_next(self, group: dict[str, Detail]) -> None:
        if not self._for_next.keys().isdisjoint(group):
            self._leave_out(self._for_next)
            self._for_next = {}
        self._for_next.update(group)

    def _check_guess(self, guessed: Detail | None) -> None:
        """Warn if names between two games went to the first, and the second has none."""
        game = self._before
        if guessed and game and guessed.number < game.line.number and not _player(game.details):
            self._warn(
                f"line {guessed.number}",
                "these names stand between two games, and are taken to be of the one above.",
            )

    def _leave_out(self, group: dict[str, Detail]) -> None:
        if group:
            first = min(detail.number for detail in group.values())
            self._warn(
                f"line {first}", "these details have no game of their own, and are not read."
            )


def _by_field(details: Iterable[Detail]) -> dict[str, Detail]:
    """Of two details for one field, such as a year and a date, keep the fuller."""
    fields: dict[str, Detail] = {}
    for detail in details:
        name = FIELDS[detail.key]
        if name not in fields or len(detail.value) > len(fields[name].value):
            fields[name] = detail
    return fields


def _player(details: dict[str, Detail]) -> Detail | None:
    return details.get("black") or details.get("white")


def _is_named_below(game: Game) -> bool:
    player = _player(game.details)
    return player is not None and player.number > game.line.number
