"""Talking to a program's process: sending lines, waiting for output, and explaining failures."""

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
from fliplog.host.programs.errors import HostingError, ProgramError, classify_exit
from fliplog.host.programs.output import StderrCapture, Transcript
from fliplog.host.programs.run import ProgramRun, TimeLimitError
from fliplog.host.programs.supervisors import Program, SupervisorPool

MAX_OUTPUT_BYTES = 1 << 20
"""Bytes that a program may print between two lines that we send it."""

MAX_LOG_BYTES = 64 << 10
"""Bytes of output that `run_to_end` keeps."""

_LONG_LINE_BYTES = 4096
_CHUNK_BYTES = 64 << 10
_FIRST_POLL_SECONDS, _POLL_SECONDS = 0.001, 0.01
_FLOOD_PAUSE_SECONDS = 0.01
_MAX_POLLS_FOR_EXIT = 100


class Process:
    """A running program, with the host's ends of its standard input, output and error.

    Output is read only while an answer is awaited, so an idle program cannot keep us busy. Standard
    error is read all the time, so that a program that ponders aloud does not block.
    """

    def __init__(
        self, program: Program, on_terminal: bool = False, pool: SupervisorPool | None = None
    ) -> None:
        self.max_output_bytes = MAX_OUTPUT_BYTES
        self.captured_stderr, self.transcript = StderrCapture(), Transcript()
        self._loop, self._terminal = asyncio.get_running_loop(), ""
        self._unparsed = self._unsent = b""
        self._bytes_since_sent, self._has_printed, self._is_listening = 0, False, False
        self._pause: asyncio.TimerHandle | None = None
        try:
            with ExitStack() as undo, ExitStack() as theirs:
                streams = self._open_streams(on_terminal, undo, theirs)
                self.run = ProgramRun(program, streams, self._is_blocked_by_host, pool)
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

    def send_line(self, line: bytes) -> None:
        """Queue a line for the program's input. It is written while `expect` waits."""
        line += b"\n"
        self.transcript.add(">", line)
        self._unsent += line
        self._bytes_since_sent = 0

    async def expect(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """Wait for output that matches, skipping all else. A pattern never spans two lines.

        Raises ProgramError, or TimeLimitError if the run's clock runs out.
        """
        while not (found := self._search(pattern)):
            self._unparsed = self._unparsed[self._unparsed.rfind(b"\n") + 1 :]
            if self._output not in self._open:
                raise await self._exit_cause()
            # The status comes first: all that it wrote before it died is then there to be read.
            if self._has_exited():
                if not self._read_output():
                    raise await self._exit_cause()
                continue
            self._write()
            if not self._is_listening:
                self._is_listening = True
                self._loop.add_reader(self._output, self._on_output)
            # Nothing wakes us when there is room to write, or when a launcher's child has gone.
            must_poll = self._unsent or self.run.outcome is not None
            await (self.run.pause(_FIRST_POLL_SECONDS) if must_poll else self.run.wait())
            self._read_output()
        self._unparsed = self._unparsed[found.end() :]
        return found

    async def until_ready(self) -> None:
        """Wait until the program only waits for input, or has ended. Raises as `expect` does."""
        pause, busy_at = _FIRST_POLL_SECONDS, time.monotonic()
        while True:
            await self.run.pause(pause)
            if self._has_exited() or (seen := readiness(self.run.processes())) == "reading":
                return
            # It must stay idle, as one poll of several processes may catch each while it waits.
            if seen == "busy":
                busy_at = time.monotonic()
            elif time.monotonic() - busy_at > 2 * _POLL_SECONDS:
                return
            pause = min(1.5 * pause, _POLL_SECONDS)

    async def check_alive(self) -> None:
        """Raise a ProgramError with the cause if the program has ended."""
        if self._has_exited() or not self._live_processes():
            raise await self._exit_cause()

    def discard_output(self) -> None:
        """Drop what it has printed and we have not used."""
        self._read_output()
        self._unparsed = b""

    def read_errors(self) -> None:
        """Read what has arrived on standard error, for the transcript and the turn's note."""
        if chunk := self._read(self._errors):
            self.transcript.add("!", chunk)
            self.captured_stderr.add(chunk)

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
        """A hint, in brackets, at why the program has not answered; empty if there is none."""
        if self.run.outcome is not None:
            return " (it has exited, and a process that it started holds its output)"
        doing = activity(self.run.processes())
        if doing == "computing":
            return " (it was still computing)"
        if doing != "reading" or self._terminal:
            return ""
        if self._unparsed.strip():
            return " (it was waiting for input, and its last line has no newline)"
        return " (it was waiting for input: does it flush its output?)"

    def _search(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        # A long line is searched once, when it is complete, and not again for each of its parts.
        if len(self._unparsed) > _LONG_LINE_BYTES and b"\n" not in self._unparsed:
            return None
        return pattern.search(self._unparsed)

    def _has_exited(self) -> bool:
        """Whether it has exited. A launcher that succeeded and left a child reading has not."""
        if self.run.outcome == 0 and self._open:
            return not self._terminal and bool(_poll(self._input) & select.POLLERR)
        return self.run.outcome is not None

    def _live_processes(self) -> list[ProcessInfo]:
        return [each for each in self.run.processes() if b"Z" not in each.states.values()]

    def _is_blocked_by_host(self) -> bool:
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
        if not (self.captured_stderr.room or self.run.is_awaited) and self._errors in self._open:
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
            chunk = os.read(fd, _CHUNK_BYTES)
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
            self._has_printed = True
            self._unparsed += chunk
            self._bytes_since_sent += len(chunk)
            if self._bytes_since_sent > self.max_output_bytes:
                what = f"printed more than {self.max_output_bytes >> 20} MiB without answering"
                raise ProgramError("unreadable", what)
        return bool(chunk)

    async def _exit_cause(self) -> ProgramError:
        polls = 0
        while (status := self.run.outcome) is None:
            # Only a poll that finds it alive and idle counts, as the machine may be busy.
            alive = self._live_processes()
            polls += bool(alive) and activity(alive) != "computing"
            if polls == _MAX_POLLS_FOR_EXIT:
                return ProgramError("crashed", "closed its output without answering")
            await self.run.pause(_POLL_SECONDS)
        self.read_errors()
        if isinstance(status, ProgramError):
            return status
        how = f"exited with status {status} without answering"
        if status < 0:
            how = f"crashed: {signal.strsignal(-status)}"
        lines = self.transcript.lines()
        asked = max((n for n, line in enumerate(lines) if line.startswith(">")), default=0)
        since = asked if self._has_printed else 0
        stderr_lines = [line[2:] for line in lines[since:] if line.startswith("!")]
        return classify_exit(how, status, reversed(stderr_lines), self._has_printed)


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
                run = ProgramRun(program, streams, lambda: False, writable=writable)
            undo.callback(run.stop)
            await run.start_clock(seconds)
            outcome = await _collect(run, reading, output)
    except TimeLimitError:
        outcome = ProgramError("too_slow", f"did not finish within {seconds:g} seconds")
    except HostingError:
        raise
    except ProgramError as error:
        outcome = error
    text = output[:MAX_LOG_BYTES].decode(errors="replace")
    if len(output) > MAX_LOG_BYTES:
        text += "\n[The rest of the output is left out.]\n"
    if isinstance(outcome, ProgramError):
        return 1, f"{text.rstrip()}\nThe command {outcome}.\n".lstrip()
    return outcome, text


async def _collect(run: ProgramRun, pipe: int, output: bytearray) -> int | ProgramError:
    """Read a run's output until it ends, keeping one byte more than a log has room for."""
    while True:
        outcome = run.outcome
        with suppress(BlockingIOError):
            output += os.read(pipe, _CHUNK_BYTES)[: MAX_LOG_BYTES + 1 - len(output)]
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
