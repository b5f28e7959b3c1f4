"""The ways in which a program fails to give a move."""

import re
from collections.abc import Iterable

from fliplog.display.terminal import printable
from fliplog.protocol.notes import FaultKind
from fliplog.rules import Square

_NO_MEMORY = re.compile(
    r"MemoryError|bad_alloc|cannot allocate memory|out of memory|OutOfMemory|memory exhausted"
    r"|memory allocation of \d+ bytes failed|(?:unable|failed) to allocate",
    re.IGNORECASE,
)
_NO_SCRIPT = re.compile(r"^\S*python[\d.]*: can't open file |^Error: Unable to access jarfile ")
_SHELL_CANNOT_RUN = (126, 127)


class ProgramError(Exception):
    """A failure to give a move. `str()` completes "The program …", short and safe to print.

    `said` is the answer that was at fault, and `square` the illegal move that it named.
    """

    def __init__(
        self, kind: FaultKind, what: str, said: str = "", square: Square | None = None
    ) -> None:
        super().__init__(what)
        self.kind: FaultKind = kind
        self.said, self.square = said, square

    @property
    def is_crash(self) -> bool:
        return self.kind in ("crashed", "out_of_memory")


class HostingError(ProgramError):
    """A failure of this machine to run a program. It must not cost a hosted program a game."""

    def __init__(self, what: str) -> None:
        super().__init__("not_started", what)


def excerpt(text: str, max_length: int = 160) -> str:
    """The beginning of a program's text, with each control character spelled out."""
    return printable(text if len(text) <= max_length else f"{text[:max_length]}…")


def classify_exit(
    how: str, status: int, stderr_lines: Iterable[str], has_printed: bool
) -> ProgramError:
    """The fault of a program that exited, judged by its status and its standard error."""
    for line in stderr_lines:
        if _NO_MEMORY.search(line):
            return ProgramError("out_of_memory", f"ran out of memory and {how}", line)
        if _NO_SCRIPT.search(line) and not has_printed:
            return ProgramError("not_started", f"could not be started: {excerpt(line)}", line)
    if status in _SHELL_CANNOT_RUN and not has_printed:
        why = f"status {status} means that a command or a library is missing or cannot be run"
        return ProgramError("not_started", f"could not be started: {why}")
    return ProgramError("crashed", how)
