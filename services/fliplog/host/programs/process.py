"""A program's process as its dialogue sees it: text in, text out, and the ways it can fail."""

import asyncio
import os
import pty
import re
import select
import signal
import termios
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from fliplog.host.programs.activity import ProcessInfo, activity, readiness
from fliplog.host.programs.errors import HostingError, ProgramError, death
from fliplog.host.programs.output import Remarks, Transcript
from fliplog.host.programs.run import OutOfTimeError, Run
from fliplog.host.programs.supervisors import Program, SupervisorPool

MAX_OUTPUT = 1 << 20
"""Bytes that a program may print between two things that we say to it."""

MAX_LOG = 64 << 10
"""Bytes of output that `run_to_end` keeps."""

_LONG_LINE = 4096
_CHUNK = 64 << 10
_FIRST_LOOK_SECONDS, _LOOK_SECONDS = 0.001, 0.01
_FLOOD_PAUSE_SECONDS = 0.01
_LOOKS_FOR_DEATH = 100


class Process:
    """A program's `run`, and our ends of its three streams.

    Output is read only while an answer is awaited, so an idle program cannot keep us busy.
    Standard error is read all the time, so that a program that ponders aloud does not block.
    """

    def __init__(
        self, program: Program, on_terminal: bool = False, pool: SupervisorPool | None = None
    ) -> None:
        self.max_output = MAX_OUTPUT
        self.remarks, self.transcript = Remarks(), Transcript()
        self._loop, self._terminal = asyncio.get_running_loop(), ""
        self._heard = self._unsent = b""
        self._since_told, self._ever_spoke, self._is_listening = 0, False, False
        self._pause: asyncio.TimerHandle | None = None
        try:
            with ExitStack() as undo, ExitStack() as theirs:
                streams = self._open_streams(on_terminal, undo, theirs)
                self.run = Run(program, streams, self._awaits_us, pool)
                self._undo = undo.pop_all()
        except OSError as error:
            raise HostingError(f"could not be started: {error.strerror}") from None
        self._open = {self._output, self._errors}
        self._listen_to_errors()

    def _open_streams(self, on_terminal: bool, undo: ExitStack, theirs: ExitStack) -> list[int]:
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
        return [stdin, stdout, stderr]

    def stop(self) -> None:
        """Kill the program and all that it started. Safe at any time, also during `expect`."""
        self.read_errors()
        if self._pause:
            self._pause.cancel()
        for fd in self._open:
            self._loop.remove_reader(fd)
        self._open, self._unsent = set(), b""
        self.run.stop()
        self._undo.close()

    def tell(self, line: bytes) -> None:
        """Queue a line. It is written while we wait for the answer."""
        line += b"\n"
        self.transcript.add(">", line)
        self._unsent += line
        self._since_told = 0

    async def expect(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """Wait for output that matches, skipping all else. A pattern never spans two lines.

        Raises ProgramError, or OutOfTimeError if the run's clock runs out.
        """
        while not (found := self._search(pattern)):
            self._heard = self._heard[self._heard.rfind(b"\n") + 1 :]
            if self._output not in self._open:
                raise await self._exit_cause()
            # The status comes first: all that it wrote before it died is then there to be read.
            if self._has_died():
                if not self._read_output():
                    raise await self._exit_cause()
                continue
            self._write()
            if not self._is_listening:
                self._is_listening = True
                self._loop.add_reader(self._output, self._on_output)
            # Nothing wakes us when there is room to write, or when a launcher's child has gone.
            must_look = self._unsent or self.run.outcome is not None
            await (self.run.pause(_FIRST_LOOK_SECONDS) if must_look else self.run.wait())
            self._read_output()
        self._heard = self._heard[found.end() :]
        return found

    async def until_ready(self) -> None:
        """Wait until it has nothing to do but read its input, or has ended. As for `expect`."""
        pause, busy_at = _FIRST_LOOK_SECONDS, time.monotonic()
        while True:
            await self.run.pause(pause)
            if self._has_died() or (seen := readiness(self.run.processes())) == "reading":
                return
            # A rest must last, as one look at several processes may catch each at rest.
            if seen == "busy":
                busy_at = time.monotonic()
            elif time.monotonic() - busy_at > 2 * _LOOK_SECONDS:
                return
            pause = min(1.5 * pause, _LOOK_SECONDS)

    async def check_alive(self) -> None:
        """Raise the ProgramError of its death, if it has ended."""
        if self._has_died() or not self._living():
            raise await self._exit_cause()

    def discard_output(self) -> None:
        """Drop what it has printed and we have not used."""
        self._read_output()
        self._heard = b""

    def read_errors(self) -> None:
        """Add to the `remarks` what has come on its standard error."""
        if chunk := self._read(self._errors):
            self.transcript.add("!", chunk)
            self.remarks.add(chunk)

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
        if self.run.outcome is not None:
            return " (it has exited, and a process that it started holds its output)"
        doing = activity(self.run.processes())
        if doing == "computing":
            return " (it was still computing)"
        if doing != "reading" or self._terminal:
            return ""
        if self._heard.strip():
            return " (it was waiting for input, and its last line has no newline)"
        return " (it was waiting for input: does it flush its output?)"

    def _search(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        # A long line is searched once, when it is complete, and not again for each of its parts.
        if len(self._heard) > _LONG_LINE and b"\n" not in self._heard:
            return None
        return pattern.search(self._heard)

    def _has_died(self) -> bool:
        """Whether it has exited, unless as a launcher does: in success, handing on its input."""
        if self.run.outcome == 0 and self._open:
            return not self._terminal and bool(_poll(self._input) & select.POLLERR)
        return self.run.outcome is not None

    def _living(self) -> list[ProcessInfo]:
        return [each for each in self.run.processes() if b"Z" not in each.states.values()]

    def _awaits_us(self) -> bool:
        return self._is_listening and bool(_poll(self._output) & select.POLLIN)

    def _on_output(self) -> None:
        if self.run.is_awaited:
            self.run.wake()
        else:
            self._is_listening = False
            self._loop.remove_reader(self._output)

    def _listen_to_errors(self) -> None:
        if self._errors in self._open:
            self._loop.add_reader(self._errors, self._on_errors)

    def _on_errors(self) -> None:
        self.read_errors()
        if not (self.remarks.room or self.run.is_awaited) and self._errors in self._open:
            # A flood between turns must not take the time that other programs need.
            self._loop.remove_reader(self._errors)
            self._pause = self._loop.call_later(_FLOOD_PAUSE_SECONDS, self._listen_to_errors)

    def _write(self) -> None:
        try:
            if self._unsent:
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""  # It has gone, and its output will tell how.

    def _read(self, fd: int) -> bytes:
        if fd not in self._open:
            return b""
        try:
            chunk = os.read(fd, _CHUNK)
        except BlockingIOError:
            return b""
        except OSError:
            chunk = b""  # Linux reports the end of a terminal's output as an error.
        if not chunk:
            self._open.remove(fd)
            self._loop.remove_reader(fd)
        return chunk

    def _read_output(self) -> bool:
        """Read what there is, and say whether there was any."""
        if chunk := self._read(self._output):
            self.transcript.add("<", chunk)
            self._ever_spoke = True
            self._heard += chunk
            self._since_told += len(chunk)
            if self._since_told > self.max_output:
                what = f"printed more than {self.max_output >> 20} MiB without answering"
                raise ProgramError("unreadable", what)
        return bool(chunk)

    async def _exit_cause(self) -> ProgramError:
        looks = 0
        while (status := self.run.outcome) is None:
            # Only a look that finds it alive and at rest counts, as the machine may be busy.
            alive = self._living()
            looks += bool(alive) and activity(alive) != "computing"
            if looks == _LOOKS_FOR_DEATH:
                return ProgramError("crashed", "closed its output without answering")
            await self.run.pause(_LOOK_SECONDS)
        self.read_errors()
        if isinstance(status, ProgramError):
            return status
        how = f"exited with status {status} without answering"
        if status < 0:
            how = f"crashed: {signal.strsignal(-status)}"
        lines = self.transcript.lines()
        asked = max((n for n, line in enumerate(lines) if line.startswith(">")), default=0)
        since = asked if self._ever_spoke else 0
        last_words = [line[2:] for line in lines[since:] if line.startswith("!")]
        return death(how, status, reversed(last_words), self._ever_spoke)


async def run_to_end(
    program: Program, seconds: float, writable: Path | None = None
) -> tuple[int, str]:
    """Run a command such as a compiler, with no input. Gives its status and its output's start.

    It has `seconds` of its own, and in a sandbox may change only `writable`. If it cannot start or
    passes a limit, the status is not 0 and the output's last line says why. Raises HostingError.
    """
    output = bytearray()
    try:
        with ExitStack() as undo:
            with ExitStack() as theirs:
                reading, writing = os.pipe()
                _close_later(undo, reading, theirs, writing)
                streams = theirs.enter_context(open(os.devnull)).fileno(), writing, writing
                run = Run(program, streams, lambda: False, writable=writable)
            undo.callback(run.stop)
            await run.start_clock(seconds)
            outcome = await _collect(run, reading, output)
    except OutOfTimeError:
        outcome = ProgramError("too_slow", f"did not finish within {seconds:g} seconds")
    except HostingError:
        raise
    except ProgramError as error:
        outcome = error
    text = output[:MAX_LOG].decode(errors="replace")
    if len(output) > MAX_LOG:
        text += "\n[The rest of the output is left out.]\n"
    if isinstance(outcome, ProgramError):
        return 1, f"{text.rstrip()}\nThe command {outcome}.\n".lstrip()
    return outcome, text


async def _collect(run: Run, pipe: int, output: bytearray) -> int | ProgramError:
    """Read a run's output until it ends, keeping one byte more than a log has room for."""
    while True:
        outcome = run.outcome
        with suppress(BlockingIOError):
            output += os.read(pipe, _CHUNK)[: MAX_LOG + 1 - len(output)]
        if outcome is not None:
            return outcome
        await run.pause(_FLOOD_PAUSE_SECONDS)


def _poll(fd: int) -> int:
    """A descriptor's present state, as `select.POLL*` flags."""
    poller = select.poll()
    poller.register(fd, select.POLLIN)
    return sum(flags for _, flags in poller.poll(0))


def _close_later(undo: ExitStack, our_end: int, theirs: ExitStack, their_end: int) -> None:
    undo.callback(os.close, our_end)
    theirs.callback(os.close, their_end)
    os.set_blocking(our_end, False)
