"""What a turn costs its player, once the arena's own outages are credited."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, Self

from msgspec import Struct

from fliplog.domain.agent import HOUSE_BOTS

Span = tuple[int, int]
"""A stretch of time, from one instant to another."""
Service = Literal["command", "projector", "bot", "gateway"]
"""A service whose absence stops players' clocks."""

GAP_MS = 1500
"""A service's silence is an outage once it is longer than this."""
RECOVERY_MS = 2000
"""Credited after each outage, for clients to reconnect and turns to be offered again."""
GATEWAY_RETIRED_MS = 60 * 60 * 1000
"""A gateway is optional, so its absence alone stops the clocks for no longer than this."""


class Timing(Struct, frozen=True, gc=False):
    """The times of one turn: from its first offer until a command for it entered the arena."""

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


class Credit(NamedTuple):
    """The time for which clocks stand still. A house bot needs no gateway, and others no bot."""

    for_house_bots: tuple[Span, ...]
    for_others: tuple[Span, ...]

    @classmethod
    def of(cls, outages: Iterable[tuple[Service, int, int]]) -> Self:
        credited = [(outage[0], _credited(*outage)) for outage in outages]
        return cls(
            merged(span for service, span in credited if service != "gateway"),
            merged(span for service, span in credited if service != "bot"),
        )

    def to(self, agent_id: str) -> tuple[Span, ...]:
        return self.for_house_bots if agent_id in HOUSE_BOTS else self.for_others


class Uptime(NamedTuple):
    """The outages that can bear on an open turn, as they were known at `read_at`."""

    read_at: int
    consumed_to: int
    """The watermark: every command that entered before this has been read, on every partition."""
    settled_to: int
    """The watermark, or the start of an earlier silence that may yet grow into an outage."""
    last_recovery: int
    down: frozenset[str]
    final: Credit
    """For the outages that are over. It only grows, so deadlines are published with it."""
    provisional: Credit
    """For those that seem to last, too. A heartbeat that was merely slow takes some of it back."""

    @classmethod
    def of(
        cls,
        now: int,
        beats: Sequence[tuple[Service, int]],
        over: Sequence[tuple[Service, int, int]],
    ) -> Self:
        """Work it out from the last heartbeats, and from the outages that are `over`."""
        lasting = {(service, at, now) for service, at in beats if now - at > GAP_MS}
        consumed_to = min(at for service, at in beats if service == "command")
        return cls(
            read_at=now,
            consumed_to=consumed_to,
            settled_to=min([consumed_to, *(at for _, at in beats if now - at <= GAP_MS)]),
            last_recovery=max((ended for _, _, ended in over), default=0),
            down=frozenset(service for service, _, _ in lasting),
            final=Credit.of(over),
            provisional=Credit.of([*over, *lasting]),
        )


def deadline(offered_at: int, allowance_ms: int, outages: Iterable[Span]) -> int:
    """When an allowance runs out, if it stands still during the `merged` outages."""
    due = offered_at + allowance_ms
    for began, ended in outages:
        if began <= due:
            due += max(0, ended - max(began, offered_at))
    return due


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Merge spans into the fewest that cover the same instants, in order."""
    apart: list[Span] = []
    for began, ended in sorted(spans):
        if apart and began <= apart[-1][1]:
            apart[-1] = (apart[-1][0], max(apart[-1][1], ended))
        else:
            apart.append((began, ended))
    return tuple(apart)


def _credited(service: Service, began: int, ended: int) -> Span:
    if service == "gateway":
        ended = min(ended, began + GATEWAY_RETIRED_MS)
    return began, ended + RECOVERY_MS
