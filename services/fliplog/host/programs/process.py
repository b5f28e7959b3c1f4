"""A program's process: text in, text out, the ways it can fail, and nothing left behind."""

import asyncio
import os
import pty
import re
import select
import signal
import subprocess
import termios
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from fliplog.host.programs.activity import activity, sandbox_activity
from fliplog.host.programs.errors import ProgramError, death, printable
from fliplog.host.programs.sandbox import NOBODY, Sandbox, SandboxRun
from fliplog.protocol.notes import LONGEST_TEXT

MOST_OUTPUT = 1 << 20
"""Bytes that a program may print between two things that we say to it."""

MOST_LOG = 64 << 10
"""Bytes of output that `run_to_end` keeps."""

_SANDBOX_STOP_SECONDS = 0.5
_LINES_KEPT = 16
_LINE_KEPT = 400
_LONG_LINE = 4096
_CHUNK = 1 << 20
_EXIT_POLL_SECONDS = 0.05
_FLOOD_PAUSE_SECONDS = 0.01
# The watchdog leads the program's process group, and kills it when we die, however we die.
_WATCHDOG = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")


@dataclass(frozen=True)
class Program:
    """A command line. `env` replaces our environment; either way no FLIPLOG_* is passed on.

    In a `sandbox` it sees only `cwd` and `shared` of the user's files, read-only, and only those
    variables of `env` that it would not have inherited from us.
    """

    command: Sequence[str]
    env: Mapping[str, str] | None = None
    cwd: Path | None = None
    sandbox: Sandbox | None = None
    shared: Sequence[Path] = ()

    def environment(self) -> dict[str, str]:
        given = os.environ if self.env is None else self.env
        return {k: v for k, v in given.items() if not k.upper().startswith("FLIPLOG_")}


class _Child:
    """A started program, sandboxed or not, which `undo` kills with all that it started."""

    def __init__(
        self,
        program: Program,
        streams: tuple[int, int, int],
        undo: ExitStack,
        writable: Path | None = None,
    ) -> None:
        self.watchdog = subprocess.Popen(
            _WATCHDOG,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            process_group=0,
        )
        undo.enter_context(self.watchdog)
        command, env = program.command, program.environment()
        self.sandbox = None
        if program.sandbox:
            self.sandbox = SandboxRun(
                program.sandbox,
                command,
                undo,
                env={name: value for name, value in env.items() if os.environ.get(name) != value},
                folder=program.cwd,
                shared=program.shared,
                writable=writable,
            )
            command, env = self.sandbox.command, {}
            if os.geteuid() == 0:
                for stream in streams[1:]:  # Or it could not open /dev/stderr.
                    os.fchown(stream, NOBODY, NOBODY)
        self.process = subprocess.Popen(
            command,
            stdin=streams[0],
            stdout=streams[1],
            stderr=streams[2],
            env=env,
            cwd=program.cwd,
            process_group=self.watchdog.pid,
            pass_fds=[self.sandbox.their_end.fileno()] if self.sandbox else [],
        )
        undo.callback(self.process.wait)
        undo.callback(self._kill)

    def outcome(self) -> int | ProgramError | None:
        """Its exit status, or the fault for which its sandbox ended it; None while it runs."""
        status = self.process.poll()
        if status is None or not self.sandbox:
            return status
        outcome = self.sandbox.outcome()
        if outcome is None and status > 0:
            return ProgramError("not_started", "could not be started: its sandbox failed")
        return status if outcome is None else outcome

    def _kill(self) -> None:
        if self.sandbox:
            self.sandbox.stop()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_SANDBOX_STOP_SECONDS)
        # A wrapper such as `timeout` moves to a group of its own.
        moved = [self.process.pid] if self.process.returncode is None else []
        for group in (self.watchdog.pid, *moved):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)


class Process:
    """A running program, in a process group of its own that ends at `stop` or when we die.

    Output is read only while an answer is awaited, so an idle program cannot keep us busy.
    Standard error is read all the time, so that a program that ponders aloud does not block.
    """

    def __init__(self, program: Program, on_terminal: bool = False) -> None:
        self.most_output = MOST_OUTPUT
        self._heard = self._unsent = b""
        self._loop, self._terminal = asyncio.get_running_loop(), ""
        self._awaited = self._ever_spoke = False
        self._remarks, self._room = bytearray(), LONGEST_TEXT + 1
        self._pause: asyncio.TimerHandle | None = None
        self._since_told = 0
        self._lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self._watching = ExitStack()
        self._unfinished = {"<": b"", "!": b""}
        try:
            with ExitStack() as undo:
                self._start(program, on_terminal, undo)
                self._undo = undo.pop_all()
        except OSError as error:
            raise _not_started(program, error) from None
        self._listen()

    def _start(self, program: Program, on_terminal: bool, undo: ExitStack) -> None:
        with ExitStack() as theirs:
            if on_terminal:
                self._input, stdin = self._output, stdout = pty.openpty()
                _close_later(undo, self._input, theirs, stdin)
                self._terminal = os.ttyname(stdin)
                modes = termios.tcgetattr(stdin)
                modes[3] &= ~termios.ECHO
                termios.tcsetattr(stdin, termios.TCSANOW, modes)
            else:
                stdin, self._input = os.pipe()
                _close_later(undo, self._input, theirs, stdin)
                self._output, stdout = os.pipe()
                _close_later(undo, self._output, theirs, stdout)
            self._errors, stderr = os.pipe()
            _close_later(undo, self._errors, theirs, stderr)
            self._open = {self._output: "<", self._errors: "!"}
            self._started = _Child(program, (stdin, stdout, stderr), undo)
        self._child, self._watchdog = self._started.process, self._started.watchdog

    @property
    def pid(self) -> int:
        return self._child.pid

    def stop(self) -> None:
        """Kill the program and all that it started. Safe at any time, also during `expect`."""
        self._watching.close()
        self._read_errors()
        self._stop_listening()
        self._open, self._unsent = {}, b""
        self._undo.close()

    def tell(self, line: str) -> None:
        """Queue a line. It is written while we wait for the answer."""
        self._lines.append(f"> {printable(line)}")
        self._unsent += f"{line}\n".encode()
        self._since_told = 0

    async def expect(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """Wait for output that matches, skipping all else. A pattern never spans two lines."""
        while not (found := self._search(pattern)):
            self._heard = self._heard[self._heard.rfind(b"\n") + 1 :]
            if self._output not in self._open:
                raise await self._exit_cause()
            # The status comes first: all that it wrote before it died is then there to be read.
            died, before = self._has_died(), self._since_told
            await self._exchange(0 if died else _EXIT_POLL_SECONDS)
            if died and self._since_told == before:
                raise await self._exit_cause()
        self._heard = self._heard[found.end() :]
        return found

    def discard_output(self) -> None:
        """Drop what it has printed and we have not used."""
        if self._output in self._open:
            self._read(self._output)
        self._heard = b""

    def take_remarks(self) -> str:
        """Its standard error since the last call, as far as the turn's note has room for it."""
        self._read_errors()
        remarks, self._remarks = self._remarks, bytearray()
        return remarks.decode(errors="replace")

    def begin_turn(self) -> None:
        """Make room for another note. The byte too many lets a note say that it was cut."""
        self._room = LONGEST_TEXT + 1

    def has_unread_input(self) -> bool:
        """Whether a line that we typed on its terminal still waits there."""
        if self._unsent:
            return True
        try:
            terminal = os.open(self._terminal, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        except OSError:
            return False
        try:
            return bool(_poll(terminal) & select.POLLIN)
        finally:
            os.close(terminal)

    def why_silent(self) -> str:
        """What the evidence says of a program that has not answered, in brackets; or nothing."""
        if self._child.poll() is not None:
            return " (it has exited, and a process that it started holds its output)"
        if self._started.sandbox:
            doing = sandbox_activity(self._child.pid)
        else:
            doing = activity((self._watchdog.pid, self._child.pid), ignored=self._watchdog.pid)
        if doing == "computing":
            return " (it was still computing)"
        if doing != "reading" or self._terminal:
            return ""
        if self._heard.strip():
            return " (it was waiting for input, and its last line has no newline)"
        return " (it was waiting for input: does it flush its output?)"

    def transcript(self) -> list[str]:
        """The last lines, safe to print: `>` ours, `<` its output, `!` its standard error."""
        rest = (
            _transcript_line(sign, text) for sign, text in self._unfinished.items() if text.strip()
        )
        return [*self._lines, *rest]

    def _search(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        # A long line is searched once, when it is complete, and not again for each of its parts.
        if len(self._heard) > _LONG_LINE and b"\n" not in self._heard:
            return None
        return pattern.search(self._heard)

    def _has_died(self) -> bool:
        """Whether it has exited, unless as a launcher does: in success, handing on its input."""
        status = self._child.poll()
        if status == 0 and not self._started.sandbox:
            return not self._terminal and bool(_poll(self._input) & select.POLLERR)
        return status is not None

    def _listen(self) -> None:
        self._loop.add_reader(self._errors, self._on_errors)

    def _stop_listening(self) -> None:
        if self._pause:
            self._pause.cancel()
        if self._errors in self._open:
            self._loop.remove_reader(self._errors)

    def _on_errors(self) -> None:
        self._read_errors()
        if not (self._room or self._awaited) and self._errors in self._open:
            # A flood between turns must not take the time that other programs need.
            self._stop_listening()
            self._pause = self._loop.call_later(_FLOOD_PAUSE_SECONDS, self._listen)

    def _read_errors(self) -> None:
        if self._errors in self._open:
            self._read(self._errors)

    async def _exchange(self, seconds: float) -> None:
        loop, ready = self._loop, asyncio.Event()
        with self._watching as watching:
            self._awaited = True
            watching.callback(setattr, self, "_awaited", False)
            watching.callback(ready.set)
            watching.callback(loop.call_later(seconds, ready.set).cancel)
            loop.add_reader(self._output, ready.set)
            watching.callback(loop.remove_reader, self._output)
            if self._unsent:
                loop.add_writer(self._input, ready.set)
                watching.callback(loop.remove_writer, self._input)
            await ready.wait()
        self._write()
        for fd in list(self._open):
            self._read(fd)

    def _write(self) -> None:
        try:
            if self._unsent:
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""  # It has gone, and its output will tell how.

    def _read(self, fd: int) -> None:
        try:
            chunk = os.read(fd, _CHUNK)
        except BlockingIOError:
            return
        except OSError:
            chunk = b""  # Linux reports the end of a terminal's output as an error.
        if fd == self._errors and not chunk:
            self._stop_listening()
        sign = self._open[fd] if chunk else self._open.pop(fd)
        *lines, rest = (self._unfinished[sign] + chunk).rsplit(b"\n", _LINES_KEPT + 1)
        self._unfinished[sign] = rest[:_LINE_KEPT]
        self._lines.extend(
            _transcript_line(sign, line) for line in lines[-_LINES_KEPT:] if line.strip()
        )
        if fd == self._errors:
            kept = chunk[: self._room]
            self._remarks += kept
            self._room -= len(kept)
        elif chunk:
            self._ever_spoke = True
            self._heard += chunk
            self._since_told += len(chunk)
            if self._since_told > self.most_output:
                what = f"printed more than {self.most_output >> 20} MiB without answering"
                raise ProgramError("unreadable", what)

    async def _exit_cause(self) -> ProgramError:
        for _ in range(100):
            if (status := self._started.outcome()) is not None:
                break
            await asyncio.sleep(0.01)
        else:
            return ProgramError("crashed", "closed its output without answering")
        self._read_errors()
        if isinstance(status, ProgramError):
            return status
        how = f"exited with status {status} without answering"
        if status < 0:
            how = f"crashed: {signal.strsignal(-status)}"
        lines = self.transcript()
        asked = max((n for n, line in enumerate(lines) if line.startswith(">")), default=0)
        last_words = [line[2:] for line in lines[asked:] if line.startswith("!")]
        return death(how, status, reversed(last_words), self._ever_spoke)


async def run_to_end(
    program: Program, seconds: float, writable: Path | None = None
) -> tuple[int, str]:
    """Run a command such as a compiler, with no input. Gives its status and its output's start.

    In a sandbox it may change only `writable`. If it cannot start or passes a limit, the status
    is not 0 and the output's last line says why.
    """
    output = bytearray()
    try:
        with ExitStack() as undo:
            with ExitStack() as theirs:
                reading, writing = os.pipe()
                _close_later(undo, reading, theirs, writing)
                child = _Child(program, (subprocess.DEVNULL, writing, writing), undo, writable)
            async with asyncio.timeout(seconds):
                outcome = await _collect(child, reading, output)
    except TimeoutError:
        outcome = ProgramError("too_slow", f"did not finish within {seconds:g} seconds")
    except OSError as error:
        outcome = _not_started(program, error)
    text = output[:MOST_LOG].decode(errors="replace")
    if len(output) > MOST_LOG:
        text += "\n[The rest of the output is left out.]\n"
    if isinstance(outcome, ProgramError):
        return 1, f"{text.rstrip()}\nThe command {outcome}.\n".lstrip()
    return outcome, text


async def _collect(child: _Child, pipe: int, output: bytearray) -> int | ProgramError:
    """Read a child's output until it ends, keeping one byte more than a log has room for."""
    while True:
        outcome = child.outcome()
        with suppress(BlockingIOError):
            output += os.read(pipe, _CHUNK)[: MOST_LOG + 1 - len(output)]
        if outcome is not None:
            return outcome
        await asyncio.sleep(_FLOOD_PAUSE_SECONDS)


def _not_started(program: Program, error: OSError) -> ProgramError:
    cause = f"{printable(str(program.command[0]))}: {error.strerror or printable(str(error))}"
    return ProgramError("not_started", f"could not be started: {cause}")


def _poll(fd: int) -> int:
    """A descriptor's present state, as `select.POLL*` flags."""
    poller = select.poll()
    poller.register(fd, select.POLLIN)
    return sum(flags for _, flags in poller.poll(0))


def _close_later(undo: ExitStack, our_end: int, theirs: ExitStack, their_end: int) -> None:
    undo.callback(os.close, our_end)
    theirs.callback(os.close, their_end)
    os.set_blocking(our_end, False)


def _transcript_line(sign: str, line: bytes) -> str:
    return f"{sign} {printable(line[:_LINE_KEPT].decode(errors='replace').rstrip())}"
