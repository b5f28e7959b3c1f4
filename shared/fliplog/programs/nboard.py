"""NBoard, version 2. The whole game goes with each question, so an engine is never out of step."""

import re

from fliplog.programs.gtp import read_square
from fliplog.programs.history import History
from fliplog.programs.process import Process, ProgramError
from fliplog.rules import Square, other
from fliplog.rules.notation import diagram

DEFAULT_DEPTH = 8

_ANSWER = re.compile(rb"^===[ \t]*+([^\s/]*+)[^\n]*\n", re.MULTILINE)
_CELLS = str.maketrans("BW.", "*O-")


class NBoard:
    """A dialogue with an NBoard engine, which searches to `depth`."""

    def __init__(self, process: Process, depth: int = DEFAULT_DEPTH) -> None:
        self._process = process
        self._pings = 0
        process.tell("nboard 2")
        process.tell(f"set depth {depth}")

    async def choose(self, history: History) -> Square:
        """The engine's square, legal or not."""
        if history.board.size != 8:
            raise ProgramError("unsupported", "speaks NBoard, which is for size 8 only")
        self._pings += 1
        self._process.tell(f"set game {_ggf(history)}")
        # All that comes before the pong is about an earlier position.
        self._process.tell(f"ping {self._pings}")
        await self._process.expect(re.compile(rb"^pong %d\s" % self._pings, re.MULTILINE))
        self._process.tell("go")
        return read_square((await self._process.expect(_ANSWER))[1].decode(errors="replace"))


def _ggf(history: History) -> str:
    due, plies = history.first, []
    for mark, square in history.moves:
        if mark != due:
            plies.append(f"{due}[PA]")
        plies.append(f"{mark}[{str(square).upper()}]")
        due = other(mark)
    if history.to_move != due:
        plies.append(f"{due}[PA]")
    start = " ".join([*diagram(history.start), history.first]).translate(_CELLS)
    heading = "GM[Othello]PC[Fliplog]PB[black]PW[white]RE[?]TI[15:00]TY[8]"
    return f"(;{heading}BO[8 {start}]{''.join(plies)};)"
