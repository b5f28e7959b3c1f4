"""Assembling a record from the fields that all text formats have, and reading its board."""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import isqrt

from fliplog.domain.events import Start
from fliplog.domain.match.create import MAX_NAME_LENGTH
from fliplog.records.reading.errors import GameError, quoted
from fliplog.records.reading.fields import variants
from fliplog.records.reading.fields.dates import is_slashed, iso_date, says_more
from fliplog.records.reading.fields.endings import MARKS, Ending, reason_and_winner
from fliplog.records.reading.fields.moves import WrittenPly, placements, replay_moves
from fliplog.records.reading.lines import is_undecoded, to_half_width
from fliplog.records.record import ANNULLED, Record
from fliplog.rules import SIZES, Board, Mark, Square
from fliplog.rules.notation import diagram

MAX_DETAIL_LENGTH = 1000

_CELLS = {**dict.fromkeys("BX*", "B"), **dict.fromkeys("WO", "W"), **dict.fromkeys(".-", ".")}
_SIZE = re.compile(r"([0-9]{1,3})(?:\s*[x\u00d7:]\s*\1)?")
_SQUARE = r"[a-z][1-9][0-9]?+"
_MOVES = re.compile(
    rf"^\W*+{_SQUARE}\W*+$|(?<![a-z]){_SQUARE}[^a-z]{{0,12}}{_SQUARE}", re.IGNORECASE
)


def assemble(
    black: str,
    white: str,
    plies: Sequence[WrittenPly],
    board: tuple[int, Start | None],
    ending: Ending,
    details: Mapping[str, str],
) -> Record:
    """Build a record, dropping details that stand for "unknown". An unknown player is `?`."""
    size, start = board
    if max(len(black), len(white)) > MAX_NAME_LENGTH:
        raise GameError(f"a name is longer than {MAX_NAME_LENGTH} characters.")
    check_decoded(black, white, *details.values())
    moves = placements(plies, size, start)
    if ending.unread and _stop_early(moves, size, start):
        raise GameError(
            f"the moves stop early, and the result {quoted(ending.unread)} cannot be read;"
            " write 1-0 for Black's win, 0-1, 1/2-1/2, or * for none."
        )
    date = details.get("date", "")
    return Record(
        black or "?",
        white or "?",
        moves,
        size,
        start,
        *reason_and_winner(ending),
        _cleaned_details(details),
        ANNULLED if ending.annulled else None,
        date if is_slashed(date) else "",
    )


def _stop_early(moves: Sequence[Square], size: int, start: Start | None) -> bool:
    end = replay_moves(moves, size, start)
    return end.legal_moves == len(moves) and end.mover is not None


def check_decoded(*texts: str) -> None:
    """Refuse a game with a field that the file's encoding could not decode."""
    for text in texts:
        if is_undecoded(text):
            shown = quoted(text.encode(errors="replace").decode())
            raise GameError(
                f"{shown} cannot be decoded with certainty; try --encoding with the file's own,"
                " such as cp1252 (Western), cp1250 (Central European) or cp932 (Japanese)."
            )


def _cleaned_details(details: Mapping[str, str]) -> dict[str, str]:
    written = details.get("date", "")
    date = iso_date(written)
    read = {**details, "date": date}
    if says_more(written, date):
        read["dateAsWritten"] = written
    if variants.is_plain_othello(read.get("variant", "")):
        read.pop("variant", None)
    for key, text in read.items():
        if len(text) > MAX_DETAIL_LENGTH:
            raise GameError(f"the {key} is longer than {MAX_DETAIL_LENGTH:,} characters.")
    return {
        key: text.replace("\0", "")
        for key, text in read.items()
        if text.strip() not in ("", "?", "-")
    }


def check_no_moves_in(unread: Iterable[str]) -> None:
    """Refuse a game that seems to have no moves, if a text that was left unread holds some."""
    for text in map(to_half_width, unread):
        if found := _MOVES.search(text):
            raise GameError(
                f"the game has no moves, but {quoted(text[found.start() :].strip())} looks like"
                " some, in a comment or another place where moves are not read."
            )


def read_size(text: str) -> int:
    found = _SIZE.fullmatch(to_half_width(text).strip().lower() or "8")
    if not found or int(found[1]) not in SIZES:
        raise GameError(f"the size is {quoted(text)}; Fliplog plays even sizes from 4 to 26.")
    return int(found[1])


def read_board(size: str, position: str) -> tuple[int, Start | None]:
    """Read a size and a position (its cells, then the first mover). Either may be empty."""
    letters = "".join(to_half_width(position).upper().replace("/", "").split())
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
