"""Othello PGN: tags in brackets, then the moves, with comments and side lines left out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from fliplog.records.reading import fields, variants
from fliplog.records.reading.errors import (
    GAME_TOO_LONG,
    LONGEST_GAME,
    GameError,
    Warn,
    quoted,
    try_game,
)
from fliplog.records.reading.lines import Line
from fliplog.records.reading.moves import Ply, may_be_game, read_plies
from fliplog.records.record import Parsed, Record

_TAG_START = re.compile(r'\[\s*+\w++\s*+["\u201c]')
_TAG = re.compile(r'\[\s*+(\w++)\s*+"((?:[^"\\]|\\.)*+)"\s*+\]\s*+')
_LOOSE_TAG = re.compile(r'\[\s*+(\w++)\s*+["\u201c](.*)["\u201d]\s*+\]')
_ESCAPE = re.compile(r'\\(["\\])')
_PIECE = re.compile(r"\{[^}]*+\}?|;[^\n{]*+|\$[0-9]*+|[()]|[^{;$()]++")
_RESULT = re.compile(r"(?:(?<![\w/-])(?:[0-9]{1,3}-[0-9]{1,3}|1/2-1/2)|\*)$")
_COMMENTS = re.compile(r"(?:\{[^}]*+\}\s*+)++")
_MOST_REMARKS, _LONGEST_REMARK = 100, 1000
_BLACK = ("black", "blackplayer", "blackname", "playerblack", "blackplayername", "pb")
_WHITE = ("white", "whiteplayer", "whitename", "playerwhite", "whiteplayername", "pw")
_MOVES = ("moves", "transcript", "movelist", "movetext", "gamemoves")
_ONCE_A_GAME = ("event", *_BLACK, *_WHITE)
_DETAILS = {"event": "event", "site": "site", "round": "round", "date": "date", "gameId": "gameid"}
_NOT_MOVES = {*_BLACK, *_WHITE, *_DETAILS.values(), "fen", "variant"}


@dataclass
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    length: int = 0
    fault: str | None = None

    def record(self) -> Record:
        if self.fault:
            raise GameError(self.fault)
        tags = self.tags
        variant = tags.get("variant", "")
        variants.check_game(variant)
        variants.check_rules(tags.get("rules", ""))
        moves = _main_line("\n".join(self.text))
        closing = _RESULT.search(moves)
        result = tags.get("result") or (closing[0] if closing else "")
        winner, score = fields.read_result(result)
        details = {key: tags.get(tag, "") for key, tag in _DETAILS.items()}
        return fields.assemble(
            self._first_of(_BLACK),
            self._first_of(_WHITE),
            self._plies(moves[: closing.start()] if closing else moves),
            fields.read_board(tags.get("size", ""), tags.get("fen", "")),
            (fields.read_reason(tags.get("termination", "")), winner),
            {"format": "pgn", **details, "variant": variant, "score": score},
        )

    def _first_of(self, names: Iterable[str]) -> str:
        values = (self.tags.get(name, "") for name in names)
        return next((value for value in values if value not in ("", "?")), "")

    def _plies(self, movetext: str) -> list[Ply]:
        """The moves below the tags, or else those in a tag such as `Moves`."""
        plies = read_plies(movetext)
        if not plies and (tagged := fields.narrow(self._first_of(_MOVES)).strip()) != "0":
            plies = read_plies(_RESULT.sub("", tagged))
        if not plies:
            unknown = (value for name, value in self.tags.items() if name not in _NOT_MOVES)
            fields.check_no_moves_in([" ".join(self.text), *self.remarks, *unknown])
        return plies


def begins(text: str) -> bool:
    return bool(_TAG_START.match(text))


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    for count, game in enumerate(_split(lines, warn), 1):
        yield try_game(f"game {count}, line {game.line}", game.record)


def _split(lines: Iterable[Line], warn: Warn) -> Iterator[_Game]:
    """Split lines into games. One ends with its result, or where the next one's tags begin."""
    game, in_moves, in_comment = None, False, False
    for number, raw in lines:
        text = raw.strip()
        if not text:
            continue
        if text[0] in "%#":
            if game and not in_moves and len(game.remarks) < _MOST_REMARKS:
                game.remarks.append(text[:_LONGEST_REMARK])
            continue
        tags, moves = _tags(text)
        if game and tags and (in_moves or any(k in tags and k in game.tags for k in _ONCE_A_GAME)):
            yield game
            game = None
        if game is None:
            if not tags and not begins(text) and not _starts_moves(text, number, warn):
                continue
            game, in_moves, in_comment = _Game(number), False, False
        game.length += len(raw)
        if begins(moves) and not in_comment:
            game.fault = f"the tag {quoted(moves)} on line {number} is not closed."
            continue
        in_moves = in_moves or bool(moves)
        if game.length > LONGEST_GAME:
            game.fault = GAME_TOO_LONG
            continue
        for name, value in tags.items():
            game.tags.setdefault(name, value)  # Edax writes a second, empty date.
        game.text.append(moves)
        if "{" in moves or "}" in moves:
            in_comment = moves.rfind("{") > moves.rfind("}")
        if not in_comment and ";" not in moves and _RESULT.search(moves):
            yield game
            game = None
    if game:
        yield game


def _starts_moves(text: str, number: int, warn: Warn) -> bool:
    """Whether a line between games begins one without tags. Warns of what else it may hold."""
    plain = fields.narrow(text)
    bare = _RESULT.sub("", " ".join(p for p in _PIECE.findall(plain) if p[0] not in "{$"))
    if may_be_game(plain) or may_be_game(bare):
        if not _COMMENTS.fullmatch(plain):
            return True
        warn(f"line {number}", f"the comment {quoted(text)} is outside any game, and is not read.")
    elif plain.startswith("["):
        warn(f"line {number}", f'{quoted(text)} is not a tag like [Name "value"], and is not read.')
    return False


def _tags(text: str) -> tuple[dict[str, str], str]:
    """The tags that a line begins with, and the rest of it."""
    tags, at = {}, 0
    while found := _TAG.match(text, at) or _LOOSE_TAG.fullmatch(text, at):
        tags[found[1].lower().replace("_", "")] = _ESCAPE.sub(r"\1", found[2])
        at = found.end()
    return tags, fields.narrow(text[at:])


def _main_line(text: str) -> str:
    kept: list[str] = []
    depth = 0
    for piece in _PIECE.findall(text):
        if piece[0] == "{" and piece[-1] != "}":
            raise GameError(f"the comment {quoted(piece)} is not closed.")
        if piece in "()":
            depth = max(0, depth + (1 if piece == "(" else -1))
        elif not depth and piece[0] == ";":
            kept.extend(takewhile(_only_moves, piece.split(";")))
        elif not depth and piece[0] not in "{$":
            kept.append(piece)
    if depth:
        raise GameError("a side line in parentheses is not closed.")
    return " ".join(kept).strip()


def _only_moves(text: str) -> bool:
    """Whether the text after a semicolon is more moves, and so not a comment."""
    try:
        read_plies(_RESULT.sub("", text))
    except GameError:
        return False
    return True
