"""CSV: finding columns by their headings, and a file with a game in each row."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from fliplog.records.reading import fields
from fliplog.records.reading.errors import LONGEST_GAME, GameError, RecordError, Warn, try_game
from fliplog.records.reading.lines import Line
from fliplog.records.reading.moves import read_plies
from fliplog.records.record import Parsed, Record
from fliplog.rules import Mark

_HEADINGS = {
    "moves": ("moves", "gamemoves", "transcript", "movelist", "movesequence", "sequence"),
    "black": ("black", "blackplayer", "blackname", "playerblack"),
    "white": ("white", "whiteplayer", "whitename", "playerwhite"),
    "size": ("size", "boardsize"),
    "start": ("start",),
    "variant": ("variant",),
    "winner": ("winnermark", "winner"),
    "result": ("result",),
    "reason": ("reason", "termination"),
    "date": ("date", "year", "createdat"),
    "event": ("event", "tournament", "tournamentname"),
    "site": ("site",),
    "round": ("round",),
    "gameId": ("gameid", "eothellogameid", "id", "matchid"),
}
_DETAILS = ("date", "event", "site", "round", "gameId")
_WINNERS: dict[str, Mark] = {**fields.MARKS, "1": "B", "-1": "W"}
_LONGEST_HEADER = 10_000
_NUMBERS = ("size", "winner", "round", "gameId", "date")
_WHOLE = re.compile(r"(-?[0-9]+)(?:[.,]0+(?:[eE]\+0+)?|[eE]\+0+)")
_GUARD = re.compile(r"'(?=['\s\x00-\x1f=+@\uff1d\uff0b\uff0d\uff20-])")
DELIMITERS = ",;\t|"


def begins(text: str) -> bool:
    return _delimiter(text) is not None


def games(lines: Iterator[Line], warn: Warn) -> Iterator[Parsed]:
    first = next(lines).text
    delimiter = _delimiter(first.strip()) or ","
    header = _cells(first.rstrip("\r\n"), delimiter)
    keys = [heading_key(heading) for heading in header]
    columns = find_columns(header, _HEADINGS)
    # In our own export the spaces around a name belong to it.
    exact = "winnerMark" in header and f"{delimiter} " not in first
    rows = _rows(lines, delimiter, padded=not exact)
    kept = ((number, row) for number, row in rows if isinstance(row, str) or _is_game(row, keys))
    for count, (number, row) in enumerate(kept, 1):
        if isinstance(row, str):
            yield Parsed(f"game {count}, line {number}", problem=row)
        else:
            cells = row if exact else [cell.strip() for cell in row]
            yield try_game(f"game {count}, line {number}", partial(_record, cells, columns, keys))


def _delimiter(text: str) -> str | None:
    if len(text) > _LONGEST_HEADER:
        return None
    for delimiter in sorted(DELIMITERS, key=text.count, reverse=True):
        if "moves" in find_columns(_cells(text, delimiter), _HEADINGS):
            return delimiter
    return None


def _cells(text: str, delimiter: str) -> list[str]:
    return next(csv.reader([text[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True))


def _rows(
    lines: Iterator[Line], delimiter: str, padded: bool
) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row's first line number, with its cells or what is wrong with it."""
    began = ended = length = 0

    def texts() -> Iterator[str]:
        nonlocal began, ended, length
        for ended, text in lines:
            began, length = began or ended, length + len(text)
            if length > LONGEST_GAME and ended > began:
                raise RecordError(f"the quotation mark on line {began} is not closed.")
            yield text

    reader = csv.reader(texts(), delimiter=delimiter, skipinitialspace=padded)
    while True:
        began = length = 0
        try:
            row = next(reader, None)
        except csv.Error as error:
            yield began, f"the row is not CSV: {error}."
            continue
        if row is None:
            return
        yield began, row


def _is_game(row: Sequence[str], keys: Sequence[str]) -> bool:
    """Whether a row is a game, and not blank, a comment or a repeated header."""
    filled = [cell for cell in row if cell.strip()]
    if not filled or (len(filled) == 1 and filled[0].startswith(("#", "```"))):
        return False
    return any(heading_key(cell[:100]) != key for cell, key in zip(row, keys, strict=False))


def _record(row: list[str], columns: Mapping[str, int], keys: Sequence[str]) -> Record:
    last = columns["moves"]
    if not any(keys[last + 1 :]):  # Unquoted commas between the moves make more cells.
        row = [*row[:last], " ".join(row[last:])]
    elif any(row[len(keys) :]):
        raise GameError(f"the row has {len(row)} cells, but the header has {len(keys)}.")
    cells = dict.fromkeys(_HEADINGS, "")
    cells.update((name, _unguarded(row[at])) for name, at in columns.items() if at < len(row))
    for name in _NUMBERS:  # A spreadsheet or pandas may have saved 8 as 8.0.
        if whole := _WHOLE.fullmatch(cells[name]):
            cells[name] = whole[1]
    fields.check_game(cells["variant"])
    reason = fields.read_reason(cells["reason"])
    if not cells["moves"].strip() and not reason:
        raise GameError("the row has no moves; a game without any is written as -.")
    winner, score = fields.read_result(cells["result"])
    named: dict[str, Mark] = {cells["black"]: "B", cells["white"]: "W"}
    if stated := cells["winner"]:
        winner = _WINNERS.get(stated.strip().lower()) or named.get(stated)
    return fields.assemble(
        cells["black"],
        cells["white"],
        read_plies(cells["moves"]),
        fields.read_board(cells["size"], cells["start"]),
        (reason, winner),
        {"format": "csv", "score": score, **{key: cells[key] for key in _DETAILS}},
    )


def _unguarded(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running the cell as a formula."""
    return cell[1:] if _GUARD.match(cell) else cell


def heading_key(heading: str) -> str:
    """Reduce a heading to its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, heading.lower()))


def find_columns(row: Sequence[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Find each field's column. `headings` has the keys that may head each field, best first."""
    keys = [heading_key(cell) for cell in row]
    return {
        field: keys.index(key)
        for field, wanted in headings.items()
        for key in reversed(wanted)
        if key in keys
    }
