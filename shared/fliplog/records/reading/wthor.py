"""WTHOR, the French federation's archive: binary games, with the names in two other files."""

import struct
from collections.abc import Iterator, Sequence
from functools import partial
from io import BufferedReader
from pathlib import Path

from fliplog.records.reading.errors import GameError, RecordError, try_game
from fliplog.records.record import Parsed, Record
from fliplog.rules import Square

_HEADER = struct.Struct("<4xIHHBB2x")
_GAME = struct.Struct("<HHHBx60s")
_PLAYER_BYTES, _TOURNAMENT_BYTES = 20, 26
_MOST_NAMES = 1 << 16
_SQUARES = {10 * row + col + 11: Square(row, col) for row in range(8) for col in range(8)}


def begins(head: bytes) -> bool:
    """Whether the file is WTHOR: its date's century is a control character, unlike any text."""
    return len(head) >= _HEADER.size and head[0] in (19, 20) and head[1] < 100 and head[2] <= 31


def games(file: BufferedReader, folder: Path) -> Iterator[Parsed]:
    promised, names, year, size, kind = _HEADER.unpack(file.read(_HEADER.size))
    if names and not promised:
        return
    if size not in (0, 8):
        raise RecordError(f"is WTHOR for boards of size {size}; only 8x8 WTHOR files can be read.")
    if kind == 1:
        raise RecordError("holds WTHOR solitaires, which are puzzles and not games.")
    players = _names(folder, "wthor.jou", _PLAYER_BYTES)
    tournaments = _names(folder, "wthor.trn", _TOURNAMENT_BYTES)
    count = 0
    while len(packed := file.read(_GAME.size)) == _GAME.size:
        count += 1
        yield try_game(f"game {count}", partial(_record, packed, year, players, tournaments))
    if count < promised:
        problem = f"the file is cut short: it has {count} of the {promised} games in its header."
        yield Parsed(f"game {count + 1}", problem=problem)


def _record(packed: bytes, year: int, players: Sequence[str], events: Sequence[str]) -> Record:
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
    if tournament := _name(events, event):
        details["event"] = tournament
    return Record(
        _name(players, black) or "?", _name(players, white) or "?", moves, details=details
    )


def _name(names: Sequence[str], number: int) -> str:
    return names[number] if number < len(names) and names[number] != "???" else ""


def _names(folder: Path, file_name: str, width: int) -> list[str]:
    for path in sorted(folder.iterdir()):
        if path.name.lower() == file_name and path.is_file():
            with path.open("rb") as file:
                file.seek(_HEADER.size)
                table = file.read(width * _MOST_NAMES).decode("latin-1")
            cells = (table[at : at + width] for at in range(0, len(table), width))
            return [cell.partition("\0")[0].strip() for cell in cells]
    return []
