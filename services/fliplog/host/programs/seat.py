"""One program in one match: its process, started when needed, and its dialogue."""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path

from fliplog.domain.match.view import View
from fliplog.host.programs.dialogues import DEFAULT_DEPTH, Gtp, JsonLines, Lab, NBoard
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.history import History
from fliplog.host.programs.process import Process, Program
from fliplog.host.programs.scheduling import CoreTime, awaits_input, core_times
from fliplog.protocol.notes import Note, read_note
from fliplog.records.reading.entrants import ProtocolName
from fliplog.rules import Board, Mark, Square

_READY = re.compile(rb'\{"ready": ?true\}\r?\n')
_LOOK_SECONDS = 0.01


@dataclass(frozen=True)
class Entrant:
    """A program, and how to talk to it. `depth` is NBoard's.

    `attempts` is the answers that a jsonl program may give in a turn; None leaves it to the match.
    A program with a `fault`, such as a failed build, is never run: that resigns each of its games.
    A tournament's host records the `digest`, a SHA-256 in hex, with each game that it plays.
    One that `announces_ready` prints `{"ready": true}` as its first line, once it has started.
    A jsonl program that is `told_clock` finds `matchId`, `deadline` and `bankMs` in each view.
    """

    program: Program
    protocol: ProtocolName
    depth: int = DEFAULT_DEPTH
    max_think_ms: int = 60_000
    attempts: int | None = None
    fault: ProgramError | None = None
    digest: str | None = None
    announces_ready: bool = False
    told_clock: bool = False


class Seat:
    """A program in one match, with no server. After `stop`, `choose` starts it again."""

    def __init__(self, entrant: Entrant) -> None:
        self._entrant = entrant
        self._process: Process | None = None
        self._dialogue: JsonLines | Gtp | NBoard | Lab | None = None
        self._note: Note | None = None
        self._failure: ProgramError | None = None
        self._announced = False
        self.can_retry = False
        self.not_ready: ProgramError | None = None

    async def prepare(self, size: int) -> None:
        """Start the program, and wait until it is ready. A failure is left for `choose`."""
        try:
            dialogue = self._start()
            assert self._process
            if self._entrant.announces_ready:
                await self._hear_ready(self._process)
            elif isinstance(dialogue, Gtp):
                await dialogue.greet(size)
            elif isinstance(dialogue, NBoard):
                await dialogue.ping()
            else:
                # Twice in a row, as one look at several processes may catch each at rest.
                looks = 0
                while looks < 2:
                    await asyncio.sleep(_LOOK_SECONDS)
                    looks = looks + 1 if awaits_input(self._process.pid) else 0
        except ProgramError as error:
            self._failure = error
            self.stop()

    def overran(self, seconds: float) -> None:
        """Give up on `prepare`, which the caller cancels.

        A program that was only watched may be ready in a way that we cannot see, so it is still
        asked, and is `not_ready` until it answers.
        """
        error = ProgramError("not_started", f"was not ready within {seconds:g} s of being started")
        if self._entrant.announces_ready or self._entrant.protocol in ("gtp", "nboard"):
            self._failure = error
            self.stop()
        else:
            self.not_ready = error

    def core_times(self, with_orphans: bool = False) -> dict[Path, CoreTime]:
        return core_times(self._process.pid, with_orphans) if self._process and self.running else {}

    @property
    def running(self) -> bool:
        return self._dialogue is not None

    async def choose(
        self, position: View | History, rejected: ProgramError | None = None
    ) -> Square | None:
        """A legal square, or None to resign. jsonl takes a view, and the others a history.

        A ProgramError or a cancellation leaves the program stopped, except for a jsonl program's
        bad answer: it `can_retry`, and is told why that answer was `rejected`.
        """
        limit, self.can_retry = self._entrant.max_think_ms, False
        try:
            async with asyncio.timeout(limit / 1000):
                square = await self._ask(position, rejected)
            self.not_ready = None
            return square
        except TimeoutError:
            what = f"gave no answer within its limit of {limit} ms{self.why_silent()}"
            self.stop()
            raise self.not_ready or ProgramError("too_slow", what) from None
        except BaseException:
            if not self.can_retry:
                self.stop()
            raise

    def why_silent(self) -> str:
        return self._process.why_silent() if self._process and self.running else ""

    def take_notes(self) -> list[Note]:
        """The latest answer's note, merged with the standard error since the last call.

        They stay apart if the note is public, since standard error never is.
        """
        note, self._note = self._note, None
        remarks = self._process.take_remarks().rstrip() if self._process else ""
        if note and remarks and not note.public:
            text = f"{note.text}\n{remarks}" if note.text else remarks
            notes = [read_note({"text": text, "numbers": note.numbers})]
        else:
            notes = [note, read_note(remarks) if remarks else None]
        return [note for note in notes if note]

    def transcript(self) -> list[str]:
        """The end of the dialogue with the latest process, running or not."""
        return self._process.transcript() if self._process else []

    def stop(self) -> None:
        self._dialogue = None
        if self._process:
            self._process.stop()

    async def _ask(self, position: View | History, rejected: ProgramError | None) -> Square | None:
        if failure := self._failure:
            self._failure = None
            raise failure
        dialogue = self._dialogue or self._start()
        assert self._process
        if self._entrant.announces_ready and not self._announced:
            await self._hear_ready(self._process)
        self._process.begin_turn()
        match dialogue, position:
            case JsonLines() as lines, View() as view:
                return await self._ask_json(lines, view, rejected)
            case (Gtp() | NBoard() | Lab()) as engine, History() as history:
                square = await engine.choose(history)
                return square and _check_legal(history.board, history.to_move, square, str(square))
            case _:
                raise TypeError("jsonl takes a view, and the other protocols a history")

    async def _hear_ready(self, process: Process) -> None:
        await process.expect(_READY)
        self._announced = True

    async def _ask_json(
        self, lines: JsonLines, view: View, rejected: ProgramError | None
    ) -> Square | None:
        try:
            square = await lines.choose(view, rejected)
            board = Board.from_rows(view.board)
            return square and _check_legal(board, view.your_mark, square, lines.said)
        except ProgramError:
            self.can_retry = bool(lines.said)
            raise
        finally:
            self._note = lines.note

    def _start(self) -> JsonLines | Gtp | NBoard | Lab:
        self._announced = False
        self._process, protocol = None, self._entrant.protocol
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


def _check_legal(board: Board, mark: Mark, square: Square, said: str) -> Square:
    """The square, if the rules allow it; else a ProgramError that lists those they do."""
    if board.flips(mark, square):
        return square
    why = "is taken" if board.at(square) else "flips nothing"
    legal = " ".join(map(str, board.legal_moves(mark)))
    raise ProgramError(
        "illegal_move",
        f"played {square} (row {square.row}, col {square.col}), which"
        f" {why if board.contains(square) else 'is off the board'}; {mark} could play {legal}",
        said,
        square,
    )
