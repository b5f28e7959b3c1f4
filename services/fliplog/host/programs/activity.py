"""Reading from /proc what a program's processes are doing. Without Linux, nothing is found."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

Activity = Literal["computing", "reading", "unknown"]
Readiness = Literal["busy", "resting", "reading"]

TICK_SECONDS = 1 / os.sysconf("SC_CLK_TCK")
"""The unit in which the time of collected children is known."""

_READING = re.compile(rb"pipe_read|tty_read|wait_woken")
# A kernel that names no wait channel says 0. A writer waits for us as much as a reader does.
_WAITING = re.compile(_READING.pattern + rb"|pipe_write|poll|select|^0$")
_STATE, _CHILDREN_TIMES, _THREADS = 0, slice(13, 15), 17


class ProcessInfo(NamedTuple):
    """A process: its threads' states by folder, its children, and reaped children's CPU time."""

    pid: int
    states: dict[str, bytes]
    children: list[int]
    collected_seconds: float


def process_tree(pid: int) -> Iterator[ProcessInfo]:
    """A process, and then its descendants."""
    due = [pid]
    while due:
        with suppress(OSError, IndexError):  # It has ended meanwhile.
            process = _info(due.pop())
            due += process.children
            yield process


def descendants(pid: int) -> list[ProcessInfo]:
    return list(process_tree(pid))[1:]


def processor_seconds(pid: int) -> float:
    """The time for which a process's threads, live or ended, have run; 0 once it has gone."""
    try:
        return time.clock_gettime(~pid << 3 | 2)  # The clock that clock_getcpuclockid(3) gives.
    except OSError:
        return 0.0


def first_pid_below_bwrap(pid: int) -> int:
    """The first process in a tree that is not bubblewrap."""
    with suppress(OSError):
        return next(
            (p.pid for p in process_tree(pid) if _read(f"/proc/{p.pid}/comm") != b"bwrap\n"), pid
        )
    return pid


def readiness(processes: list[ProcessInfo]) -> Readiness:
    """Whether a program is `reading` its input, is `resting` in some other wait, or is `busy`."""
    found: Readiness = "resting"
    for process in processes:
        with suppress(OSError):
            states = set(process.states.values())
            if states & {b"R", b"D"}:
                found = "busy"
                continue
            waits = {thread: _read(f"{thread}/wchan") for thread in process.states}
            if any(_READING.search(waits[thread]) and _is_on_input(thread) for thread in waits):
                return "reading"
            if not (
                process.children or b"Z" in states or any(map(_WAITING.search, waits.values()))
            ):
                found = "busy"
    return found


def activity(processes: list[ProcessInfo]) -> Activity:
    """What a silent program is doing.

    It is `computing` if any thread can run, and `reading` if each process is blocked on a pipe or
    waits for one that is. A program that sleeps or waits for the network is neither.
    """
    waits = []
    for process in processes:
        if b"R" in process.states.values():
            return "computing"
        if b"Z" not in process.states.values():
            with suppress(OSError):
                waits.append(b" ".join(_read(f"{thread}/wchan") for thread in process.states))
    others = [wait for wait in waits if b"do_wait" not in wait]
    return "reading" if others and all(b"pipe_read" in wait for wait in others) else "unknown"


def _info(pid: int) -> ProcessInfo:
    status = _status(f"/proc/{pid}")
    if status[_THREADS] == b"1":
        states = {f"/proc/{pid}/task/{pid}": status[_STATE]}
    else:
        states = {}
        for thread in (f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")):
            with suppress(OSError, IndexError):
                states[thread] = _status(thread)[_STATE]
    children: list[int] = []
    for thread in states:
        with suppress(OSError):
            children += map(int, _read(f"{thread}/children").split())
    collected = sum(map(int, status[_CHILDREN_TIMES])) * TICK_SECONDS
    return ProcessInfo(pid, states, children, collected)


def _is_on_input(thread: str) -> bool:
    """Whether a thread's system call is on descriptor 0. Not every user may know."""
    with suppress(OSError):
        return _read(f"{thread}/syscall").split()[1:2] == [b"0x0"]
    return False


def _status(folder: str) -> list[bytes]:
    return _read(f"{folder}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    fd = os.open(path, os.O_RDONLY)
    try:
        return os.read(fd, 4096)
    finally:
        os.close(fd)
