"""Plain transcripts: a game on a line, perhaps after its size or its set-up position."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from fliplog.records.reading.errors import (
    GameError,
    Warn,
    check_skipped_lines,
    game_or_problem,
    quoted,
)
from fliplog.records.reading.fields.assembly import assemble, read_board
from fliplog.records.reading.fields.endings import black_score, read_ending, read_score
from fliplog.records.reading.fields.moves import WrittenPly, may_be_game, read_plies
from fliplog.records.reading.fields.wrapped_moves import reject_wrapped_games
from fliplog.records.reading.formats.transcripts.details import (
    FIELDS,
    Detail,
    Gap,
    TranscriptGame,
    attach_details,
    read_details,
)
from fliplog.records.reading.lines import Line, to_half_width
from fliplog.records.record import Parsed, Record

_PREFIX = re.compile(
    r"(?:(?P<size>[0-9]{1,3}[x\u00d7][0-9]{1,3})(?:\s++|$))?"
    r"(?:(?P<position>[-.*bwxo/]{16,}+\s++[*bwxo])(?:\s*+;\s*+|\s++|$))?",
    re.IGNORECASE,
)
_SCORE = re.compile(r"(?<=[\s,;])[0-9]{1,3}-[0-9]{1,3}$")
_LOGISTELLO_TAIL = re.compile(r":\s*+([-+][0-9]{1,3})(?:\s++[0-9]{1,3})?$")
_OBF_ANSWER = re.compile(
    r"(?:[a-z][0-9]{1,2}|pa|ps|pass)\s*+:\s*+(?:[-+][0-9]|[0-9]++\s*+(?:;|$))", re.IGNORECASE
)
_NUMBERED = re.compile(r"([0-9]{1,3})[.):\s]")
_RULE = re.compile(r"[-=_*~\u2014\u2500\u2550][-=_*~\u2014\u2500\u2550 ]{2,}+")
_PLAIN_GAME = re.compile(r"(?:[a-z][1-9])++", re.ASCII | re.IGNORECASE)
_MOVES_KEYS = {"moves", "movelist", "gamemoves", "transcript", "kifu", "coups", "棋譜"}
_GAME_KEYS = {"game", "record", "gamerecord", "sequence"}
_NOT_DETAILS = ("black", "white", "result", "winner", "reason", "pairing")
_ANNULLED = re.compile(r" # annulled$")
_MAX_WRAPPED_LENGTH = 4000


def begins(text: str) -> bool:
    """Whether the line reads as a game, with no fault of syntax."""
    try:
        prefix, plies, _ = _split(text)
    except GameError:
        return False
    return not plies or bool(prefix["position"]) or any(ply.square for ply in plies)


def is_detail(text: str) -> bool:
    """Whether the line gives a game's player, event or the like, as `Black: Ann` does."""
    details = [] if text.startswith("#") else read_details(Line(0, text))
    return any(detail.key in FIELDS or _holds_moves(detail) for detail in details)


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    found = attach_details(_without_headings(joined_lines(lines), warn), warn)
    return reject_wrapped_games(
        (
            game_or_problem(f"game {count}, line {game.line.number}", partial(_record, game)),
            game.line.text,
        )
        for count, game in enumerate(found, 1)
    )


def _record(game: TranscriptGame) -> Record:
    if names := game.uncertain_names:
        raise GameError(
            f"{quoted(names.value)}, on line {names.number}, may name its players. Write"
            " `Black: Ann` and `White: Bo` next to the moves, with a blank line between games;"
            " or put # before that line."
        )
    return read_game(game.line.text, {name: each.value for name, each in game.details.items()})


def read_game(text: str, details: Mapping[str, str]) -> Record:
    """Read one game's line, given the values of the details around it, by field."""
    prefix, plies, tail = _split(text)
    board = read_board(prefix["size"] or "", prefix["position"] or "")
    kept = {"format": "transcript", **details}
    black, white, result, winner, why, _ = (kept.pop(name, "") for name in _NOT_DETAILS)
    if margin := _LOGISTELLO_TAIL.match(tail):
        kept["score"], tail = str((board[0] ** 2 + int(margin[1])) // 2), margin[1]
    else:
        kept["score"] = black_score(tail or result)
    # A score that counts the discs on the board says how the game stands, and not who won it.
    discs = 4 + sum(ply.square is not None for ply in plies)
    stated = [each for each in (tail, result, winner) if sum(read_score(each) or ()) != discs]
    ending = read_ending(stated, why, black, white)
    annulled = bool(_ANNULLED.search(text))
    return assemble(black, white, plies, board, ending._replace(annulled=annulled), kept)


def joined_lines(lines: Iterable[Line]) -> Iterator[Line | Detail | Gap]:
    """Sort lines into details, gaps and the rest, joining the lines of a game that is wrapped."""
    held: Line | None = None
    gap_below = False
    for item in _classified(lines):
        if held and isinstance(item, Gap):
            gap_below = True
            continue
        if held and isinstance(item, Line) and _continues(held.text, item.text):
            held, gap_below = Line(held.number, f"{held.text} {item.text}"), False
            continue
        if held:
            yield held
            if gap_below:
                yield Gap()
        held, gap_below = None, False
        if isinstance(item, Line) and _NUMBERED.match(item.text):
            held = item
        else:
            yield item
    if held:
        yield held


def _classified(lines: Iterable[Line]) -> Iterator[Line | Detail | Gap]:
    for number, raw in lines:
        text = raw.strip()
        if _PLAIN_GAME.fullmatch(text):
            yield Line(number, text)
        elif not text.strip(',;"`\t ') or _RULE.fullmatch(to_half_width(text)):
            yield Gap()
        elif text.startswith("#"):
            continue
        elif (details := read_details(Line(number, text))) and not _is_moves_with_colon(text):
            for detail in details:
                yield Line(number, to_half_width(detail.value)) if _holds_moves(detail) else detail
        else:
            yield Line(number, to_half_width(text))


def _is_moves_with_colon(text: str) -> bool:
    """Whether what looks like a key is itself moves or a position, as in `f5d6c3: +4 10`."""
    key = to_half_width(text).partition(":")[0]
    return begins(key) or _has_prefix(key) or (len(key.split()) == 1 and may_be_game(key))


def _holds_moves(detail: Detail) -> bool:
    if detail.key in _MOVES_KEYS:
        is_count = detail.value.isdigit() and len(detail.value) <= 3
        return bool(detail.value) and not is_count
    return detail.key in _GAME_KEYS and may_be_game(detail.value)


def _without_headings(
    items: Iterable[Line | Detail | Gap], warn: Warn
) -> Iterator[Line | Detail | Gap]:
    """Make gaps of the lines that cannot be games, and warn of what is left unread."""
    first_heading: Line | None = None
    headings = skipped = 0
    for item in items:
        is_heading = isinstance(item, Line) and _is_heading(item.text)
        if not isinstance(item, Gap):
            skipped = skipped + 1 if is_heading or isinstance(item, Detail) else 0
            check_skipped_lines(skipped, item.number)
        if isinstance(item, Line) and is_heading:
            first_heading, headings = first_heading or item, headings + 1
            yield Gap(is_heading=True)
        elif isinstance(item, Detail) and (reason := _reason_to_skip(item)):
            warn(f"line {item.number}", f"{quoted(item.value)} {reason}, and is not read.")
        else:
            yield item
    if first_heading:
        others = f" Nor are {headings - 1:,} more such lines." if headings > 1 else ""
        warn(
            f"line {first_heading.number}",
            f"{quoted(first_heading.text)} is not a game, and is not read.{others}",
        )


def _is_heading(text: str) -> bool:
    return not (
        _PLAIN_GAME.fullmatch(text) or _has_prefix(text) or may_be_game(text) or begins(text)
    )


def _reason_to_skip(detail: Detail) -> str | None:
    """Why a detail must be skipped with a warning; None if it needs none."""
    name = FIELDS.get(detail.key)
    if name in ("black", "white") and detail.value.isdecimal() and len(detail.value) <= 2:
        return "looks like a count of discs and not a name"
    if name is None and may_be_game(detail.value):
        return "may be a game, but is not under the key `Moves`"
    return None


def _continues(game: str, text: str) -> bool:
    """Whether the line's number is that of the game's next move, and not of the next game."""
    numbered = _NUMBERED.match(text)
    if not numbered or len(game) > _MAX_WRAPPED_LENGTH:
        return False
    try:
        played, following = read_plies(game), read_plies(_SCORE.sub("", text))
    except GameError:
        return False
    restarts = any(ply.square and ply in played for ply in following[:4])
    is_next = int(numbered[1]) - 1 in (len(played), len(played) / 2)
    return bool(following) and not restarts and is_next


def _split(line: str) -> tuple[re.Match[str], list[WrittenPly], str]:
    """A game's size and position, its moves, and the score that follows them."""
    text = _ANNULLED.sub("", to_half_width(line))
    prefix = _PREFIX.match(text)
    assert prefix, "each part of the prefix is optional"
    rest = text[prefix.end() :]
    if prefix["position"] and (not rest or _OBF_ANSWER.match(rest)):
        raise GameError(
            "the line is a position with no moves, which `fliplog solve` reads;"
            " a game without any is written as -."
        )
    tail = _SCORE.search(rest[-8:]) or (_LOGISTELLO_TAIL.search(rest) if ":" in rest else None)
    score = tail[0] if tail else ""
    moves = rest.removesuffix(score)
    plies = read_plies(moves)
    if not plies and moves.strip() != "-":
        raise GameError("the line has no moves; a game without any is written as -.")
    return prefix, plies, score


def _has_prefix(text: str) -> bool:
    """Whether the line begins with a position, or with a size and no title after it."""
    prefix = _PREFIX.match(text)
    assert prefix, "each part of the prefix is optional"
    return bool(prefix["position"] or (prefix["size"] and not text[prefix.end() :].strip("- ")))
