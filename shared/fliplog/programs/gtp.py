"""GTP, in the part that Reversi engines agree on: no ids, no passes, lower-case colours."""

import re

from fliplog.programs.history import History, Move
from fliplog.programs.process import Process, ProgramError, printable
from fliplog.rules import NotationError, Square, parse_square

_REPLY = re.compile(rb"^([=?])([^\n]*)\n", re.MULTILINE)
_COLOURS = {"B": "black", "W": "white"}


class Gtp:
    """A GTP dialogue. It sends only the moves that the engine lacks, or else starts over."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._size = 0
        self._told: list[Move] = []

    async def choose(self, history: History) -> Square | None:
        """The engine's square, legal or not; None if it resigns."""
        if history.is_set_up:
            raise ProgramError("unsupported", "speaks GTP, which cannot take a set-up position")
        size, mark, moves = history.board.size, history.to_move, list(history.moves)
        if size != self._size or moves[: len(self._told)] != self._told:
            await self._ask(f"boardsize {size}")
            await self._ask("clear_board")
            self._size, self._told = size, []
        for move in moves[len(self._told) :]:
            await self._ask(f"play {_COLOURS[move.mark]} {move.square}")
            self._told.append(move)
        answer = await self._ask(f"genmove {_COLOURS[mark]}")
        if answer.lower() == "resign":
            return None
        square = read_square(answer)
        self._told.append(Move(mark, square))
        return square

    async def _ask(self, command: str) -> str:
        self._process.tell(command)
        reply = await self._process.expect(_REPLY)
        text = reply[2].decode(errors="replace").strip()
        if reply[1] == b"?":
            raise ProgramError("unsupported", f"refused `{command}`: {printable(text)}")
        return text


def read_square(answer: str) -> Square:
    """Read an engine's move. It is asked only when it has one, so a pass is illegal."""
    if answer.lower() in ("pa", "pass"):
        raise ProgramError("illegal", "passed, though it has a legal move")
    try:
        return parse_square(answer)
    except NotationError:
        what = f"answered `{printable(answer)}`, which is not a square such as d3"
        raise ProgramError("unreadable", what) from None
