"""A program's own time: what a turn took, less the time that it waited for a core or for us."""

import os
import time
from collections.abc import Callable

from fliplog.host.programs.activity import TICK_SECONDS, family, processor_seconds

MAX_GAP_SECONDS = 0.1
"""The most sleep that one look can show. In a longer gap we stood still, and perhaps it did too."""
QUICK_SECONDS = 0.002
"""A turn this short is charged whole, since looking would cost more than it could correct."""

_CORES = os.cpu_count() or 1


class Stopwatch:
    """The time that the descendants of a supervisor would have taken on an idle machine.

    That is their processor time, divided among the threads that run side by side, plus the time in
    which they all slept. Linux counts the first; the second is found by looking every so often.
    Where /proc tells nothing, a program seems always asleep, and so is charged by the wall clock.
    """

    def __init__(self, supervisor: int) -> None:
        self._supervisor = supervisor
        self._began = self._looked_at = self._read_at = 0.0
        self._processor = self._collected = 0.0
        self._only_process: int | None = None
        self._threads = 1
        self.seconds = 0.0

    def start(self) -> None:
        # Among quick turns one reading serves several, and can cost a slow one `QUICK_SECONDS`.
        if time.monotonic() - self._read_at > QUICK_SECONDS:
            if self._only_process:
                self._processor = self._collected + processor_seconds(self._only_process)
            else:
                self._processor, _ = self._measure()
            self._read_at = time.monotonic()
        self._began = self._looked_at = time.monotonic()
        self.seconds, self._threads = 0.0, 1

    def look(self, awaits_us: Callable[[], bool]) -> None:
        """Bring `seconds` up to date. Sleep is not charged if the program `awaits_us` by now."""
        processor, runnable = self._measure()
        at = time.monotonic()
        self._threads = min(runnable, _CORES) or self._threads
        spent = max(0.0, processor - self._processor) / self._threads
        if not runnable and not awaits_us():
            spent += min(at - self._looked_at, MAX_GAP_SECONDS)
        self.seconds, self._looked_at = min(self.seconds + spent, at - self._began), at
        # A collected child's time is rounded down at first, and must not be charged again later.
        self._processor = min(max(self._processor, processor), processor + 2 * TICK_SECONDS)

    def stop(self) -> float:
        """The seconds since `start`, now that the program has answered or failed."""
        if (elapsed := time.monotonic() - self._began) <= QUICK_SECONDS:
            return elapsed
        self.look(lambda: True)
        return self.seconds

    def _measure(self) -> tuple[float, int]:
        """All the processor time that the program has had, and how many threads want more."""
        found = list(family(self._supervisor))
        own = found[1:]
        self._collected = sum(process.collected_seconds for process in found)
        self._only_process = own[0].pid if len(own) == 1 else None
        runnable = sum(state == b"R" for process in own for state in process.states.values())
        return self._collected + sum(processor_seconds(process.pid) for process in own), runnable
