"""How processes agree on arena time, through the database's clock. It does no I/O.

Each process stores a *reading*: its arena time at a moment of the database's clock. The others
work out from it what that process's clock says now, and jump forward if they are behind. So the
database's clock only has to be steady for a second at a time, and a step of it moves no one.
Whoever jumps sees a stall, and so no player pays for it.
"""

from collections.abc import Collection
from typing import NamedTuple

MAX_READING_AGE_MS = 3000
"""A reading that is older than this by the database's clock may date from before a step."""
MAX_DRIFT_MS = 1000
"""The database's clock is followed while it leads by no more than this."""
MAX_GAIN_MS = 50
"""The furthest that a process jumps toward it at one reading, and so ahead of the others."""
FOLLOW_AFTER_MS = 5 * 60 * 1000
"""A larger lead is followed once it has lasted this long."""
SLEW_MS = 5
"""While arena time is ahead of the database's clock, it gives back this much at each reading."""
_STEP_MS = 50


class ClockReading(NamedTuple):
    """Arena time was at least `arena_at` when the database's clock said `reference_at`."""

    arena_at: int
    reference_at: int

    def is_fresh(self, reference_at: int) -> bool:
        return 0 <= reference_at - self.reference_at <= MAX_READING_AGE_MS

    def carried_to(self, reference_at: int) -> int:
        return self.arena_at + reference_at - self.reference_at


class ClockSample(NamedTuple):
    """What the database's clock said, at some moment between two times of our own."""

    before: int
    reference_at: int
    after: int


def running_time(reference_at: int, readings: Collection[ClockReading]) -> int | None:
    """Arena time by the processes that run. None if no reading shows that one does."""
    fresh = (each.carried_to(reference_at) for each in readings if each.is_fresh(reference_at))
    return max(fresh, default=None)


def resumed_time(reference_at: int, last_seen_at: int) -> int:
    """Arena time after every process has stopped: the database's, unless that would go back."""
    return reference_at if reference_at >= last_seen_at else last_seen_at + MAX_READING_AGE_MS


class ClockFollower:
    """Works out how one process must correct its clock, from a sample about every second."""

    def __init__(self) -> None:
        self._max_lead: int | None = None
        self._stepped_at = 0
        self._behind: tuple[int, int] | None = None

    def correction(self, sample: ClockSample, readings: Collection[ClockReading]) -> int:
        """The milliseconds by which the caller must shift its clock."""
        min_lead, max_lead = sample.reference_at - sample.after, sample.reference_at - sample.before
        if self._max_lead is not None and min_lead > self._max_lead + _STEP_MS:
            self._stepped_at = sample.reference_at
        since_step = [each for each in readings if each.reference_at >= self._stepped_at]
        if self._stepped_at > sample.reference_at:
            self._stepped_at = 0
        others = max(
            [running_time(sample.reference_at, since_step) or 0, *(r.arena_at for r in readings)]
        )
        wanted = self._toward_reference(sample.after, min_lead, max_lead)
        # While we slow down, so do the others, whose readings date from before they did.
        shift = max(wanted, others - sample.after + 2 * min(0, wanted))
        self._max_lead = max_lead - shift
        return shift

    def _toward_reference(self, at: int, min_lead: int, max_lead: int) -> int:
        if min_lead <= MAX_DRIFT_MS:
            self._behind = None
            return max(min(min_lead, MAX_GAIN_MS), min(0, max(max_lead, -SLEW_MS)))
        since, lead = self._behind or (at, min_lead)
        self._behind = since, min(lead, min_lead)
        if at - since < FOLLOW_AFTER_MS:
            return 0
        self._behind = None
        return min(lead, min_lead)
