"""Measuring how late the projector's turns reach this gateway."""

from collections.abc import Sequence

from cachetools import TTLCache

from fliplog.domain.match.timing import GAP_MS
from fliplog.protocol.signatures import TURNS_TICKET, ticket_time
from fliplog.queue.contract import Message
from fliplog.runtime.clock import now
from fliplog.runtime.stalls import Stalls

MAX_LAG_MS = 2 * GAP_MS
"""A longer lag holds up the gateway's heartbeat, and so is credited as an outage."""
MAX_TICKETS = 100_000


class TurnLag:
    """Counts a late turn as a stall. Each ticket counts once, so a copied one stops no clock."""

    def __init__(self, secret: str, stalls: Stalls) -> None:
        self._secret, self._stalls = secret, stalls
        self._seen: TTLCache[str, int] = TTLCache(MAX_TICKETS, MAX_LAG_MS, now)

    def record(self, turns: Sequence[Message]) -> None:
        for ticket in {turn.headers.get("ticket", "") for turn in turns}:
            sent_at = (
                None if ticket in self._seen else ticket_time(self._secret, ticket, TURNS_TICKET)
            )
            if sent_at and now() - sent_at < MAX_LAG_MS:
                self._seen[ticket] = sent_at
                self._stalls.waited_since(sent_at)
