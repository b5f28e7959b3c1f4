"""What a turn costs its player, once the arena's own delays are credited.

An *outage* is a gap in a service's heartbeats. A *stall* is a delay that a process measured itself.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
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
"""A gateway is optional, so the absence of all stops the clocks for no longer than this."""
GATEWAY_LOST_MS = 30_000
"""The silence of one gateway among others stops them for no longer than this."""
ANY_GATEWAY = 0
"""The partition of the heartbeat that every gateway renews, beside one of its own."""
SLOW_MS = 100
"""A wait for the database or the broker is a stall once it is longer than this."""
GRACE_MS = 250
"""How long a time-out waits for what is under way, but not yet slow enough to be a stall."""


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
    def of(
        cls,
        outages: Iterable[tuple[Service, int, int]],
        lasting: Iterable[tuple[Service, int, int]] = (),
        now: int = 0,
    ) -> Self:
        """A silence that is `lasting` may prove no outage, so its credit stops at `now`."""
        credited = [(outage[0], _credited(*outage)) for outage in outages]
        credited += [(each[0], (each[1], min(now, _credited(*each)[1]))) for each in lasting]
        return cls(
            merged(span for service, span in credited if service != "gateway"),
            merged(span for service, span in credited if service != "bot"),
        )

    def with_stalls(self, stalls: Sequence[Span]) -> "Credit":
        """Add stalls, which are credited to everyone for just as long as they lasted."""
        if not stalls:
            return self
        return Credit(merged([*self.for_house_bots, *stalls]), merged([*self.for_others, *stalls]))

    def to(self, agent_id: str, since: int) -> tuple[Span, ...]:
        """An agent's spans that end after a time."""
        spans = self.for_house_bots if agent_id in HOUSE_BOTS else self.for_others
        return spans[bisect_right(spans, since, key=itemgetter(1)) :]


class Uptime(NamedTuple):
    """The outages that can bear on an open turn, as they were known at `read_at`."""

    read_at: int
    consumed_to: int
    """The watermark: every command that entered before this has been read, on every partition."""
    settled_to: int
    """The watermark, or an earlier heartbeat after which a stall or an outage may yet be found."""
    last_recovery: int
    down: frozenset[str]
    final: Credit
    """For the outages that are over. It only grows, so deadlines are published with it."""
    provisional: Credit
    """For stalls, and for outages that seem to last, too. Some of it may be taken back."""
    is_credit_growing: bool
    """Whether a silence was still stopping the clocks at `read_at`, for any but the house bots."""

    @classmethod
    def of(
        cls,
        now: int,
        beats: Sequence[tuple[Service, int, int]],
        over: Sequence[tuple[Service, int, int]],
        stalls: Sequence[Span] = (),
    ) -> Self:
        """Work it out from each partition's last heartbeat, and the outages that are `over`."""
        silent = [(service, partition, at) for service, partition, at in beats if now - at > GAP_MS]
        lasting = [(service, at, silence_end(service, p, at, now)) for service, p, at in silent]
        consumed_to = min(at for service, _, at in beats if service == "command")
        # No one waits to hear from the bot worker, since a house bot never loses on time.
        heard = (at for service, _, at in beats if now - at <= GAP_MS and service != "bot")
        return cls(
            read_at=now,
            consumed_to=consumed_to,
            settled_to=min([consumed_to, *heard]),
            last_recovery=max((ended for _, _, ended in over), default=0),
            down=frozenset(service for service, _, _ in silent),
            final=Credit.of(over),
            provisional=Credit.of(over, lasting, now).with_stalls(stalls),
            is_credit_growing=bool(Credit.of((), lasting, now).to("", since=now - 1)),
        )

    @property
    def horizon(self) -> int:
        """An unanswered turn is lost once its provisional deadline is earlier than this."""
        return self.settled_to - GRACE_MS

    def timing(self, agent_id: str, offered_at: int, entered_at: int, allowance_ms: int) -> Timing:
        """The timing of an agent's command. A house bot is never late: its delays are ours."""
        outages = self.provisional.to(agent_id, offered_at)
        if agent_id in HOUSE_BOTS:
            entered_at = min(entered_at, deadline(offered_at, allowance_ms, outages))
        return Timing(offered_at, entered_at, allowance_ms, outages)

    def may_yet_excuse(self, late: Timing) -> bool:
        """Whether something from before a late move's deadline may still be unknown."""
        return self.settled_to <= late.deadline


def silence_end(service: Service, partition: int, began: int, now: int) -> int:
    """Until when a heartbeat's silence counts as an outage."""
    is_one_gateway = service == "gateway" and partition != ANY_GATEWAY
    return min(now, began + GATEWAY_LOST_MS) if is_one_gateway else now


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
