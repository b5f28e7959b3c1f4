"""GGF and SGF, which share the syntax `(;KEY[value]...)`. SGF's `GM` is a number, GGF's a name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from fliplog.domain.events import Reason, Start
from fliplog.records.reading.errors import (
    GAME_TOO_LONG,
    MAX_GAME_LENGTH,
    GameError,
    RecordError,
    Warn,
    check_skipped_lines,
    game_or_problem,
    quoted,
)
from fliplog.records.reading.fields import assembly, variants
from fliplog.records.reading.fields.endings import MARKS, read_ending
from fliplog.records.reading.fields.moves import WrittenPly, may_be_game
from fliplog.records.reading.lines import Line, to_half_width
from fliplog.records.record import Parsed, Record
from fliplog.rules import Board, Mark, NotationError, Square, other, parse_square
from fliplog.rules.notation import diagram
from fliplog.rules.squares import COLOURS

_DETAILS = {"event": "EV", "site": "PC", "round": "RO", "date": "DT", "gameId": "GN"}
_PASSES = ("pa", "pass", "ps", "--", "")
_RESIGNS = ("resign", "resigns", "resigned", "resignation")
_LONG_KEYS = {  # FF[3] lets a key be spelled out, as in PlayerBlack.
    "BLACK": "B",
    "WHITE": "W",
    "PLAYERBLACK": "PB",
    "PLAYERWHITE": "PW",
    "ADDBLACK": "AB",
    "ADDWHITE": "AW",
    "ADDEMPTY": "AE",
    "PLAYER": "PL",
    "GAME": "GM",
    "GAMENAME": "GN",
    "SIZE": "SZ",
    "RESULT": "RE",
    "RULES": "RU",
    "KOMI": "KM",
    "DATE": "DT",
    "EVENT": "EV",
    "PLACE": "PC",
    "ROUND": "RO",
}
_FREE_TEXT = {"PB", "PW", *_DETAILS.values()}
_NOT_MOVES = {*_FREE_TEXT, "AB", "AW", "AE", "BO", "TY", "BR", "WR", "AP", "CA"}
_SET_UP = {"AB": "B", "AW": "W", "AE": "."}
_LETTERS = re.compile("[a-z]{2}")
_MARGIN = re.compile(r"[+-]?[0-9]{1,4}(?:\.[0-9]{0,9})?")
_GGF_TYPE = re.compile(r"[0-9abkrsw]*+")
_GGF_BOARD = re.compile(r"\s*+([0-9]*+)(.*)", re.DOTALL)
_ENDINGS: dict[str, Reason] = {"r": "resignation", "t": "timeout", "s": "agreement", "f": "forfeit"}
_SGF_GAMES = {"1": "Go", "3": "Chess", "4": "Gomoku", "6": "Backgammon", "11": "Hex"}
_OPENING = re.compile(r"\(\s*+(?=;|$)")
_FIRST_LINE = re.compile(r"[0-9\s]*+\(\s*+(?:;|$)")
_NEW_GAME = re.compile(r"[0-9\s]*+\(;\s*+(?:GM|FF|GaMe|FileFormat)\[\w++\]", re.IGNORECASE)
_TOKEN = re.compile(r"[A-Za-z]++|[\[()]")
_VALUE = re.compile(r"(?:[^\]\\]|\\.?)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:([]\\:[])|\r\n?|\n)")
_STRAY_SQUARE = re.compile(r"[a-z][1-9][0-9]?+(?!\s*+\[)", re.IGNORECASE)
_MOVE_KEY = re.compile(r"\b(?:B|W|Black|White)\s*+\[", re.IGNORECASE)
_GAME_KEY = re.compile(r"\b(?:B|W|Black|White|GM|PB|PW|BO)\s*+\[", re.IGNORECASE)
_MORE_MOVES = re.compile(r"[\s;]*+(?:B|W|Black|White)\s*+\[", re.IGNORECASE)
_NEXT_KEY = re.compile(r"[A-Z]\[[^\]\[]*+\Z")
_CUT_SHORT = "the game is cut short: its closing parenthesis is missing."


@dataclass
class _Tree:
    """A game's properties in order, without side lines. Keys are in upper case.

    `outline` is the game's text without its values.
    """

    line: int
    properties: list[tuple[str, str]] = field(default_factory=list)
    outline: list[str] = field(default_factory=list)
    fault: str | None = None


def begins(text: str) -> bool:
    return bool(_FIRST_LINE.match(text))


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    for count, tree in enumerate(_trees(lines), 1):
        yield game_or_problem(f"game {count}, line {tree.line}", partial(_record, tree))


def _record(tree: _Tree) -> Record:
    if tree.fault:
        raise GameError(tree.fault)
    values = dict(reversed(tree.properties))  # Of a repeated key, the first value counts.
    game, black, white = values.get("GM", "").strip(), values.get("PB", ""), values.get("PW", "")
    written = values.get("NU", values.get("RE", ""))  # Our export has an annulled result in NU.
    result = written.strip().lower()
    if not game and "BO" not in values and "TY" not in values:
        _check_is_not_go(tree, values)
        game = "2"
    variants.check_rules(values.get("RU", ""))
    if is_sgf := game.isdigit():
        if game != "2":
            variants.check_game(_SGF_GAMES.get(game, f"GM[{game}]"))
        board = _sgf_board(tree, values)
        side, _, margin = result.partition("+")
        reason = _ENDINGS.get(margin.strip()[:1])
        lead = _number(f"-{margin}" if MARKS.get(side.strip()) == "W" else margin or side)
    else:
        variants.check_game(game)
        board = _ggf_board(values)
        margin, _, suffix = result.partition(":")
        lead, reason = _number(margin), _ENDINGS.get(suffix.strip()[:1])
    stated = written if lead is None else f"{lead:+f}"
    ending = read_ending([stated], values.get("TE", ""), black, white)
    ending = ending._replace(reason=ending.reason or reason, annulled="NU" in values)
    plies, resigner = _plies(tree, board[0], is_sgf)
    if resigner:
        if ending.outcome in (resigner, "draw") or ending.reason not in (None, "resignation"):
            stated = quoted(f"{written} {values.get('TE', '')}".strip())
            raise GameError(f"{COLOURS[resigner]} resigns, but the result is {stated}.")
        ending = ending._replace(reason="resignation", outcome=other(resigner), unread="")
    _check_no_move_is_lost(tree, plies)
    details = {key: values.get(name, "") for key, name in _DETAILS.items()}
    details["format"] = "sgf" if is_sgf else "ggf"
    if komi := _number(values.get("KM", "")) or 0:
        details["komi"] = f"{komi:g}"
    if lead is not None and ending.reason in (None, "completed"):
        details["score"] = f"{(board[0] ** 2 + lead + komi) / 2:g}"
    return assembly.assemble(black, white, plies, board, ending, details)


def _number(text: str) -> float | None:
    return float(text) if _MARGIN.fullmatch(text.strip(" ")) else None


def _check_is_not_go(tree: _Tree, values: Mapping[str, str]) -> None:
    """Refuse a game without `GM`, which in SGF means Go, unless it looks like Othello."""
    moves = [value.strip().lower() for key, value in tree.properties if key in ("B", "W")]
    if size := values.get("SZ", "").strip():
        fits = size.endswith(tuple("02468"))
    else:
        points = (move for move in moves if _LETTERS.fullmatch(move))
        fits = all(max(point) <= "h" or point in (*_PASSES, "tt") for point in points)
    if not moves or not fits:
        raise GameError("GM is missing, and the game seems to be Go; Othello in SGF is GM[2].")


def _plies(tree: _Tree, size: int, is_sgf: bool) -> tuple[list[WrittenPly], Mark | None]:
    """The moves, and the side that wrote `resign` in place of its last one."""
    plies: list[WrittenPly] = []
    resigner: Mark | None = None
    placed = 0
    for key, value in tree.properties:
        if key in _SET_UP and plies:
            raise GameError(f"{key} changes the board after move {placed}.")
        if key not in ("B", "W"):
            continue
        text, mark = value.partition("/")[0].strip().lower(), MARKS[key.lower()]
        if resigner:
            raise GameError(f"{quoted(value)} is played after {COLOURS[resigner]} resigns.")
        if text in _RESIGNS:
            resigner = mark
        elif text in _PASSES or (text == "tt" and size < 20):
            # On a large board `pa` is also SGF's name for p1, and `ps` for p19.
            square = _square(text, "", True) if is_sgf and text in ("pa", "ps") else None
            if square and max(square) < size:
                plies.append(WrittenPly(square, mark, or_pass=True))
            else:
                plies.append(WrittenPly(None, mark))
        else:
            placed += 1
            plies.append(WrittenPly(_square(text, f"move {placed}", is_sgf), mark))
    return plies, resigner


def _check_no_move_is_lost(tree: _Tree, plies: list[WrittenPly]) -> None:
    """Refuse squares outside brackets, and a game whose only moves are where none are read."""
    outline = to_half_width("".join(tree.outline))
    if stray := _STRAY_SQUARE.search(outline):
        shown = quoted(outline[stray.start() :].strip())
        raise GameError(f"{shown} looks like moves, but a move is written as B[f5] or W[d6].")
    if plies:
        return
    if len(_MOVE_KEY.findall(outline)) > sum(key in ("B", "W") for key, _ in tree.properties):
        raise GameError("the game has no moves on its main line, only in side lines.")
    assembly.check_no_moves_in(value for key, value in tree.properties if key not in _NOT_MOVES)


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
        variants.check_game("anti-Othello")
    board = _GGF_BOARD.match(values.get("BO") or kind.lstrip("sbw")[:2].rstrip("abkrsw"))
    size, position = board.groups() if board else ("", "")
    if size == "88":
        variants.check_game("octagon Othello")
    return assembly.read_board(size, position if "BO" in values else "")


def _sgf_board(tree: _Tree, values: Mapping[str, str]) -> tuple[int, Start | None]:
    size = assembly.read_size(values.get("SZ", ""))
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
    first: Mark = MARKS.get(values.get("PL", opener).strip().lower(), "B")
    return size, assembly.set_up(["".join(row) for row in rows], first)


def _trees(lines: Iterable[Line]) -> Iterator[_Tree]:
    """Each game, and a faulty one for each stretch of text outside them that may be a game."""
    last: _Tree | None = None  # Held until it is clear that none of its moves follow.
    reported = False
    try:
        for piece in _pieces(lines):
            if isinstance(piece, _Tree):
                yield from filter(None, [last])
                last, reported = piece, False
            elif last and not reported and _MORE_MOVES.match(piece.text):
                fault = f"moves follow the game's closing parenthesis, on line {piece.number}."
                last.fault, reported = fault, True
            elif not reported and _may_be_lost_game(piece.text):
                yield from filter(None, [last])
                fault = f"{quoted(piece.text)} may be a game, but is outside any (;...)."
                last, reported = _Tree(piece.number, fault=fault), True
    except RecordError:
        yield from filter(None, [last])
        raise
    yield from filter(None, [last])


def _pieces(lines: Iterable[Line]) -> Iterator[_Tree | Line]:
    """The games, and the text outside them."""
    scanner: _Scanner | None = None
    skipped = 0
    for number, text in lines:
        if scanner and _NEW_GAME.match(text):
            yield _Tree(scanner.tree.line, fault=_CUT_SHORT)
            scanner = None
        at = 0
        while at < len(text):
            if scanner is None:
                opening = _OPENING.search(text, at)
                if outside := text[at : opening.start() if opening else None].strip():
                    check_skipped_lines(skipped := skipped + 1, number)
                    yield Line(number, outside)
                if not opening:
                    break
                scanner, at, skipped = _Scanner(_Tree(number)), opening.end(), 0
            at = scanner.feed(text, at)
            if not scanner.depth:
                yield scanner.tree
                scanner = None
    if scanner:
        yield _Tree(scanner.tree.line, fault=_CUT_SHORT)


def _may_be_lost_game(text: str) -> bool:
    if len(text) < 2:  # Nothing, or GGF's count of the games on the line.
        return False
    return bool(_GAME_KEY.search(to_half_width(text))) or may_be_game(text)


class _Scanner:
    """Reads one game a line at a time, since a value may run over several."""

    def __init__(self, tree: _Tree) -> None:
        self.tree, self.depth = tree, 1
        self._key, self._length, self._on_main_line = "", 0, True
        self._value: list[str] | None = None
        self._after_side_line = False

    def feed(self, text: str, at: int) -> int:
        """Scan from `at` to the end of the game or of the line, and return where that is."""
        while self.depth and at < len(text):
            end = self._in_value(text, at) if self._value is not None else self._between(text, at)
            self._length += end - at
            if self._length > MAX_GAME_LENGTH:
                self.tree.fault = GAME_TOO_LONG
            at = end
        return at

    def _between(self, text: str, at: int) -> int:
        token = _TOKEN.search(text, at)
        if not self.tree.fault:
            self.tree.outline.append(text[at : token.end() if token else None])
        if not token:
            return len(text)
        if token[0] == "[":
            self._value = []
            if self._after_side_line:
                self.tree.fault = "the game goes on after parentheses, which only a side line has."
        elif token[0] == "(":
            self.depth, self._after_side_line = self.depth + 1, False
        elif token[0] == ")":
            self.depth, self._on_main_line, self._after_side_line = self.depth - 1, False, True
        else:
            key = token[0].upper()
            self._key = _LONG_KEYS.get(key, key)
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
            value = "".join(self._value)
            if _NEXT_KEY.search(value):
                self.tree.fault = f"the bracket of {quoted(f'{self._key}[{value}')} is not closed."
            if "\\" in value:
                value = _ESCAPE.sub(r"\1", value)
            if not value.isascii() and self._key not in _FREE_TEXT:
                value = to_half_width(value)
            self.tree.properties.append((self._key, value))
        self._value = None
        return piece.end() + 1
