"""What a silent program is doing, as Linux's /proc tells it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

Activity = Literal["computing", "reading", "unknown"]


def activity(groups: Collection[int], ignored: int) -> Activity:
    """The activity of the processes in these groups, but for the one that is `ignored`.

    They are `computing` if any thread can run, and `reading` if each process is blocked on a pipe
    or waits for one that is. A program that sleeps or waits for the network is neither.
    """
    waits = []
    for threads in _processes(groups, ignored):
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
                threads = (process / "task").iterdir()
                yield [(_status(each)[0], (each / "wchan").read_text()) for each in threads]


def _status(task: Path) -> list[str]:
    return (task / "stat").read_text(errors="replace").rpartition(")")[2].split()
