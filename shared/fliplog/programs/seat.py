"""One program in one match: its process, started when needed, and its dialogue."""

import asyncio
from dataclasses import dataclass

from fliplog.domain.match.view import View
from fliplog.programs.dialogues import DEFAULT_DEPTH, Gtp, JsonLines, Lab, NBoard
from fliplog.programs.history import History
from fliplog.programs.process import Process, Program, ProgramError
from fliplog.records.reading.entrants import ProtocolName
from fliplog.rules import Board, Mark, Square


@dataclass(frozen=True)
class Entrant:
    """A program, and how to talk to it. `depth` is NBoard's."""

    program: Program
    protocol: ProtocolName
    depth: int = DEFAULT_DEPTH
    max_think_ms: int = 60_000


class Seat:
    """A program in one match, with no server. After `stop`, `choose` starts it again."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant
        self._process: Process | None = None
        self._dialogue: JsonLines | Gtp | NBoard | Lab | None = None

    @property
    def running(self) -> bool:
        return self._dialogue is not None

    async def choose(self, position: View | History) -> Square | None:
        """A legal square, or None to resign. jsonl takes a view, and the others a history.

        A ProgramError or a cancellation leaves the program stopped.
        """
        limit = self._entrant.max_think_ms
        try:
            async with asyncio.timeout(limit / 1000):
                return await self._ask(position)
        except BaseException as error:
            self.stop()
            if isinstance(error, TimeoutError):
                what = f"gave no answer within its limit of {limit} ms (does it flush its output?)"
                raise ProgramError("hang", what) from None
            raise

    def transcript(self) -> list[str]:
        """The end of the dialogue with the latest process, running or not."""
        return self._process.transcript() if self._process else []

    def stop(self) -> None:
        self._dialogue = None
        if self._process:
            self._process.stop()

    async def _ask(self, position: View | History) -> Square | None:
        match self._dialogue or self._start(), position:
            case JsonLines() as lines, View() as view:
                board, mark = Board.from_rows(view.board), view.your_mark
                square = await lines.choose(view)
            case (Gtp() | NBoard() | Lab()) as engine, History() as history:
                board, mark = history.board, history.to_move
                square = await engine.choose(history)
            case _:
                raise TypeError("jsonl takes a view, and the other protocols a history")
        return square and _check_legal(board, mark, square)

    def _start(self) -> JsonLines | Gtp | NBoard | Lab:
        protocol = self._entrant.protocol
        self._process = process = Process(self._entrant.program, on_terminal=protocol == "lab")
        match protocol:
            case "jsonl":
                self._dialogue = JsonLines(process)
            case "gtp":
                self._dialogue = Gtp(process)
            case "nboard":
                self._dialogue = NBoard(process, self._entrant.depth)
            case "lab":
                self._dialogue = Lab(process)
        return self._dialogue


def _check_legal(board: Board, mark: Mark, square: Square) -> Square:
    """The square, if the rules allow it; else a ProgramError that lists those they do."""
    if board.flips(mark, square):
        return square
    why = "is taken" if board.at(square) else "flips nothing"
    legal = " ".join(map(str, board.legal_moves(mark)))
    raise ProgramError(
        "illegal",
        f"played {square} (row {square.row}, col {square.col}), which"
        f" {why if board.contains(square) else 'is off the board'}; {mark} could play {legal}",
    )
