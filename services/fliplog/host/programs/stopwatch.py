"""Measuring a program's time for a turn, without its waits for a core or for the host."""

import os
import time
from collections.abc import Callable

from fliplog.host.programs.activity import TICK_SECONDS, process_tree, processor_seconds

MAX_GAP_SECONDS = 0.1
"""The most sleep that one sample charges. In a longer gap the host, or the machine, stalled."""
QUICK_SECONDS = 0.002
"""A turn this short is charged whole, since sampling would cost more than it could correct."""

_CORES = os.cpu_count() or 1


class ProgramStopwatch:
    """A stopwatch for the time that a supervisor's program would take on an idle machine.

    That is its processor time, divided among the threads that run in parallel, plus the time in
    which they all slept. Linux counts the first, and the second is found by sampling. Without /proc
    a program seems always asleep, and so is charged by the wall clock.
    """

    def __init__(self, supervisor: int) -> None:
        self._supervisor = supervisor
        self._began = self._sampled_at = self._read_at = 0.0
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
        self._began = self._sampled_at = time.monotonic()
        self.seconds, self._threads = 0.0, 1

    def sample(self, is_blocked_by_host: Callable[[], bool]) -> None:
        """Bring `seconds` up to date. Sleep is free if the program is now waiting for the host."""
        processor, runnable = self._measure()
        at = time.monotonic()
        self._threads = min(runnable, _CORES) or self._threads
        spent = max(0.0, processor - self._processor) / self._threads
        if not runnable and not is_blocked_by_host():
            spent += min(at - self._sampled_at, MAX_GAP_SECONDS)
        self.seconds, self._sampled_at = min(self.seconds + spent, at - self._began), at
        # A collected child's time is rounded down at first, and must not be charged again later.
        self._processor = min(max(self._processor, processor), processor + 2 * TICK_SECONDS)

    def stop(self) -> float:
        """The seconds since `start`, now that the program has answered or failed."""
        if (elapsed := time.monotonic() - self._began) <= QUICK_SECONDS:
            return elapsed
        self.sample(lambda: True)
        return self.seconds

    def _measure(self) -> tuple[float, int]:
        """All the processor time that the program has had, and how many threads want more."""
        found = list(process_tree(self._supervisor))
        own = found[1:]
        self._collected = sum(process.collected_seconds for process in found)
        self._only_process = own[0].pid if len(own) == 1 else None
        runnable = sum(state == b"R" for process in own for state in process.states.values())
        return self._collected + sum(processor_seconds(process.pid) for process in own), runnable
