"""Arena time: this process's monotonic clock plus an offset. It never goes back.

It starts at the machine's wall clock. A process that opens the database then takes the arena's
own time from there, and a service keeps in step with the others: see `features/clock/`.
"""

import sys
import time
from collections.abc import Callable

# Unlike `time.monotonic`, these go on while the machine sleeps.
if sys.platform == "linux":

    def ticks() -> int:
        """Milliseconds from an arbitrary start, which no change of the wall clock disturbs."""
        return time.clock_gettime_ns(time.CLOCK_BOOTTIME) // 1_000_000

elif sys.platform == "darwin":

    def ticks() -> int:
        return time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1_000_000

else:

    def ticks() -> int:
        return time.monotonic_ns() // 1_000_000


def wall_time() -> int:
    """Milliseconds since 1970 by this machine's wall clock, which may be wrong or be stepped."""
    return time.time_ns() // 1_000_000


class ArenaClock:
    """A clock in milliseconds since 1970, which runs on `ticks` and begins at a `guess`."""

    def __init__(self, ticks: Callable[[], int], guess: int) -> None:
        self._ticks, self._offset, self._floor = ticks, guess - ticks(), 0
        self._is_guess = True

    def now(self) -> int:
        at = self._ticks() + self._offset
        return at if at > self._floor else self._floor

    def start_at(self, at: int) -> None:
        """Replace the first guess. A clock that was started before only moves forward."""
        if self._is_guess:
            self._offset, self._is_guess = at - self._ticks(), False
        else:
            self.shift(max(0, at - self.now()))

    def shift(self, ms: int) -> None:
        """Jump forward; or, for a negative `ms`, stand still for that long."""
        self._floor = self.now()
        self._offset += ms


CLOCK = ArenaClock(ticks, wall_time())
now = CLOCK.now
