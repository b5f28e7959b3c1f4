"""What a turn costs its player, once the arena's own outages are credited."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from fliplog.domain.agent import HOUSE_BOTS

Span = tuple[int, int]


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


GAP_MS = 1500
"""A silence longer than this is an outage."""
RECOVERY_MS = 2000
"""Credited after each outage, for clients to reconnect and turns to be offered again."""
GATEWAY_RETIRED_MS = 60 * 60 * 1000
"""A gateway is optional, so its absence alone stops the clocks for no longer than this."""


class Uptime(NamedTuple):
    """The outages that can bear on an open turn, as they were known at `read_at`."""

    read_at: int
    consumed_to: int
    """Every command that entered before this has been read, on every partition."""
    last_recovery: int
    down: frozenset[str]
    for_house_bots: tuple[Span, ...]
    for_others: tuple[Span, ...]

    def outages_for(self, agent_id: str) -> tuple[Span, ...]:
        return self.for_house_bots if agent_id in HOUSE_BOTS else self.for_others
