"""The `Key: value` lines around transcripts, and the game that each group of them belongs to."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from fliplog.records.reading.errors import RecordError, Warn
from fliplog.records.reading.fields.moves import may_be_game
from fliplog.records.reading.lines import Line

_SYNONYMS = {
    "black": "black b blackplayer playerblack blackname pb dark noir noirs schwarz 黒 黒番 先手",
    "white": "white w whiteplayer playerwhite whitename pw light blanc blancs weiss 白 白番 後手",
    "event": "event eventname tournament tournamentname competition tournoi turnier 大会 大会名",
    "date": "date year gamedate dateplayed played playedon année datum jahr 日付 対局日 年",
    "round": "round roundnumber rd ronde runde 回戦",
    "site": "site place location venue city lieu ort 場所 会場",
    "result": "result score finalscore outcome résultat ergebnis 結果",
    "winner": "winner wonby gewinner sieger gagnant 勝者",
    "reason": "termination reason",
    "pairing": "pairing players player opponent",
}
FIELDS = {key: name for name, keys in _SYNONYMS.items() for key in keys.split()}
_DETAIL = re.compile(r"(?:[-*•]\s+)?([^\W\d_][^:\uff1a\"{}]{0,39})[:\uff1a](?!//)(.*)", re.DOTALL)
_NAME = r"(?-i:[^\W\d_a-z])[^\W\d_]*+(?:[ .'-]{1,2}(?-i:[^\W\d_a-z])[^\W\d_]*+){0,2}"
_PAIRING = re.compile(
    r"\w\)?\s(?:vs?\.?|versus|against|\d\d? ?[-\u2013] ?\d\d?)\s[^\W\d]"
    rf"|^{_NAME} [-\u2013] {_NAME}$",
    re.IGNORECASE,
)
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
class TranscriptGame:
    """A game's moves as written, and the details that it has been given, by field.

    `guessed_names` is a line that was taken to name its players, but may be meant for the next
    game. `uncertain_names` is a line whose names may or may not be this game's, which refuses it.
    """

    line: Line
    details: dict[str, Detail] = field(default_factory=dict)
    guessed_names: Detail | None = None
    uncertain_names: Detail | None = None


def read_details(line: Line) -> list[Detail]:
    """The line's detail, both if it names the two players, or none if it is not `Key: value`."""
    found = _DETAIL.fullmatch(line.text)
    if not found:
        is_pairing = _PAIRING.search(line.text[:200]) and not may_be_game(line.text)
        return [Detail(line.number, "pairing", line.text)] if is_pairing else []
    key = "".join(filter(str.isalpha, unicodedata.normalize("NFKC", found[1]).casefold()))
    if FIELDS.get(key) == "black" and (white := _WHITE_TOO.search(found[2])):
        black = found[2][: white.start()].rstrip(",;| \t").strip()
        rest = Line(line.number, found[2][white.end() :])
        return [Detail(line.number, key, black), *read_details(rest)]
    return [Detail(line.number, key, found[2].strip())]


def attach_details(items: Iterable[Line | Detail | Gap], warn: Warn) -> Iterator[TranscriptGame]:
    """Yield each game once the details below it have been read."""
    assigner = _DetailAssigner(warn)
    try:
        for item in items:
            if isinstance(item, Detail):
                assigner.add_detail(item)
            elif isinstance(item, Gap):
                assigner.add_gap(item)
            elif finished := assigner.add_game(item):
                yield finished
    except RecordError:
        yield from assigner.finish()
        raise
    yield from assigner.finish()


class _DetailAssigner:
    """Gives each group of details to the game before it or to the next one.

    A group that touches only one game is that game's. Any other goes to the game before, unless
    that already has one of its fields. A key that repeats begins a new group.
    """

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._earlier: TranscriptGame | None = None
        self._before: TranscriptGame | None = None
        self._group: dict[str, Detail] = {}
        self._for_next: dict[str, Detail] = {}
        self._touches_before = False
        self._under_heading = False
        self._left_out: Detail | None = None

    def add_detail(self, detail: Detail) -> None:
        if detail.key in self._group:
            self.add_gap(Gap())
        if detail.key in FIELDS:
            self._group[detail.key] = detail

    def add_gap(self, gap: Gap) -> None:
        self._place_group(touches_next=False)
        self._touches_before, self._under_heading = False, gap.is_heading

    def add_game(self, line: Line) -> TranscriptGame | None:
        """Begin a game, and return the last but one, whose details can no longer change."""
        self._place_group(touches_next=True)
        self._check_names()
        finished, self._earlier = self._earlier, self._before
        self._before = TranscriptGame(line, self._for_next, uncertain_names=self._left_out)
        self._for_next, self._left_out = {}, None
        self._touches_before, self._under_heading = True, False
        return finished

    def finish(self) -> Iterator[TranscriptGame]:
        self._place_group(touches_next=False)
        self._check_names()
        self._leave_out(self._for_next)
        yield from filter(None, (self._earlier, self._before))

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
            before.guessed_names = _player(group) or before.guessed_names
        else:
            if next(iter(group)) == "result" and "result" not in before.details:
                before.details["result"] = group.pop("result")
            self._keep_for_next(group)

    def _keep_for_next(self, group: dict[str, Detail]) -> None:
        if not self._for_next.keys().isdisjoint(group):
            self._leave_out(self._for_next)
            self._for_next = {}
        self._for_next.update(group)

    def _check_names(self) -> None:
        """Mark two games as uncertain if the first got the names between them, the second none."""
        earlier, game = self._earlier, self._before
        if game and _player(game.details):
            game.uncertain_names = None
        elif game and earlier and earlier.guessed_names:
            earlier.uncertain_names = game.uncertain_names = earlier.guessed_names
        elif game:
            game.uncertain_names = game.details.get("pairing") or game.uncertain_names

    def _leave_out(self, group: dict[str, Detail]) -> None:
        if group:
            self._left_out = _player(group) or self._left_out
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


def _is_named_below(game: TranscriptGame) -> bool:
    player = _player(game.details)
    return player is not None and player.number > game.line.number
