"""Positions to solve: lines of OBF, pasted boards, and the positions in which transcripts end."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, cast

from fliplog.domain.wording import plural
from fliplog.records.positions import diagrams
from fliplog.records.reading.errors import GameError, quoted
from fliplog.records.reading.fields.moves import may_be_game, replay_moves
from fliplog.records.reading.formats import transcripts
from fliplog.records.reading.formats.transcripts.details import FIELDS, Detail
from fliplog.records.reading.lines import Line
from fliplog.rules import SIZES, Board, Mark
from fliplog.rules.notation import diagram
from fliplog.rules.squares import COLOURS

_COMMENT = re.compile("[#%]")
_ANSWERS = re.compile(r";|\s(?:[a-z][0-9]{1,2}|pa|ps|pass)\s*:", re.IGNORECASE)
_PLY = r"(?:[0-9]{1,3}\.\s*+)?(?:[a-z][0-9]{1,2}+|pass|pa|ps|--)"
# One square set off by a space is OBF's best move, and not a move that was played.
_EDAX_MOVES = re.compile(rf";(?!\s++{_PLY}[\s;]*+$)((?:[\s,]*+{_PLY})++)[\s;]*+", re.IGNORECASE)
_GGF_BOARD = re.compile(r"(?:BO)?\[\s*+[0-9]{1,2}\s([^\]]*+)\]?|BO\[([^\]]*+)\]", re.IGNORECASE)
_MOVER_APART = re.compile(r"\S\S\s++\S$")
_MATCH_TITLE = re.compile(r"Match \S+, created .*|Game [0-9]+ of tournament \S+")
_MATCH_PLAYERS = re.compile(r"Black: (.{1,300}) \([0-9]+\) +White: (.{1,300}) \([0-9]+\)")
_MATCH_TURN = re.compile(r"Turn [0-9]+: (.*) to move\.")
_MAX_DIAGRAM_LINES = 2 * max(SIZES) + 1


class Position(NamedTuple):
    """A position to solve. `place` is like `line 41`."""

    place: str
    board: Board
    mark: Mark


class Unreadable(NamedTuple):
    """A line that holds no position, and why."""

    place: str
    problem: str


def read_positions(lines: Iterable[Line]) -> Iterator[Position | Unreadable]:
    """Each position, as soon as its lines have come. Comments and OBF's answers are ignored.

    After a transcript it is the turn of whoever can move, and Black's if the game is over.
    """
    for is_text, run in groupby(_boards(lines), lambda item: isinstance(item, Line)):
        if not is_text:
            yield from cast(Iterator[Position | Unreadable], run)
            continue
        for item in transcripts.joined_lines(cast(Iterator[Line], run)):
            if isinstance(item, Line):
                yield _after_moves(f"line {item.number}", item.text)
            elif isinstance(item, Detail) and item.key not in FIELDS and _may_be_position(item):
                problem = f"{quoted(item.value)} may be a position; put it on a line of its own."
                yield Unreadable(f"line {item.number}", problem)


def _may_be_position(detail: Detail) -> bool:
    return may_be_game(detail.value) or bool(diagrams.read_row(detail.value[:16]))


def _boards(lines: Iterable[Line]) -> Iterator[Position | Unreadable | Line]:
    """Read the boards, and pass on the other lines."""
    reader = _BoardReader()
    for number, raw in lines:
        text = unicodedata.normalize("NFKC", _COMMENT.split(raw, 1)[0]).strip()
        yield from reader.read(Line(number, text))
    yield from reader.reject_pending_rows()
    yield from reader.flush_mover()


class _BoardReader:
    """Collects a board's rows and its mover, which may come in either order."""

    def __init__(self) -> None:
        self._rows: list[diagrams.DiagramRow] = []
        self._place = ""
        self._mover: Line | None = None
        self._players: tuple[str, ...] = ()

    def read(self, line: Line) -> Iterator[Position | Unreadable | Line]:
        number, text = line
        if players := _MATCH_PLAYERS.fullmatch(text):
            yield from self.reject_pending_rows()
            self._players = players.groups()
            return
        if not text and not diagrams.without_rules(self._rows):
            self._rows = []
        if not text or diagrams.is_frame(text) or _MATCH_TITLE.fullmatch(text):
            return
        written = _ANSWERS.split(text, 1)[0].strip()
        after = text[len(written) :].strip()
        if ggf := _GGF_BOARD.fullmatch(written):
            written = (ggf[1] or ggf[2] or "").strip()
        drawn, mover = self._split_mover(written)
        mover = mover or diagrams.split_mover(after.strip("; "))[1]
        row = diagrams.read_row(drawn)
        if row and _is_whole_position(row, drawn, mover):
            yield from self.reject_pending_rows()
            self._mover = None
            cells, mover = (row.cells, mover) if mover else (row.cells[:-1], row.cells[-1])
            yield _position(f"line {number}", cells, mover, after)
        elif row or (mover and (not drawn or diagrams.is_frame(drawn))):
            yield from self._add(number, row, mover)
        else:
            yield from self.reject_pending_rows()
            if transcripts.begins(text):
                yield from self.flush_mover()
            yield line

    def reject_pending_rows(self) -> Iterator[Unreadable]:
        """Report the rows so far as unreadable, since they are not square or have no mover."""
        rows, whole = diagrams.without_rules(self._rows), self._cells()
        self._rows = []
        if whole:
            yield Unreadable(
                self._place, 'the board has no mover; add X or O, or a line "Black to move".'
            )
        elif rows:
            self._mover = None
            problem = (
                f"the {plural(len(rows), 'row here does', 'rows here do')} not make a square board."
            )
            yield Unreadable(self._place, problem if len(rows) > 1 else diagrams.NOT_OBF)

    def flush_mover(self) -> Iterator[Unreadable]:
        if self._mover:
            yield Unreadable(f"line {self._mover.number}", "this mover has no board.")
        self._mover = None

    def _add(
        self, number: int, row: diagrams.DiagramRow | None, mover: str
    ) -> Iterator[Position | Unreadable]:
        if row and not (row.may_be_rule and self._cells() and not self._fits(row)):
            too_many = len(self._rows) > _MAX_DIAGRAM_LINES
            if self._cells() or too_many or len(row.cells) > max(SIZES):
                yield from self.reject_pending_rows()
            if not self._rows:
                self._place = f"line {number}"
            self._rows.append(row)
        if mover:
            if not row and not self._cells():
                is_broken = bool(diagrams.without_rules(self._rows))
                yield from self.reject_pending_rows()
                if is_broken:
                    return
            yield from self.flush_mover()
            self._mover = Line(number, mover)
        if self._mover and (cells := self._cells()):
            mover, self._mover, self._rows = self._mover.text, None, []
            # Beside other letters for Black, a star marks a legal move.
            if set(cells) & set("BX"):
                cells = cells.replace("*", ".")
            yield _position(self._place, cells, mover, "")

    def _fits(self, row: diagrams.DiagramRow) -> bool:
        """Whether a line of dashes would be taken for a row of the diagram so far."""
        return diagrams.without_rules([*self._rows, row]) != diagrams.without_rules(self._rows)

    def _cells(self) -> str:
        """The board's cells, if all of them have come."""
        rows = diagrams.without_rules(self._rows)
        if len(rows) == 1 and len(rows[0]) > max(SIZES):
            return rows[0] if diagrams.is_square(len(rows[0])) else ""
        return "".join(rows) if all(len(row) == len(rows) for row in rows) else ""

    def _split_mover(self, text: str) -> tuple[str, str]:
        """Like `diagrams.split_mover`, but `match show` calls the mover by name."""
        turn = _MATCH_TURN.fullmatch(text)
        if turn and self._players.count(turn[1]) == 1:
            return "", "XO"[self._players.index(turn[1])]
        if turn:
            return diagrams.split_mover(turn[1])
        return diagrams.split_mover(text)


def _is_whole_position(row: diagrams.DiagramRow, text: str, mover: str) -> bool:
    """Whether the line is meant as all the cells and the mover, and not as part of a diagram."""
    count = len(row.cells)
    if count > max(SIZES):
        return bool(mover or _MOVER_APART.search(text)) or not diagrams.is_square(count)
    return count == 16 if mover else count == 17 and row.cells[-1] not in "-."


def _position(place: str, cells: str, mover: str, after: str) -> Position | Unreadable:
    try:
        board, mark = diagrams.position(cells, mover)
    except GameError as error:
        return Unreadable(place, str(error))
    if moves := _EDAX_MOVES.fullmatch(after):
        return _after_moves(place, f"{''.join(diagram(board))} {mark} {moves[1]}")
    return Position(place, board, mark)


def _after_moves(place: str, text: str) -> Position | Unreadable:
    try:
        record = transcripts.read_game(text, {})
    except GameError as error:
        return Unreadable(place, str(error))
    played, board, mover = replay_moves(record.moves, record.size, record.start)
    if played == len(record.moves):
        return Position(place, board, mover or "B")
    number, square = played + 1, record.moves[played]
    if mover is None:
        return Unreadable(place, f"move {number}, {square}, comes after the end of the game.")
    return Unreadable(place, f"move {number} is illegal: {COLOURS[mover]} cannot play {square}.")
