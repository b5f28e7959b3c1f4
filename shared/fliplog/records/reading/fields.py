"""The fields that all text formats have besides the moves: names, board, ending and date."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from math import isqrt

from fliplog.domain.events import Reason, Start
from fliplog.domain.match.create import LONGEST_NAME
from fliplog.records.reading import variants
from fliplog.records.reading.dates import iso_date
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
_DENIED = r"(?<!\bno )(?<!\bnot )(?<!\bwithout )"
_REASONS: dict[Reason, re.Pattern[str]] = {
    "resignation": re.compile(rf"{_DENIED}\b(?:black|white)?resign"),
    "timeout": re.compile(
        r"(?<!\bin )(?<!\bfull )\b(?:on|over|outof)?time(?:d? ?outs?|up|forfeit|loss|limit|over)?\b"
    ),
    "agreement": re.compile(rf"{_DENIED}\b(?:mutual|draw)?agree(?:d|s|ment)?\b"),
    "completed": re.compile(rf"{_DENIED}\bcompleted\b"),
    "forfeit": re.compile(rf"{_DENIED}\bforfeit"),
    "aborted": re.compile(rf"{_DENIED}\baborted\b"),
    "unfinished": re.compile(r"\bunfinished\b"),
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_DASHES = str.maketrans("\u2010\u2013\u2212\u30fc\u2044", "----/")
_UNDECODED = re.compile("[\ud800-\udfff]")
_SQUARE = r"[a-z][1-9][0-9]?+"
_MOVES = re.compile(
    rf"^\W*+{_SQUARE}\W*+$|(?<![a-z]){_SQUARE}[^a-z]{{0,12}}{_SQUARE}", re.IGNORECASE
)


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
    for text in (black, white, *details.values()):
        if not text.isascii() and _UNDECODED.search(text):
            shown = quoted(_UNDECODED.sub("?", text))
            raise GameError(f"{shown} has bytes that do not fit the encoding; try --encoding.")
    return Record(
        black or "?",
        white or "?",
        placements(plies, size, start),
        size,
        start,
        reason or "unfinished",
        None if reason in (None, "unfinished", "aborted") else winner,
        _known(details),
    )


def _known(details: Mapping[str, str]) -> dict[str, str]:
    written = details.get("date", "")
    read = {**details, "date": iso_date(written)}
    if not read["date"] and re.search("[1-9]", narrow(written)):
        read["dateAsWritten"] = written
    if variants.is_plain_othello(read.get("variant", "")):
        read.pop("variant", None)
    return {
        key: text[:LONGEST_DETAIL].replace("\0", "")
        for key, text in read.items()
        if text.strip() not in ("", "?", "-")
    }


def narrow(text: str) -> str:
    """The text with full-width letters, digits and dashes as ASCII. Not for names."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_DASHES)


def check_game(name: str) -> None:
    """Refuse a game or variant that Fliplog does not play."""
    variants.check_game(name)


def check_no_moves_in(unread: Iterable[str]) -> None:
    """Refuse a game that seems to have no moves, if a text that was left unread holds some."""
    for text in map(narrow, unread):
        if found := _MOVES.search(text):
            raise GameError(
                f"the game has no moves, but {quoted(text[found.start() :].strip())} looks like"
                " some, in a comment or another place where moves are not read."
            )


def read_size(text: str) -> int:
    found = _SIZE.fullmatch(narrow(text).strip().lower() or "8")
    if not found or int(found[1]) not in SIZES:
        raise GameError(f"the size is {quoted(text)}; Fliplog plays even sizes from 4 to 26.")
    return int(found[1])


def read_board(size: str, position: str) -> tuple[int, Start | None]:
    """Read a size and a position (its cells, then the first mover). Either may be empty."""
    letters = "".join(narrow(position).upper().replace("/", "").split())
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
    if not text:
        return None
    words = _WORD_BREAK.sub(" ", narrow(text)).lower()
    return next((reason for reason, said in _REASONS.items() if said.search(words)), None)


def read_result(text: str) -> tuple[Mark | None, str]:
    """Read the winner and Black's score from `34-30`. `1-0` is a win for Black with no score."""
    found = _RESULT.fullmatch(narrow(text).strip())
    if not found:
        return None, ""
    black, white = map(int, found.groups())
    return leader(black - white), str(black) if black + white > 2 else ""


def leader(margin: float) -> Mark | None:
    return "B" if margin > 0 else "W" if margin < 0 else None
