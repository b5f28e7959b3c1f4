"""GGF and SGF, which share the syntax `(;KEY[value]...)`. SGF's `GM` is a number, GGF's a name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from fliplog.domain.events import Reason, Start
from fliplog.records.reading import fields
from fliplog.records.reading.errors import (
    GAME_TOO_LONG,
    LONGEST_GAME,
    GameError,
    Warn,
    quoted,
    try_game,
)
from fliplog.records.reading.lines import Line
from fliplog.records.reading.moves import Ply
from fliplog.records.record import Parsed, Record
from fliplog.rules import Board, Mark, NotationError, Square, parse_square
from fliplog.rules.notation import diagram

_DETAILS = {"event": "EV", "site": "PC", "round": "RO", "date": "DT", "gameId": "GN"}
_PASSES = ("pa", "pass", "ps", "--", "")
_SET_UP = {"AB": "B", "AW": "W", "AE": "."}
_LETTERS = re.compile("[a-z]{2}")
_MARGIN = re.compile(r"[+-]?[0-9]{1,4}(?:\.[0-9]{0,9})?")
_GGF_TYPE = re.compile(r"[0-9abkrsw]*+")
_GGF_BOARD = re.compile(r"\s*+([0-9]*+)(.*)", re.DOTALL)
_ENDINGS: dict[str, Reason] = {"r": "resignation", "t": "timeout", "s": "agreement", "f": "forfeit"}
_SGF_GAMES = {"1": "Go", "3": "Chess", "4": "Gomoku", "6": "Backgammon", "11": "Hex"}
_OPENING = re.compile(r"\(\s*+(?=;|$)")
_FIRST_LINE = re.compile(r"[0-9\s]*+\(\s*+(?:;|$)")
_NEW_GAME = re.compile(r"[0-9\s]*+\(;\s*+(?:GM|FF)\[\w++\]", re.IGNORECASE)
_TOKEN = re.compile(r"[A-Za-z]++|[\[()]")
_VALUE = re.compile(r"(?:[^\]\\]|\\.?)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([]\\:[])|\r\n?|\n)")
_CUT_SHORT = "the game is cut short: its closing parenthesis is missing."


@dataclass
class _Tree:
    """A game's properties in order, without side lines. Keys are in upper case."""

    line: int
    properties: list[tuple[str, str]] = field(default_factory=list)
    fault: str | None = None


def begins(text: str) -> bool:
    return bool(_FIRST_LINE.match(text))


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    for count, tree in enumerate(_trees(lines), 1):
        yield try_game(f"game {count}, line {tree.line}", partial(_record, tree))


def _record(tree: _Tree) -> Record:
    if tree.fault:
        raise GameError(tree.fault)
    values = dict(reversed(tree.properties))  # Of a repeated key, the first value counts.
    game, result = values.get("GM", "").strip(), values.get("RE", "").strip().lower()
    if not game and "BO" not in values:
        raise GameError("GM, which says what game this is, is missing; Othello in SGF is GM[2].")
    if is_sgf := game.isdigit():
        if game != "2":
            fields.check_game(_SGF_GAMES.get(game, f"GM[{game}]"))
        board = _sgf_board(tree, values)
        side, _, margin = result.partition("+")
        winner, reason = fields.MARKS.get(side.strip()), _ENDINGS.get(margin.strip()[:1])
        lead = _number(f"-{margin}" if winner == "W" else margin or side)
    else:
        fields.check_game(game)
        board = _ggf_board(values)
        margin, _, suffix = result.partition(":")
        lead, reason = _number(margin), _ENDINGS.get(suffix.strip()[:1])
        winner = fields.leader(lead or 0)
    reason = fields.read_reason(values.get("TE", "")) or reason
    details = {key: values.get(name, "") for key, name in _DETAILS.items()}
    details["format"] = "sgf" if is_sgf else "ggf"
    if komi := _number(values.get("KM", "")) or 0:
        details["komi"] = f"{komi:g}"
    if lead is not None and reason in (None, "completed"):
        details["score"] = f"{(board[0] ** 2 + lead + komi) / 2:g}"
    plies = _plies(tree, board[0], is_sgf)
    black, white = values.get("PB", ""), values.get("PW", "")
    return fields.assemble(black, white, plies, board, (reason, winner), details)


def _number(text: str) -> float | None:
    return float(text) if _MARGIN.fullmatch(text.strip(" ")) else None


def _plies(tree: _Tree, size: int, is_sgf: bool) -> list[Ply]:
    plies: list[Ply] = []
    placed = 0
    for key, value in tree.properties:
        if key in _SET_UP and plies:
            raise GameError(f"{key} changes the board after move {placed}.")
        if key in ("B", "W"):
            text, mark = value.partition("/")[0].strip().lower(), fields.MARKS[key.lower()]
            if text in _PASSES or (text == "tt" and size < 20):
                plies.append(Ply(None, mark))
            else:
                placed += 1
                plies.append(Ply(_square(text, f"move {placed}", is_sgf), mark))
    return plies


def _square(text: str, role: str, is_sgf: bool) -> Square:
    if is_sgf and _LETTERS.fullmatch(text):
        return Square(ord(text[1]) - ord("a"), ord(text[0]) - ord("a"))
    try:
        return parse_square(text[:30])
    except NotationError:
        raise GameError(f"{role}, {quoted(text)}, is not a square.") from None


def _ggf_board(values: Mapping[str, str]) -> tuple[int, Start | None]:
    kind = values.get("TY", "").strip().lower()
    if "anti" in kind or ("a" in kind and _GGF_TYPE.fullmatch(kind)):
        fields.check_game("anti-Othello")
    board = _GGF_BOARD.match(values.get("BO") or kind.lstrip("sbw")[:2].rstrip("abkrsw"))
    size, position = board.groups() if board else ("", "")
    if size == "88":
        fields.check_game("octagon Othello")
    return fields.read_board(size, position if "BO" in values else "")


def _sgf_board(tree: _Tree, values: Mapping[str, str]) -> tuple[int, Start | None]:
    size = fields.read_size(values.get("SZ", ""))
    board = Board.start(size)
    discs = [(_SET_UP[key], text) for key, text in tree.properties if key in _SET_UP]
    if len(discs) > 2 * size * size:
        raise GameError(f"the set-up position has too many discs for a {size}x{size} board.")
    rows = [list("." * size if discs else row) for row in diagram(board)]
    for cell, text in discs:
        corners = [_square(part, "a set-up disc", True) for part in text.lower().split(":", 1)]
        if not all(map(board.contains, corners)):
            raise GameError(f"a set-up disc, {quoted(text)}, is off the board.")
        (top, left), (bottom, right) = corners[0], corners[-1]
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = cell * len(row[left : right + 1])
    opener = next((key for key, _ in tree.properties if key in ("B", "W") and discs), "B")
    first: Mark = fields.MARKS.get(values.get("PL", opener).strip().lower(), "B")
    return size, fields.set_up(["".join(row) for row in rows], first)


def _trees(lines: Iterable[Line]) -> Iterator[_Tree]:
    scanner: _Scanner | None = None
    for number, text in lines:
        if scanner and _NEW_GAME.match(text):
            yield _Tree(scanner.tree.line, fault=_CUT_SHORT)
            scanner = None
        at = 0
        while at < len(text):
            if scanner is None:
                if not (opening := _OPENING.search(text, at)):
                    break
                scanner, at = _Scanner(_Tree(number)), opening.end()
            at = scanner.feed(text, at)
            if not scanner.depth:
                yield scanner.tree
                scanner = None
    if scanner:
        yield _Tree(scanner.tree.line, fault=_CUT_SHORT)


class _Scanner:
    """Reads one game a line at a time, since a value may run over several."""

    def __init__(self, tree: _Tree) -> None:
        self.tree, self.depth = tree, 1
        self._key, self._length, self._on_main_line = "", 0, True
        self._value: list[str] | None = None

    def feed(self, text: str, at: int) -> int:
        """Scan from `at` to the end of the game or of the line, and return where that is."""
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
