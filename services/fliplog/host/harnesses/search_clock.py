"""Clocks for a search that leave out the time for which it waited for a core.

Linux counts that wait in /proc/PID/schedstat. Elsewhere, these are wall clocks.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic, sleep

_REFRESH_SECONDS = 0.001
_WALL_CLOCKS = ("time", "monotonic", "perf_counter")
_CPU_CLOCKS = ("process_time", "thread_time")


class SchedulerStats:
    """A reader of the Linux scheduler's statistics for one process. Close it after use."""

    def __init__(self, pid: int) -> None:
        self._pid, self._file = pid, -1
        with suppress(OSError):
            self._file = os.open(f"/proc/{pid}/schedstat", os.O_RDONLY)

    def close(self) -> None:
        with suppress(OSError):
            os.close(self._file)

    def times(self) -> tuple[float, float]:
        """The seconds that it has run, and has waited for a core. A wait counts once it is over."""
        try:
            ran, waited, _ = os.pread(self._file, 128, 0).split()
        except (OSError, ValueError):
            return 0.0, 0.0
        return int(ran) / 1e9, int(waited) / 1e9

    def may_be_waiting(self) -> bool:
        """Whether it wants a core. Linux does not say whether it has one."""
        with suppress(OSError), open(f"/proc/{self._pid}/stat", "rb") as file:
            return self._file >= 0 and file.read().rpartition(b")")[2].split()[:1] == [b"R"]
        return False


class SearchStopwatch:
    """A stopwatch for a search's new process, which leaves out its waits for a core."""

    def __init__(self, scheduler: SchedulerStats, started: float) -> None:
        self._scheduler, self._started = scheduler, started
        self._sampled_at, self._ran, self._seconds = started, 0.0, 0.0

    def read(self) -> float:
        """A lower bound on the seconds that the search has had."""
        now, uncertain = monotonic(), self._scheduler.may_be_waiting()
        ran, waited = self._scheduler.times()
        if not uncertain:
            self._seconds = now - self._started - waited
        elif ran > self._ran:
            # It has run since the last look, so a wait that was then under way is counted by now.
            self._seconds = max(self._seconds, self._sampled_at - self._started - waited, ran)
        self._sampled_at, self._ran = now, ran
        return self._seconds

    def estimate(self) -> float:
        """An upper bound on those seconds, which is exact unless it now waits for a core."""
        return monotonic() - self._started - self._scheduler.times()[1]


class SearchClock:
    """The `time` module as a search sees it: its own time, running `rate` times as fast.

    A Strategy is told its limit in whole seconds, at least 1, and may use all of it, which a turn
    of 1 s has no room for. So its clocks reach that limit just when the search is to be stopped.
    """

    def __init__(self) -> None:
        self._scheduler: SchedulerStats | None = None
        self._origins: dict[Callable[[], float], float] = {}
        self._rate = 1.0
        self._started = self._sampled_at = self._waited = self._own = 0.0

    def install(self) -> None:
        """Replace the functions of `time`, before a student's file imports them by name."""
        for names, read in ((_WALL_CLOCKS, self._wall), (_CPU_CLOCKS, self._cpu)):
            for name in names:
                clock = partial(read, getattr(time, name))
                setattr(time, name, clock)
                setattr(time, f"{name}_ns", partial(lambda clock: int(clock() * 1e9), clock))
        vars(time)["sleep"] = self._sleep

    def start(self, rate: float, started: float) -> None:
        """Switch from the real clocks to these. Call it in the search's new process."""
        self._scheduler, self._rate, self._started = SchedulerStats(os.getpid()), rate, started

    def _wall(self, real: Callable[[], float]) -> float:
        if not self._scheduler:
            return real()
        if real not in self._origins:
            self._origins[real] = real() - (monotonic() - self._started)
        now = monotonic()
        if now - self._sampled_at > _REFRESH_SECONDS:
            self._sampled_at, self._waited = now, self._scheduler.times()[1] or self._waited
        self._own = max(self._own, now - self._started - self._waited)
        return self._origins[real] + self._own * self._rate

    def _cpu(self, real: Callable[[], float]) -> float:
        return real() * self._rate

    def _sleep(self, seconds: float) -> None:
        sleep(seconds / self._rate)
