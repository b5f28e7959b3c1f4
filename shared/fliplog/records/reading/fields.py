"""The fields that all text formats have besides the moves: names, board, ending and date."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from math import isqrt
from typing import get_args

from fliplog.domain.events import Reason, Start
from fliplog.domain.match.create import LONGEST_NAME
from fliplog.records.reading.errors import GameError, quoted
from fliplog.records.reading.moves import Ply, placements
from fliplog.records.record import Record
from fliplog.rules import SIZES, Board, Mark
from fliplog.rules.notation import diagram

LONGEST_DETAIL = 1000
MARKS: dict[str, Mark] = {"b": "B", "black": "B", "w": "W", "white": "W"}

_CELLS = {**dict.fromkeys("BX*", "B"), **dict.fromkeys("WO", "W"), **dict.fromkeys(".-", ".")}
_SIZE = re.compile(r"([0-9]{1,3})(?:\s*[x\u00d7:]\s*\1)?")
_RESULT = re.compile(r"([0-9]{1,3})\s*[-:\u2013]\s*([0-9]{1,3})")
_REASONS: dict[str, Reason] = {
    "resign": "resignation",
    "time": "timeout",
    "agree": "agreement",
    **{reason: reason for reason in get_args(Reason)},
}
_OUR_GAME = ("", "?", "othello", "reversi", "standard", "normal", "from position")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./](\d\d?)(?:[-./](\d\d?))?)?(?![\d ])", re.ASCII)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?!\d)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-./](\d\d?)[-./](\d{4})", re.ASCII)
_EPOCH = re.compile(r"\d{9,10}", re.ASCII)
_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?", re.ASCII)
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_YEAR = re.compile(r"\b\d{4}\b", re.ASCII)
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])", re.ASCII)


def assemble(
    black: str,
    white: str,
    plies: Sequence[Ply],
    board: tuple[int, Start | None],
    ending: tuple[Reason | None, Mark | None],
    details: Mapping[str, str],
) -> Record:
    """Build a record, dropping details that stand for "unknown". An unknown player is `?`."""
    (size, start), (reason, winner) = board, ending
    if max(len(black), len(white)) > LONGEST_NAME:
        raise GameError(f"a name is longer than {LONGEST_NAME} characters.")
    known = {
        key: text[:LONGEST_DETAIL].replace("\0", "")
        for key, text in {**details, "date": iso_date(details.get("date", ""))}.items()
        if text.strip() not in ("", "?", "-")
    }
    return Record(
        black or "?",
        white or "?",
        placements(plies, size, start),
        size,
        start,
        reason or "unfinished",
        None if reason in (None, "unfinished", "aborted") else winner,
        known,
    )


def check_game(name: str) -> None:
    if name.strip().lower() not in _OUR_GAME:
        raise GameError(f"{quoted(name)} is a game or variant that Fliplog does not play.")


def read_size(text: str) -> int:
    found = _SIZE.fullmatch(text.strip().lower() or "8")
    if not found or int(found[1]) not in SIZES:
        raise GameError(f"the size is {quoted(text)}; Fliplog plays even sizes from 4 to 26.")
    return int(found[1])


def read_board(size: str, position: str) -> tuple[int, Start | None]:
    """Read a size and a position (its cells, then the first mover). Either may be empty."""
    letters = "".join(position.upper().replace("/", "").split())
    if not letters:
        return read_size(size), None
    cells = "".join(_CELLS.get(letter, "?") for letter in letters)
    side = isqrt(len(cells) - 1)
    if "?" in cells or cells[-1] == "." or side * side != len(cells) - 1:
        raise GameError(
            f"the position {quoted(position)} is not a square board followed by the first mover."
        )
    if read_size(str(side)) != read_size(size.strip() or str(side)):
        raise GameError(f"the size is {quoted(size)}, but the position is {side}x{side}.")
    rows = [cells[at : at + side] for at in range(0, side * side, side)]
    return side, set_up(rows, MARKS[cells[-1].lower()])


def set_up(rows: list[str], to_move: Mark) -> Start | None:
    """Make the `Start` for a position, or None if it is the usual one."""
    usual = to_move == "B" and rows == diagram(Board.start(len(rows)))
    return None if usual else Start(tuple(rows), to_move)


def read_reason(text: str) -> Reason | None:
    """Read why a game ended, from our own words or a phrase such as `time forfeit`."""
    lowered = text.lower()
    return next((reason for word, reason in _REASONS.items() if word in lowered), None)


def read_result(text: str) -> tuple[Mark | None, str]:
    """Read the winner and Black's score from `34-30`. `1-0` is a win for Black with no score."""
    found = _RESULT.fullmatch(text.strip())
    if not found:
        return None, ""
    black, white = map(int, found.groups())
    return leader(black - white), str(black) if black + white > 2 else ""


def leader(margin: float) -> Mark | None:
    return "B" if margin > 0 else "W" if margin < 0 else None


def iso_date(written: str) -> str:
    """Convert what is certain of a date to ISO: `2024-02-13`, `2024` for `01/02/2024`, or ""."""
    text = written[:60].strip().lower()
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(text), UTC).date().isoformat()
    if found := _SERIAL.fullmatch(text):
        return (_SPREADSHEET_DAY_ZERO + timedelta(int(found[1]))).isoformat()
    if found := _YEAR_FIRST.match(text.replace(" ", "t")) or _COMPACT.match(text):
        return _partial_date(*(int(part or 0) for part in found.groups()))
    if found := _YEAR_LAST.match(text):
        first, second, year = map(int, found.groups())
        if "." in found[0] and second <= 12:  # Those who write dots put the day first.
            return _partial_date(year, second, first)
        low, high = sorted((first, second))
        return (
            _partial_date(year, low, high)
            if high > 12 or low == high
            else _partial_date(year, 0, 0)
        )
    if found := _YEAR.search(text):
        month = next((n for n, name in enumerate(_MONTHS, 1) if name in text), 0)
        day = _DAY.search(text)
        return _partial_date(int(found[0]), month, int(day[0]) if day else 0)
    return ""


def _partial_date(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        if not year:
            return ""
        return f"{year:04}-{month:02}" if 1 <= month <= 12 else f"{year:04}"
