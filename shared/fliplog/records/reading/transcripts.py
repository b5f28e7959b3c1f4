"""Plain transcripts: a game on a line, perhaps after its size or its set-up position."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from fliplog.records.reading.errors import GameError, Warn, try_game
from fliplog.records.reading.fields import assemble, read_board, read_result
from fliplog.records.reading.lines import Line
from fliplog.records.reading.moves import has_moves, read_plies
from fliplog.records.record import Parsed, Record

_PREFIX = re.compile(
    r"(?:(?P<size>[0-9]{1,3}x[0-9]{1,3})(?:\s++|$))?"
    r"(?P<position>[-.*bwxo/]{16,}+\s++[*bwxo](?:\s++|$))?",
    re.IGNORECASE,
)
_SCORE = re.compile(r"(?<=[\s,;])[0-9]{1,3}-[0-9]{1,3}$")
_NUMBERED = re.compile(r"([0-9]{1,3})[.):\s]")
_MOST_WRAPPED = 4000


def begins(text: str) -> bool:
    prefix = _PREFIX.match(text)
    moves = text[prefix.end() :] if prefix else text
    return not text.startswith("#") and (moves == "-" or has_moves(moves))


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    for count, (number, text) in enumerate(_unwrapped(lines), 1):
        yield try_game(f"game {count}, line {number}", partial(_record, text))


def _unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield a line for each game, joining the lines of one that is wrapped."""
    held: Line | None = None
    for number, raw in lines:
        text = raw.strip()
        if not text.strip(',;"`\t ') or text.startswith("#"):
            continue
        if held and _continues(held.text, text):
            held = Line(held.number, f"{held.text} {text}")
            continue
        if held:
            yield held
        held = Line(number, text)
        if not _NUMBERED.match(text):
            yield held
            held = None
    if held:
        yield held


def _continues(game: str, text: str) -> bool:
    """Whether the line's number is that of the game's next move, and not of the next game."""
    numbered = _NUMBERED.match(text)
    if not numbered or len(game) > _MOST_WRAPPED:
        return False
    try:
        played, following = read_plies(game), read_plies(_SCORE.sub("", text))
    except GameError:
        return False
    restarts = any(ply.square and ply in played for ply in following[:4])
    is_next = int(numbered[1]) - 1 in (len(played), len(played) / 2)
    return bool(following) and not restarts and is_next


def _record(text: str) -> Record:
    prefix, result = _PREFIX.match(text), _SCORE.search(text)
    assert prefix, "each part of the prefix is optional"
    board = read_board(prefix["size"] or "", prefix["position"] or "")
    moves = text[prefix.end() : result.start() if result else None]
    plies = read_plies(moves)
    if not plies and moves.strip() != "-":
        raise GameError("the line has no moves; a game without any is written as -.")
    details = {"format": "transcript", "score": read_result(result[0] if result else "")[1]}
    return assemble("?", "?", plies, board, (None, None), details)
