"""What a silent program is doing, as Linux's /proc tells it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

Activity = Literal["computing", "reading", "unknown"]


def activity(groups: Collection[int], ignored: int) -> Activity:
    """The activity of the processes in these groups, but for the one that is `ignored`.

    They are `computing` if any thread can run, and `reading` if each process is blocked on a pipe
    or waits for one that is. A program that sleeps or waits for the network is neither.
    """
    return _activity(_processes(groups, ignored))


def sandbox_activity(launcher: int) -> Activity:
    """The activity of the program in the sandbox that this process started."""
    processes = []
    for process in sandboxed_processes(launcher):
        with suppress(OSError):  # It has ended meanwhile.
            processes.append(_threads(process))
    return _activity(processes)


def sandboxed_processes(launcher: int) -> list[Path]:
    """The /proc folders of the live processes below a sandbox's first, which is ours."""
    children: dict[int, list[Path]] = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, parent, *_ = _status(process)
            if state != "Z":
                children.setdefault(int(parent), []).append(process)
    below, inside = children.pop(launcher, []), []
    our_depth = len(_namespace_ids(Path("/proc/self")))
    while below:
        process = below.pop()
        below += children.pop(int(process.name), [])
        with suppress(OSError):
            if _namespace_ids(process)[our_depth:] not in ([], [b"1"]):
                inside.append(process)
    return inside


def _namespace_ids(process: Path) -> list[bytes]:
    """A process's id in each pid namespace that it is in, the outermost first."""
    return (process / "status").read_bytes().partition(b"\nNSpid:")[2].split(b"\n")[0].split()


def _activity(processes: Iterable[list[tuple[str, str]]]) -> Activity:
    waits = []
    for threads in processes:
        if any(state == "R" for state, _ in threads):
            return "computing"
        waits.append(" ".join(channel for _, channel in threads))
    others = [wait for wait in waits if "do_wait" not in wait]
    return "reading" if others and all("pipe_read" in wait for wait in others) else "unknown"


def _processes(groups: Collection[int], ignored: int) -> Iterator[list[tuple[str, str]]]:
    """For each live process, its threads' states and wait channels."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has ended meanwhile.
            state, _, group, *_ = _status(process)
            if int(group) in groups and int(process.name) != ignored and state != "Z":
                yield _threads(process)


def _threads(process: Path) -> list[tuple[str, str]]:
    threads = (process / "task").iterdir()
    return [(_status(each)[0], (each / "wchan").read_text()) for each in threads]


def _status(task: Path) -> list[str]:
    return (task / "stat").read_text(errors="replace").rpartition(")")[2].split()
