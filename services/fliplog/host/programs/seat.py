"""One program in one match: its process, started when needed, and its dialogue."""

import re
from dataclasses import dataclass

from fliplog.domain.match.view import View
from fliplog.host.programs.dialogues import DEFAULT_DEPTH, Gtp, JsonLines, Lab, NBoard
from fliplog.host.programs.errors import HostingError, ProgramError
from fliplog.host.programs.history import History
from fliplog.host.programs.process import Process
from fliplog.host.programs.run import TimeLimitError
from fliplog.host.programs.supervisors import Program, SupervisorPool
from fliplog.protocol.notes import Note, read_note
from fliplog.records.reading.entrants import ProtocolName
from fliplog.rules import Board, Mark, Square

_READY = re.compile(rb'\{"ready": ?true\}\r?\n')

Dialogue = JsonLines | Gtp | NBoard | Lab


@dataclass(frozen=True)
class Entrant:
    """A program that is ready to play, and how to talk to it.

    `depth` is the search depth for NBoard. `max_think_ms` limits a move when the caller gives no
    limit. `attempts` is how many answers a jsonl program may give in a turn; None leaves that to
    the match. `digest` is a SHA-256 in hex, which the host records with each game.

    A program with a `fault`, such as a failed build, is never run, and resigns each game. One that
    `announces_ready` prints `{"ready":true}` as its first line. A jsonl program that is
    `told_clock` finds `matchId`, `deadline` and `bankMs` in each view.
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
    """A program's seat in one match, which starts its process as needed and asks it for moves.

    `spent_ms` is the time to charge for the latest `choose`. After `stop`, `choose` starts the
    program again. With a `pool`, the program runs only while it is being asked.
    """

    def __init__(self, entrant: Entrant, pool: SupervisorPool | None = None) -> None:
        self.entrant, self._pool = entrant, pool
        self._process: Process | None = None
        self._dialogue: Dialogue | None = None
        self._note: Note | None = None
        self._announced = False
        self.can_retry = False
        self.spent_ms = 0
        self.not_ready: ProgramError | None = None

    def start(self) -> None:
        """Start the program now, so that it gets ready while another is being waited for."""
        if not self.entrant.fault:
            self._ensure_started()

    async def prepare(self, size: int, seconds: float) -> ProgramError | None:
        """Wait until the program is ready. Returns the fault if it cannot play at all.

        After a crash, `choose` starts it again. A program whose protocol has no greeting may be
        ready without our seeing it, so it is still asked, and is `not_ready` until it answers.
        """
        if self.entrant.fault:
            return self.entrant.fault
        process, dialogue = self._ensure_started()
        try:
            await self._until_ready(size, seconds)
        except TimeLimitError:
            what = f"was not ready within {seconds:g} s of being started"
            self.not_ready = ProgramError("not_started", what)
            if self.entrant.announces_ready or isinstance(dialogue, Gtp | NBoard):
                self.stop()
                return self.not_ready
        except HostingError:
            raise
        except ProgramError as error:
            self.stop()
            return None if error.is_crash else error
        process.run.stop_clock()
        return None

    async def try_out(self, size: int, seconds: float) -> ProgramError | None:
        """Start the program and stop it again. Gives the fault if it fails as it starts."""
        try:
            await self._until_ready(size, seconds)
            await self._ensure_started()[0].check_alive()
        except TimeLimitError:
            return None
        except HostingError:
            raise
        except ProgramError as error:
            return error
        finally:
            self.stop()
        return None

    @property
    def running(self) -> bool:
        return self._dialogue is not None

    async def choose(
        self,
        position: View | History,
        rejected: ProgramError | None = None,
        limit_ms: int | None = None,
    ) -> Square | None:
        """A legal square, or None to resign. jsonl takes a view, and the others a history.

        A ProgramError or a cancellation leaves the program stopped, except for a jsonl program's
        bad answer: it `can_retry`, and is told why that answer was `rejected`.
        """
        limit = self.entrant.max_think_ms if limit_ms is None else limit_ms
        self.can_retry, self.spent_ms = False, 0
        process, dialogue = self._ensure_started()
        try:
            await process.run.start_clock(limit / 1000)
            square = await self._ask(process, dialogue, position, rejected)
        except TimeLimitError:
            what = f"gave no answer within its limit of {limit} ms{self.why_silent()}"
            self.spent_ms = limit + 1
            self.stop()
            raise self.not_ready or ProgramError("too_slow", what) from None
        except BaseException:
            self.spent_ms = int(1000 * process.run.stop_clock())
            if not self.can_retry:
                self.stop()
            raise
        self.spent_ms, self.not_ready = int(1000 * process.run.stop_clock()), None
        if self.spent_ms > limit:
            self.stop()
            raise ProgramError("too_slow", f"answered after {self.spent_ms} ms, of {limit} allowed")
        return square

    def why_silent(self) -> str:
        return self._process.why_silent() if self._process and self.running else ""

    def take_notes(self) -> list[Note]:
        """The latest answer's note, merged with the standard error since the last call.

        They stay apart if the note is public, since standard error never is.
        """
        note, self._note, stderr = self._note, None, ""
        if self._process:
            self._process.read_errors()
            stderr = self._process.captured_stderr.take().rstrip()
        if not stderr:
            return [note] if note else []
        if note and not note.public:
            text = f"{note.text}\n{stderr}" if note.text else stderr
            notes = [read_note({"text": text, "numbers": note.numbers})]
        else:
            notes = [note, read_note(stderr)]
        return [note for note in notes if note]

    def transcript(self) -> list[str]:
        """The end of the dialogue with the latest process, running or not."""
        if not self._process:
            return []
        self._process.read_errors()
        return self._process.transcript.lines()

    def stop(self) -> None:
        self._dialogue = None
        if self._process:
            self._process.stop()

    async def _until_ready(self, size: int, seconds: float) -> None:
        process, dialogue = self._ensure_started()
        await process.run.start_clock(seconds)
        if self.entrant.announces_ready:
            await self._expect_ready(process)
        elif isinstance(dialogue, Gtp):
            await dialogue.greet(size)
        elif isinstance(dialogue, NBoard):
            await dialogue.ping()
        else:
            await process.until_ready()

    async def _ask(
        self,
        process: Process,
        dialogue: Dialogue,
        position: View | History,
        rejected: ProgramError | None,
    ) -> Square | None:
        if self.entrant.announces_ready and not self._announced:
            await self._expect_ready(process)
        process.captured_stderr.begin_turn()
        if isinstance(dialogue, JsonLines) and isinstance(position, View):
            return await self._ask_json(dialogue, position, rejected)
        if isinstance(dialogue, JsonLines) or isinstance(position, View):
            raise TypeError("jsonl takes a view, and the other protocols a history")
        square = await dialogue.choose(position)
        return square and _check_legal(position.board, position.to_move, square, str(square))

    async def _expect_ready(self, process: Process) -> None:
        await process.expect(_READY)
        self._announced = True

    async def _ask_json(
        self, lines: JsonLines, view: View, rejected: ProgramError | None
    ) -> Square | None:
        try:
            square = await lines.choose(view, rejected)
            if square is None or square in view.valid_moves:
                return square
            return _check_legal(Board.from_rows(view.board), view.your_mark, square, lines.said)
        except ProgramError:
            self.can_retry = bool(lines.said)
            raise
        finally:
            self._note = lines.note

    def _ensure_started(self) -> tuple[Process, Dialogue]:
        """The program's process and dialogue, started if need be."""
        if self._process and self._dialogue:
            return self._process, self._dialogue
        self._announced = False
        self._process, protocol = None, self.entrant.protocol
        self._process = process = Process(self.entrant.program, protocol == "lab", self._pool)
        match protocol:
            case "jsonl":
                self._dialogue = JsonLines(process)
            case "gtp":
                self._dialogue = Gtp(process)
            case "nboard":
                self._dialogue = NBoard(process, self.entrant.depth)
            case "lab":
                self._dialogue = Lab(process)
        return process, self._dialogue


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
