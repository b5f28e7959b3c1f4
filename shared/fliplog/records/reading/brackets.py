"""The syntax that GGF and SGF share: `(;KEY[value]KEY[value];)`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fliplog.records.reading.errors import GAME_TOO_LONG, LONGEST_GAME
from fliplog.records.reading.lines import Line

_OPENING = re.compile(r"\(\s*+(?=;|$)")
_FIRST_LINE = re.compile(r"[0-9\s]*+\(\s*+(?:;|$)")
_NEW_GAME = re.compile(r"[0-9\s]*+\(;\s*+(?:GM|FF)\[\w++\]", re.IGNORECASE)
_TOKEN = re.compile(r"[A-Za-z]++|[\[()]")
_VALUE = re.compile(r"(?:[^\]\\]|\\.?)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([]\\:[])|\r\n?|\n)")
_CUT_SHORT = "the game is cut short: its closing parenthesis is missing."


@dataclass
class Tree:
    """A game's properties in order, without side lines. Keys are in upper case."""

    line: int
    properties: list[tuple[str, str]] = field(default_factory=list)
    fault: str | None = None

    def first_values(self) -> dict[str, str]:
        return dict(reversed(self.properties))


def begins(text: str) -> bool:
    return bool(_FIRST_LINE.match(text))


def trees(lines: Iterable[Line]) -> Iterator[Tree]:
    scanner: _Scanner | None = None
    for number, text in lines:
        if scanner and _NEW_GAME.match(text):
            yield Tree(scanner.tree.line, fault=_CUT_SHORT)
            scanner = None
        at = 0
        while at < len(text):
            if scanner is None:
                if not (opening := _OPENING.search(text, at)):
                    break
                scanner, at = _Scanner(Tree(number)), opening.end()
            at = scanner.feed(text, at)
            if not scanner.depth:
                yield scanner.tree
                scanner = None
    if scanner:
        yield Tree(scanner.tree.line, fault=_CUT_SHORT)


class _Scanner:
    """Reads one game a line at a time, since a value may run over several."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.depth = tree, 1
        self._key, self._length, self._on_main_line = "", 0, True
        self._value: list[str] | None = None

    def feed(self, text: str, at: int) -> int:
        """Returns where it stopped: at the end of the game or of the line."""
        while self.depth and at < len(text):
            end = self._in_value(text, at) if self._value is not None else self._between(text, at)
            self._length += end - at
            if self._length > LONGEST_GAME:
                self.tree.fault = GAME_TOO_LONG
            at = end
        return at

    def _between(self, text: str, at: int) -> int:
        token = _TOKEN.search(text, at)
        if not token:
            return len(text)
        if token[0] == "[":
            self._value = []
        elif token[0] == "(":
            self.depth += 1
        elif token[0] == ")":
            self.depth, self._on_main_line = self.depth - 1, False
        else:
            self._key = token[0].upper()
        return token.end()

    def _in_value(self, text: str, at: int) -> int:
        piece = _VALUE.match(text, at)
        assert piece is not None
        assert self._value is not None
        wanted = self._on_main_line and not self.tree.fault
        if wanted:
            self._value.append(piece[0])
        if piece.end() == len(text):
            return len(text)
        if wanted:
            self.tree.properties.append((self._key, _ESCAPE.sub(r"\1", "".join(self._value))))
        self._value = None
        return piece.end() + 1
