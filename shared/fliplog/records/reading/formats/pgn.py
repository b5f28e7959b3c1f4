"""Othello PGN: tags in brackets, then the moves, with comments and side lines left out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from fliplog.records.reading.errors import (
    GAME_TOO_LONG,
    MAX_GAME_LENGTH,
    GameError,
    Warn,
    check_skipped_lines,
    game_or_problem,
    quoted,
)
from fliplog.records.reading.fields import assembly, endings, variants
from fliplog.records.reading.fields.moves import WrittenPly, may_be_game, read_plies
from fliplog.records.reading.fields.wrapped_moves import reject_wrapped_games
from fliplog.records.reading.lines import Line, to_half_width
from fliplog.records.record import Parsed, Record

_TAG_START = re.compile(r'\[\s*+\w++\s*+["\u201c]')
_TAG = re.compile(r'\[\s*+(\w++)\s*+"((?:[^"\\]|\\.)*+)"\s*+\]\s*+')
_LOOSE_TAG = re.compile(r'\[\s*+(\w++)\s*+["\u201c](.*)["\u201d]\s*+\]')
_EMPTY_TAG = re.compile(r"\[\s*+\]\s*+")
_BAD_TAG = re.compile(r'\[\s*+(\w++)|(\w++)\s*+".*\]$')
_SQUARE = re.compile(r"(?<![a-z])[a-z][1-9]", re.IGNORECASE)
_ESCAPE = re.compile(r'\\(["\\])')
_PIECE = re.compile(r"\{[^}]*+\}?|;[^\n{]*+|\$[0-9]*+|[()]|[^{;$()]++")
_RESULT = re.compile(r"(?:(?<![\w/-])(?:[0-9]{1,3}-[0-9]{1,3}|1/2-1/2)|\*)$")
_COMMENTS = re.compile(r"(?:\{[^}]*+\}\s*+)++")
_MAX_REMARKS, _MAX_REMARK_LENGTH = 100, 1000
_BLACK = ("black", "blackplayer", "blackname", "playerblack", "blackplayername", "pb")
_WHITE = ("white", "whiteplayer", "whitename", "playerwhite", "whiteplayername", "pw")
_MOVES = ("moves", "transcript", "movelist", "movetext", "gamemoves")
_ONCE_A_GAME = ("event", *_BLACK, *_WHITE)
_DETAILS = {"event": "event", "site": "site", "round": "round", "date": "date", "gameId": "gameid"}
_NOT_MOVES = {*_BLACK, *_WHITE, *_DETAILS.values(), "fen", "variant"}
_RESULTS = ("result", "winner", "annulled")
_READ = {*_NOT_MOVES, *_RESULTS, *_MOVES, "size", "termination"}


@dataclass
class _PgnGame:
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
        black, white = self._first_of(_BLACK), self._first_of(_WHITE)
        results = [*(tags.get(name, "") for name in _RESULTS), closing[0] if closing else ""]
        ending = endings.read_ending(results, tags.get("termination", ""), black, white)
        score = next(filter(None, map(endings.black_score, results)), "")
        details = {key: tags.get(tag, "") for key, tag in _DETAILS.items()}
        plies = self._plies(moves[: closing.start()] if closing else moves)
        if not plies and not any(results):
            raise GameError("the game has tags but no moves; a game without any ends in *.")
        return assembly.assemble(
            black,
            white,
            plies,
            assembly.read_board(tags.get("size", ""), tags.get("fen", "")),
            ending._replace(annulled="annulled" in tags),
            {"format": "pgn", **details, "variant": variant, "score": score},
        )

    def add_tags(self, tags: Mapping[str, str], line: int) -> None:
        for name, value in tags.items():
            first = self.tags.setdefault(name, value)  # Edax writes a second, empty date.
            if name in _ONCE_A_GAME and first != value:
                self.fault = f"the tag {name} is given again on line {line}, before any move."

    def _first_of(self, names: Iterable[str]) -> str:
        values = (self.tags.get(name, "") for name in names)
        return next((value for value in values if value not in ("", "?")), "")

    def _plies(self, movetext: str) -> list[WrittenPly]:
        """The moves below the tags, or else those in a tag such as `Moves`."""
        plies = read_plies(movetext)
        if not plies and (tagged := to_half_width(self._first_of(_MOVES)).strip()) != "0":
            plies = read_plies(_RESULT.sub("", tagged))
        if not plies:
            unknown = (value for name, value in self.tags.items() if name not in _NOT_MOVES)
            assembly.check_no_moves_in([" ".join(self.text), *self.remarks, *unknown])
        return plies


def begins(text: str) -> bool:
    return bool(_TAG_START.match(text))


def is_bad_tag(text: str) -> bool:
    """Whether a line that is no tag is meant for one that we read, as `[Black Ann]` is."""
    found = _BAD_TAG.match(text.strip())
    return found is not None and (found[1] or found[2]).lower() in _READ


def games(lines: Iterable[Line], warn: Warn) -> Iterator[Parsed]:
    return reject_wrapped_games(
        (game_or_problem(f"game {count}, line {game.line}", game.record), " ".join(game.text))
        for count, game in enumerate(_split(lines, warn), 1)
    )


def _split(lines: Iterable[Line], warn: Warn) -> Iterator[_PgnGame]:
    """Split lines into games. One ends with its result, or where the next one's tags begin."""
    game, in_moves, in_comment, after_blank, skipped = None, False, False, False, 0
    for number, raw in lines:
        text = raw.strip()
        if not text:
            after_blank = True
            continue
        if text[0] in "%#":
            if game and not in_moves and len(game.remarks) < _MAX_REMARKS:
                game.remarks.append(text[:_MAX_REMARK_LENGTH])
            continue
        tags, moves = _tags(text)
        is_broken = not in_comment and (begins(moves) or is_bad_tag(moves))
        if game and (tags or is_broken) and (in_moves or _is_next(game, tags, after_blank)):
            yield game
            game = None
        after_blank = False
        if game is None:
            if not tags and not is_broken and not _starts_moves(text, number, warn):
                check_skipped_lines(skipped := skipped + 1, number)
                continue
            game, in_moves, in_comment, skipped = _PgnGame(number), False, False, 0
        game.length += len(raw)
        if game.length > MAX_GAME_LENGTH:
            game.fault, in_moves = GAME_TOO_LONG, in_moves or not tags
            continue
        game.add_tags(tags, number)
        if is_broken or (moves.startswith("[") and not (in_comment or may_be_game(moves))):
            fault = "is not closed" if begins(moves) else 'is not like [Name "value"]'
            game.fault = f"the tag {quoted(moves)} on line {number} {fault}."
            continue
        game.text.append(moves)
        outside = moves.partition("}")[2] if in_comment else moves
        in_moves = in_moves or _has_moves(outside)
        if "{" in moves or "}" in moves:
            in_comment = moves.rfind("{") > moves.rfind("}")
        if not in_comment and ";" not in moves and _RESULT.search(moves):
            yield game
            game = None
    if game:
        yield game


def _is_next(game: _PgnGame, tags: Mapping[str, str], after_blank: bool) -> bool:
    """Whether the tags begin another game, although this one has had no moves."""
    repeats = any(name in tags and name in game.tags for name in _ONCE_A_GAME)
    return repeats and (after_blank or not game.tags.keys().isdisjoint((*_RESULTS, *_MOVES)))


def _has_moves(text: str) -> bool:
    """Whether a line has a square or a result outside its comments."""
    bare = " ".join(piece for piece in _PIECE.findall(text) if piece[0] not in "{;$").strip()
    return bool(_SQUARE.search(bare) or _RESULT.search(bare))


def _starts_moves(text: str, number: int, warn: Warn) -> bool:
    """Whether a line between games begins one without tags. Warns of what else it may hold."""
    plain = to_half_width(text)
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
    while found := _EMPTY_TAG.match(text, at) or _TAG.match(text, at) or _loose_tag(text, at):
        if found.lastindex:
            tags[found[1].lower().replace("_", "")] = _ESCAPE.sub(r"\1", found[2])
        at = found.end()
    return tags, to_half_width(text[at:])


def _loose_tag(text: str, at: int) -> re.Match[str] | None:
    """A tag whose quotation marks are curly or not escaped, unless it runs into another tag."""
    found = _LOOSE_TAG.fullmatch(text, at)
    return found if found and not _TAG_START.search(found[2]) else None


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
