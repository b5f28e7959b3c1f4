"""Time controls."""

from typing import Annotated

from msgspec import Meta

from fliplog.domain.json_struct import JsonStruct

MAX_CLOCK_MS = 30 * 24 * 60 * 60 * 1000

Duration = Annotated[int, Meta(ge=1, le=MAX_CLOCK_MS)]


class Clock(JsonStruct, frozen=True, omit_defaults=True):
    """A time control: a limit for each move, a bank that grows with each move, or both."""

    per_move_ms: Duration | None = None
    initial_ms: Duration | None = None
    increment_ms: Annotated[int, Meta(ge=0, le=MAX_CLOCK_MS)] = 0

    def __post_init__(self) -> None:
        if self.initial_ms is None and (self.per_move_ms is None or self.increment_ms):
            raise ValueError("a clock has perMoveMs, or initialMs with incrementMs, or all three")
        limits = [ms for ms in (self.per_move_ms, self.initial_ms) if ms is not None]
        if (
            min(limits) < 1
            or self.increment_ms < 0
            or max(*limits, self.increment_ms) > MAX_CLOCK_MS
        ):
            raise ValueError("a clock's times run from 1 ms to 30 days")

    def allowance(self, bank_ms: int) -> int:
        """How long a player with this much in the bank may take over one move."""
        if self.initial_ms is None:
            return self.per_move_ms or 0
        return min(bank_ms, self.per_move_ms or bank_ms)


DEFAULT_CLOCK = Clock(per_move_ms=10 * 60 * 1000)
