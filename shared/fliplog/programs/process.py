"""A program's process: text in, text out, the ways it can fail, and nothing left behind."""

import asyncio
import os
import pty
import re
import signal
import subprocess
import termios
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

FaultKind = Literal["crash", "hang", "flood", "unreadable", "illegal", "unsupported"]
MOST_OUTPUT = 1 << 20
"""Bytes that a program may print between two things that we say to it."""

_LINES_KEPT = 16
_LINE_KEPT = 400
# The watchdog leads the program's process group, and kills it when we die, however we die.
_WATCHDOG = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")


class ProgramError(Exception):
    """A failure to give a move. `str()` completes "The program …", short and safe to print."""

    def __init__(self, kind: FaultKind, what: str) -> None:
        super().__init__(what)
        self.kind = kind


def printable(text: str, most: int = 160) -> str:
    """Cut a program's output short, and spell out each control character."""
    cut = text if len(text) <= most else f"{text[:most]}…"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in cut)


@dataclass(frozen=True)
class Program:
    """A command line. `env` replaces our environment; either way no FLIPLOG_* is passed on."""

    command: Sequence[str]
    env: Mapping[str, str] | None = None
    cwd: Path | None = None

    def environment(self) -> dict[str, str]:
        given = os.environ if self.env is None else self.env
        return {k: v for k, v in given.items() if not k.upper().startswith("FLIPLOG_")}


class Process:
    """A running program, in a process group of its own that ends at `stop` or when we die.

    Output is read only while an answer is awaited, so an idle program cannot keep us busy.
    """

    def __init__(self, program: Program, on_terminal: bool = False) -> None:
        self._heard = self._unsent = b""
        self._since_told = 0
        self._lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self._watching = ExitStack()
        self._unfinished = {"<": b"", "!": b""}
        try:
            with ExitStack() as undo:
                self._start(program, on_terminal, undo)
                self._undo = undo.pop_all()
        except OSError as error:
            cause = f"{printable(program.command[0])}: {error.strerror}"
            raise ProgramError("crash", f"could not be started: {cause}") from None

    def _start(self, program: Program, on_terminal: bool, undo: ExitStack) -> None:
        self._watchdog = subprocess.Popen(
            _WATCHDOG,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            process_group=0,
        )
        undo.enter_context(self._watchdog)
        with ExitStack() as theirs:
            if on_terminal:
                self._input, stdin = self._output, stdout = pty.openpty()
                _close_later(undo, self._input, theirs, stdin)
                modes = termios.tcgetattr(stdin)
                modes[3] &= ~termios.ECHO
                termios.tcsetattr(stdin, termios.TCSANOW, modes)
            else:
                stdin, self._input = os.pipe()
                _close_later(undo, self._input, theirs, stdin)
                self._output, stdout = os.pipe()
                _close_later(undo, self._output, theirs, stdout)
            errors, stderr = os.pipe()
            _close_later(undo, errors, theirs, stderr)
            self._open = {self._output: "<", errors: "!"}
            self._child = subprocess.Popen(
                program.command,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env=program.environment(),
                cwd=program.cwd,
                process_group=self._watchdog.pid,
            )
        undo.callback(self._child.wait)
        undo.callback(self._kill)

    def stop(self) -> None:
        """Kill the program and all that it started. Safe at any time, also during `expect`."""
        self._watching.close()
        self._open, self._unsent = {}, b""
        self._undo.close()

    def tell(self, line: str) -> None:
        """Queue a line. It is written while we wait for the answer."""
        self._lines.append(f"> {printable(line)}")
        self._unsent += f"{line}\n".encode()
        self._since_told = 0

    async def expect(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """Wait for output that matches, skipping all else. A pattern never spans two lines."""
        while not (found := pattern.search(self._heard)):
            self._heard = self._heard[self._heard.rfind(b"\n") + 1 :]
            if self._output not in self._open:
                raise ProgramError("crash", await self._exit_cause())
            await self._exchange()
        self._heard = self._heard[found.end() :]
        return found

    def transcript(self) -> list[str]:
        """The last lines, safe to print: `>` ours, `<` its output, `!` its standard error."""
        rest = (
            _transcript_line(sign, text) for sign, text in self._unfinished.items() if text.strip()
        )
        return [*self._lines, *rest]

    async def _exchange(self) -> None:
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        with self._watching as watching:
            watching.callback(ready.set)
            for fd in self._open:
                loop.add_reader(fd, ready.set)
                watching.callback(loop.remove_reader, fd)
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
            chunk = os.read(fd, 65536)
        except BlockingIOError:
            return
        except OSError:
            chunk = b""  # Linux reports the end of a terminal's output as an error.
        sign = self._open[fd] if chunk else self._open.pop(fd)
        *lines, rest = (self._unfinished[sign] + chunk).split(b"\n")
        self._unfinished[sign] = rest[:_LINE_KEPT]
        self._lines.extend(
            _transcript_line(sign, line) for line in lines[-_LINES_KEPT:] if line.strip()
        )
        if fd == self._output:
            self._heard += chunk
            self._since_told += len(chunk)
            if self._since_told > MOST_OUTPUT:
                raise ProgramError("flood", "printed more than 1 MiB without answering")

    async def _exit_cause(self) -> str:
        for _ in range(100):
            status = self._child.poll()
            for fd in list(self._open):
                self._read(fd)
            if status is not None and status < 0:
                return f"crashed: {signal.strsignal(-status)}"
            if status is not None:
                return f"exited with status {status} without answering"
            await asyncio.sleep(0.01)
        return "closed its output without answering"

    def _kill(self) -> None:
        # A wrapper such as `timeout` moves to a group of its own.
        moved = [self._child.pid] if self._child.returncode is None else []
        for group in (self._watchdog.pid, *moved):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)


def _close_later(undo: ExitStack, our_end: int, theirs: ExitStack, their_end: int) -> None:
    undo.callback(os.close, our_end)
    theirs.callback(os.close, their_end)
    os.set_blocking(our_end, False)


def _transcript_line(sign: str, line: bytes) -> str:
    return f"{sign} {printable(line[:_LINE_KEPT].decode(errors='replace').rstrip())}"
