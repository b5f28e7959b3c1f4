"""Othello PGN: tags in brackets, then the moves, with comments and side lines left out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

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
from fliplog.records.reading.moves import has_moves, read_plies
from fliplog.records.record import Parsed, Record

_TAG_START = re.compile(r'\[\s*+\w++\s*+["\u201c]')
_TAG = re.compile(r'\[\s*+(\w++)\s*+"((?:[^"\\]|\\.)*+)"\s*+\]\s*+')
_LOOSE_TAG = re.compile(r'\[\s*+(\w++)\s*+["\u201c](.*)["\u201d]\s*+\]')
_ESCAPE = re.compile(r'\\(["\\])')
_PIECE = re.compile(r"\{[^}]*+\}?|;[^\n{]*+|\$[0-9]*+|[()]|[^{;$()]++")
_RESULT = re.compile(r"(?:(?<![\w/-])(?:[0-9]{1,3}-[0-9]{1,3}|1/2-1/2)|\*)$")
_ONCE_A_GAME = ("event", "black", "white")
_DETAILS = {"event": "event", "site": "site", "round": "round", "date": "date", "gameId": "gameid"}


@dataclass
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    length: int = 0
    fault: str | None = None

    def record(self) -> Record:
        if self.fault:
            raise GameError(self.fault)
        tags = self.tags
        fields.check_game(tags.get("variant", ""))
        moves = _main_line("\n".join(self.text))
        closing = _RESULT.search(moves)
        result = tags.get("result") or (closing[0] if closing else "")
        winner, score = fields.read_result(result)
        details = {key: tags.get(tag, "") for key, tag in _DETAILS.items()}
        return fields.assemble(
            tags.get("black", ""),
            tags.get("white", ""),
            read_plies(moves[: closing.start()] if closing else moves),
            fields.read_board(tags.get("size", ""), tags.get("fen", "")),
            (fields.read_reason(tags.get("termination", "")), winner),
            {"format": "pgn", **details, "score": score},
        )


def begins(text: str) -> bool:
    return bool(_TAG_START.match(text))


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    for count, game in enumerate(_split(lines), 1):
        yield try_game(f"game {count}, line {game.line}", game.record)


def _split(lines: Iterable[Line]) -> Iterator[_Game]:
    """Split lines into games. One ends with its result, or where the next one's tags begin."""
    game, in_moves, in_comment = None, False, False
    for number, raw in lines:
        text = raw.strip()
        if not text or text[0] in "%#":
            continue
        tags, moves = _tags(text)
        if game and tags and (in_moves or any(k in tags and k in game.tags for k in _ONCE_A_GAME)):
            yield game
            game = None
        if game is None:
            if not tags and not begins(text) and not has_moves(text):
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


def _tags(text: str) -> tuple[dict[str, str], str]:
    """The tags that a line begins with, and the rest of it."""
    tags, at = {}, 0
    while found := _TAG.match(text, at) or _LOOSE_TAG.fullmatch(text, at):
        tags[found[1].lower()] = _ESCAPE.sub(r"\1", found[2])
        at = found.end()
    return tags, text[at:]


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
