"""Time controls, and what a turn costs once our own outages are credited."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from fliplog.domain.shape import Shape

LONGEST_MS = 30 * 24 * 60 * 60 * 1000

Duration = Annotated[int, Meta(ge=1, le=LONGEST_MS)]
Span = tuple[int, int]


class Clock(Shape, frozen=True, omit_defaults=True):
    """A limit for each move, a bank for the game that grows with each move, or both."""

    per_move_ms: Duration | None = None
    initial_ms: Duration | None = None
    increment_ms: Annotated[int, Meta(ge=0, le=LONGEST_MS)] = 0

    def __post_init__(self) -> None:
        if self.initial_ms is None and (self.per_move_ms is None or self.increment_ms):
            raise ValueError("a clock has perMoveMs, or initialMs with incrementMs, or all three")
        limits = [ms for ms in (self.per_move_ms, self.initial_ms) if ms is not None]
        if min(limits) < 1 or self.increment_ms < 0 or max(*limits, self.increment_ms) > LONGEST_MS:
            raise ValueError("a clock's times run from 1 ms to 30 days")

    def allowance(self, bank_ms: int) -> int:
        """How long a player with this much in the bank may take over one move."""
        if self.initial_ms is None:
            return self.per_move_ms or 0
        return min(bank_ms, self.per_move_ms or bank_ms)


DEFAULT_CLOCK = Clock(per_move_ms=10 * 60 * 1000)


class Timing(Struct, frozen=True, gc=False):
    """One turn, from its first offer until a command for it entered."""

    offered_at: int
    entered_at: int
    allowance_ms: int
    outages: tuple[Span, ...] = ()

    @property
    def charged_ms(self) -> int:
        charged = self.entered_at - self.offered_at
        for began, ended in self.outages:
            charged -= max(0, min(ended, self.entered_at) - max(began, self.offered_at))
        return max(0, charged)

    @property
    def late(self) -> bool:
        return self.charged_ms > self.allowance_ms

    @property
    def deadline(self) -> int:
        return deadline(self.offered_at, self.allowance_ms, self.outages)


def deadline(offered_at: int, allowance_ms: int, outages: Iterable[Span]) -> int:
    """When the allowance runs out, if it stands still during the `merged` outages."""
    due = offered_at + allowance_ms
    for began, ended in outages:
        if began <= due:
            due += max(0, ended - max(began, offered_at))
    return due


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same instants as spans that are in order and do not overlap."""
    apart: list[Span] = []
    for began, ended in sorted(spans):
        if apart and began <= apart[-1][1]:
            apart[-1] = (apart[-1][0], max(apart[-1][1], ended))
        else:
            apart.append((began, ended))
    return tuple(apart)
