"""The ways in which a program fails to give a move."""

import re
from collections.abc import Iterable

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
    def is_death(self) -> bool:
        return self.kind in ("crashed", "out_of_memory")


class HostingError(ProgramError):
    """A failure of this machine to run a program. It must not cost a hosted program a game."""

    def __init__(self, what: str) -> None:
        super().__init__("not_started", what)


def printable(text: str, most: int = 160) -> str:
    """Cut a program's output short, and spell out each control character."""
    cut = text if len(text) <= most else f"{text[:most]}…"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in cut)


def death(how: str, status: int, last_words: Iterable[str], ever_spoke: bool) -> ProgramError:
    """Name a program's death by its exit status and the last lines of its standard error."""
    for line in last_words:
        if _NO_MEMORY.search(line):
            return ProgramError("out_of_memory", f"ran out of memory and {how}", line)
        if _NO_SCRIPT.search(line) and not ever_spoke:
            return ProgramError("not_started", f"could not be started: {printable(line)}", line)
    if status in _SHELL_CANNOT_RUN and not ever_spoke:
        why = f"status {status} means that a command or a library is missing or cannot be run"
        return ProgramError("not_started", f"could not be started: {why}")
    return ProgramError("crashed", how)
