"""`fliplog solve`: the best move and the exact score of each position in a file."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from fliplog.cli.options import JsonFlag
from fliplog.display.terminal import json_line, note, printable
from fliplog.engine import bots, endgame
from fliplog.errors import UsageError
from fliplog.records.positions import Position, Unreadable, read_positions
from fliplog.records.reading import RecordError
from fliplog.records.reading.errors import ignore
from fliplog.records.reading.lines import read_lines
from fliplog.rules.squares import COLOURS

MAX_BAD_LINES = 100


def solve(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="OBF, boards or transcripts; - for stdin.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Give the best move and the exact score of each position."""
    name = "stdin" if str(file) == "-" else printable(str(file))
    solved = bad = 0
    for found in _read(file, name):
        if isinstance(found, Unreadable):
            note(f"{name}: {found.place}: {printable(found.problem)}")
            bad += 1
            if bad == MAX_BAD_LINES:
                raise UsageError(f"{name} has {bad} bad lines so far; the rest is not read.")
        else:
            print(_answer(found, as_json), flush=True)
            solved += 1
    if bad:
        raise typer.Exit(1)
    if not solved:
        raise UsageError(f"{name} has no position; write OBF or a transcript on each line.")


def _read(file: Path, name: str) -> Iterator[Position | Unreadable]:
    piped = str(file) == "-"
    try:
        with open(sys.stdin.fileno() if piped else file, "rb", closefd=not piped) as source:
            yield from read_positions(read_lines(source, ignore))
    except OSError as error:
        raise UsageError(f"{name} cannot be read: {error.strerror}.") from None
    except RecordError as error:
        raise UsageError(f"{name}: {error}") from None


def _answer(position: Position, as_json: bool) -> str:
    place, board, mark = position
    if board.next_to_move(mark) is None:
        score, move = endgame.solve_in_python(board, mark).score, None
        words = f"the game is over; {COLOURS[mark]} has"
    else:
        empties = endgame.count_empties(board)
        # Only one size has the compiled engine, which reaches ten squares further.
        if empties >= (27 if board.size == endgame.ENGINE_SIZE else 17):
            note(
                f"{place}: with {empties} empty squares this may take minutes or far longer,"
                " as each one more about triples the time. Ctrl-C stops it."
            )
        bots.prepare("master", board.size, note)
        square, score = endgame.solve(board, mark)
        move = str(square or "pass")
        words = f"{COLOURS[mark]} plays {square} for" if square else f"{COLOURS[mark]} passes for"
    return json_line({"move": move, "score": score}) if as_json else f"{place}: {words} {score:+}"
