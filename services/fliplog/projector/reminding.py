"""When open turns are offered again: every ten seconds, and after each outage."""

from collections.abc import Collection

from fliplog.projector.publishing import Publishing
from fliplog.runtime.wallclock import now
from fliplog.store.uptime import Uptime

EVERY_MS = 10_000
# Being behind is an outage too. Without a rest, each sweep of many turns would cause the next.
_REST_FOR_EACH_TURN_MS = 1


class Reminding:
    def __init__(self, publishing: Publishing, partitions: Collection[int]) -> None:
        self._publishing, self._partitions = publishing, partitions
        self._recovery_told = -1
        self._swept_at = self._rested_at = 0

    async def remind(self, known: Uptime) -> None:
        """The first call offers every open turn."""
        began = now()
        if known.last_recovery > self._recovery_told and began >= self._rested_at:
            self._recovery_told, offered_before = known.last_recovery, began + 1
        elif began - self._swept_at >= EVERY_MS:
            offered_before = began - EVERY_MS // 2
        else:
            return
        offered = await self._publishing.offer_again(self._partitions, offered_before, known)
        self._swept_at = now()
        self._rested_at = self._swept_at + _REST_FOR_EACH_TURN_MS * offered
