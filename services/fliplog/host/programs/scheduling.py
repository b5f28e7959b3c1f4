"""What Linux's scheduler says of a program and its descendants. Elsewhere it says nothing."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_READING = re.compile("pipe_read|tty_read|wait_woken")
# A kernel that names no wait channel says 0. A writer waits for us as much as a reader does.
_WAITING = re.compile(f"{_READING.pattern}|pipe_write|poll|select|^0$")
_ONE_CORE = 1.25
"""The most demand for cores, as a share of the time, that one thread at a time explains."""


class CoreTime(NamedTuple):
    """The seconds for which a thread has run, and has waited in a run queue."""

    ran: float
    waited: float


def awaits_input(pid: int) -> bool:
    """Whether a program has nothing to do until it is told something, or has ended."""
    idle = True
    for process, has_children in _family(pid):
        with suppress(OSError):  # It has ended meanwhile.
            threads = {each: _status(each)[0] for each in (process / "task").iterdir()}
            if {"R", "D"} & set(threads.values()):
                idle = False
            elif any(map(_reads_standard_input, threads)):
                return True
            elif not has_children and "Z" not in threads.values():
                idle &= any(_WAITING.search((each / "wchan").read_text()) for each in threads)
    return idle


def core_times(pid: int, with_orphans: bool = False) -> dict[Path, CoreTime]:
    """The times of a program's threads, and of the children that each process has buried.

    Finding the orphans in its process group takes a look at every process of the machine.
    """
    times = {}
    for process in {each for each, _ in _family(pid)}.union(_group(pid) if with_orphans else ()):
        with suppress(OSError):
            buried = sum(map(int, _status(process)[13:15])) / os.sysconf("SC_CLK_TCK")
            times[process] = CoreTime(buried, 0)
            for thread in (process / "task").iterdir():
                ran, waited, _ = (thread / "schedstat").read_text().split()
                times[thread] = CoreTime(int(ran) / 1e9, int(waited) / 1e9)
    return times


def starvation(
    before: Mapping[Path, CoreTime], after: Mapping[Path, CoreTime], seconds: float
) -> float:
    """How many of these `seconds` others kept a program from a core.

    One that wanted more than one core may have been in its own way, and is allowed nothing.
    """
    pairs = [(before.get(thread, CoreTime(0, 0)), last) for thread, last in after.items()]
    ran = sum(last.ran - first.ran for first, last in pairs)
    waited = sum(last.waited - first.waited for first, last in pairs)
    return waited if ran + waited <= _ONE_CORE * seconds else 0.0


def _family(pid: int) -> Iterator[tuple[Path, bool]]:
    """A process and its descendants, and whether each has children."""
    due = [str(pid)]
    while due:
        process = Path("/proc", due.pop())
        with suppress(OSError):
            lists = [each.read_text() for each in process.glob("task/*/children")]
            due += (children := " ".join(lists).split())
            yield process, bool(children)


def _group(pid: int) -> Iterator[Path]:
    with suppress(OSError):
        group = os.getpgid(pid)
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if os.getpgid(int(process.name)) == group:
                    yield process


def _reads_standard_input(thread: Path) -> bool:
    with suppress(PermissionError, FileNotFoundError):
        if _READING.search((thread / "wchan").read_text()):
            return (thread / "syscall").read_text().split()[1:2] == ["0x0"]
    return False


def _status(task: Path) -> list[str]:
    return (task / "stat").read_text(errors="replace").rpartition(")")[2].split()
