"""Positions to solve: lines of OBF, and the positions in which transcripts end."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from fliplog.records.reading import transcripts
from fliplog.records.reading.errors import GameError, ignore
from fliplog.records.reading.fields import read_board
from fliplog.records.reading.lines import Line
from fliplog.records.record import Record, first_position
from fliplog.rules import Board, IllegalMoveError, Mark, other

_COMMENT = re.compile("[#%]")
_ANSWERS = re.compile(r";|\s(?:[a-z][0-9]{1,2}|pa|ps|pass)\s*:", re.IGNORECASE)
_CELLS = re.compile(r"[-.*bwxo/]{4}[^0-9]*", re.IGNORECASE)
_COLOUR = re.compile(r"(?<=\s)(?:(b)lack|(w)hite)(?: to move)?$", re.IGNORECASE)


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
    """Each position, as soon as its line has come. Comments and OBF's answers are ignored.

    After a transcript it is the turn of whoever can move, and Black's if the game is over.
    """
    bare = (Line(number, _COMMENT.split(text, 1)[0].strip()) for number, text in lines)
    for is_obf, run in groupby(bare, lambda line: bool(_CELLS.fullmatch(_position(line)))):
        if is_obf:
            yield from map(_from_obf, run)
            continue
        for found in transcripts.games(run, ignore):
            place = found.place.rpartition(", ")[2]
            record, problem = found.record, str(found.problem)
            yield _end(place, record) if record else Unreadable(place, problem)


def _position(line: Line) -> str:
    return _ANSWERS.split(line.text, 1)[0].strip()


def _from_obf(line: Line) -> Position | Unreadable:
    place = f"line {line.number}"
    try:
        text = _COLOUR.sub(r"\1\2", _position(line))
        return Position(place, *first_position(*read_board("", text)))
    except GameError:
        return Unreadable(place, "OBF has 64 cells of X, O or -, and then X or O for the mover.")


def _end(place: str, record: Record) -> Position | Unreadable:
    board, mark = first_position(record.size, record.start)
    mover = board.next_to_move(other(mark))
    for number, square in enumerate(record.moves, 1):
        if mover is None:
            return Unreadable(place, f"move {number}, {square}, comes after the end of the game.")
        try:
            board = board.play(mover, square)
        except IllegalMoveError as error:
            return Unreadable(place, f"move {number} is illegal: {error}.")
        mover = board.next_to_move(mover)
    return Position(place, board, mover or "B")
