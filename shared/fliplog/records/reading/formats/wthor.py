"""WTHOR, the French federation's archive: binary games, with the names in two other files."""

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from io import BufferedReader
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

from fliplog.domain.wording import plural
from fliplog.records.reading.errors import GameError, RecordError, Warn, game_or_problem
from fliplog.records.reading.fields.assembly import check_decoded
from fliplog.records.reading.fields.endings import Ending, leader, reason_and_winner
from fliplog.records.reading.files import InputFile, files_at, sources_in
from fliplog.records.record import Parsed, Record
from fliplog.rules import Square

_HEADER = struct.Struct("<4xIHHBB2x")
_GAME = struct.Struct("<HHHBx60s")
_EXTENSION = re.compile(r"(.*)(\.jou|\.trn|\.wtb)(?:\.gz|\.bz2|\.xz)?", re.IGNORECASE)
_MAX_NAMES = 1 << 16
_SQUARES = {10 * row + col + 11: Square(row, col) for row in range(8) for col in range(8)}


class _NameFile(NamedTuple):
    """A kind of name file: its extension, the bytes of each name, and what it names."""

    suffix: str
    width: int
    what: str


_PLAYERS, _TOURNAMENTS = _NameFile(".jou", 20, "players"), _NameFile(".trn", 26, "tournaments")


def begins(head: bytes) -> bool:
    """Whether the file is WTHOR: its date's century is a control character, unlike any text."""
    return len(head) >= _HEADER.size and head[0] in (19, 20) and head[1] < 100 and head[2] <= 31


def games(
    file: BufferedReader, source: InputFile, warn: Warn, encoding: str | None = None
) -> Iterator[Parsed]:
    promised, names, year, size, kind = _HEADER.unpack(file.read(_HEADER.size))
    if names and not promised:
        return
    if size not in (0, 8):
        raise RecordError(f"is WTHOR for boards of size {size}; only 8x8 WTHOR files can be read.")
    if kind == 1:
        raise RecordError("holds WTHOR solitaires, which are puzzles and not games.")
    players, tournaments = (
        _Names(kind, source, warn, encoding or "latin-1") for kind in (_PLAYERS, _TOURNAMENTS)
    )
    count = 0
    while len(packed := file.read(_GAME.size)) == _GAME.size:
        count += 1
        yield game_or_problem(f"game {count}", partial(_record, packed, year, players, tournaments))
    if count < promised:
        problem = (
            f"the file is cut short: "
            f"it has {count} of the {plural(promised, 'game')} in its header."
        )
        yield Parsed(f"game {count + 1}", problem=problem)
    elif not count:
        raise RecordError("is WTHOR without a game.")


def _record(packed: bytes, year: int, players: "_Names", events: "_Names") -> Record:
    event, black, white, score, codes = _GAME.unpack(packed)
    codes = codes.rstrip(b"\0")
    try:
        moves = tuple(map(_SQUARES.__getitem__, codes))
    except KeyError as error:
        code = error.args[0]
        raise GameError(f"move {codes.index(code) + 1} has the code {code}: no square.") from None
    details = {
        "format": "wthor",
        "date": str(year),
        "score": str(score),
        "blackNumber": str(black),
        "whiteNumber": str(white),
    }
    if tournament := events.name(event):
        details["event"] = tournament
    names = players.name(black) or "?", players.name(white) or "?"
    check_decoded(*names, tournament)
    # The score is the result of a game that stops early, as on time.
    stated = Ending(outcome=leader(score - 32) if len(moves) < 60 else None)
    reason, winner = reason_and_winner(stated)
    return Record(*names, moves, reason=reason, winner=winner, details=details)


class _Names:
    """The names in one of the two files that go with a file of games. It warns of any it lacks."""

    def __init__(self, kind: _NameFile, games: InputFile, warn: Warn, encoding: str) -> None:
        self._kind, self._warn, self._names = kind, warn, list[str]()
        self._warned = False
        with ExitStack() as stack:
            self._file = _name_file(games, list(_neighbours(games, stack)), kind.suffix)
            if self._file:
                self._names = _read_names(self._file, kind.width, encoding)

    def name(self, number: int) -> str:
        """The name with this number; empty if it is unknown."""
        if number < len(self._names):
            return self._names[number] if self._names[number] != "???" else ""
        if not self._warned:
            self._warned, (suffix, _, what) = True, self._kind
            cause = f"{self._file} has no number {number}"
            if not self._file:
                cause = f"no one {suffix.upper()} file, such as WTHOR{suffix.upper()}, goes with it"
            self._warn(None, f"{what} are left unnamed: {cause}.")
        return ""


def _read_names(source: InputFile, width: int, encoding: str) -> list[str]:
    try:
        with source.open() as file:
            table = file.read(_HEADER.size + width * _MAX_NAMES)
    except RecordError as error:
        raise RecordError(f"needs the names in {source}, which {error}") from None
    cells = (table[at : at + width] for at in range(_HEADER.size, len(table), width))
    return [cell.partition(b"\0")[0].decode(encoding, "surrogateescape").strip() for cell in cells]


def _neighbours(games: InputFile, stack: ExitStack) -> Iterator[InputFile]:
    """The files in its archive, then the others in its folder and in the zip archives there."""
    own = [games.path] if games.member else []
    others = [path for path in files_at(games.path.parent) if path not in own]
    for path in own + sorted(others, key=lambda path: path.suffix.lower() == ".zip"):
        if path in own or _EXTENSION.search(path.name) or path.suffix.lower() == ".zip":
            with suppress(RecordError):
                yield from stack.enter_context(sources_in(path))


def _name_file(games: InputFile, neighbours: Sequence[InputFile], suffix: str) -> InputFile | None:
    """The nearest name file that is named like the games; or `WTHOR`'s; or the only one.

    One that is named like other games is theirs, and would give these the wrong names.
    """
    named = [(each, found[1], found[2]) for each in neighbours if (found := _split_name(each))]
    files = [(each, stem) for each, stem, extension in named if extension == suffix]
    if packed_with := [(each, stem) for each, stem in files if each.path == games.path]:
        inner = [pair for pair in packed_with if _folder(pair[0]) == _folder(games)]
        files = inner or packed_with
    own_stem = _file_name(games)
    files.sort(key=lambda pair: -_common_prefix_length(pair[1], own_stem))
    if files and _common_prefix_length(files[0][1], own_stem):
        return files[0][0]
    if usual := [each for each, stem in files if stem == "wthor"]:
        return usual[0]
    others = [stem for _, stem, extension in named if extension == ".wtb"]
    free = [
        each
        for each, stem in files
        if not any(_common_prefix_length(stem, other) for other in others)
    ]
    return free[0] if len(free) == 1 else None


def _file_name(source: InputFile) -> str:
    return PurePath(source.member or source.path).name.lower()


def _split_name(source: InputFile) -> re.Match[str] | None:
    return _EXTENSION.fullmatch(_file_name(source))


def _folder(source: InputFile) -> PurePath:
    return PurePath(source.member or "").parent


def _common_prefix_length(one: str, another: str) -> int:
    """How many letters two names begin with in common, if that is enough to mean anything."""
    length = len(list(takewhile(bool, map(str.__eq__, one, another))))
    return length if length >= 3 else 0
