"""The command service's heartbeat, which also finds out whether the queue has stalled."""

from collections import deque
from collections.abc import Callable

from fliplog.domain.match.timing import SLOW_MS
from fliplog.errors import UnavailableError
from fliplog.features.clock.heartbeat import Heartbeat
from fliplog.queue.contract import Queue, Subscription
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK
from fliplog.runtime.stalls import Stalls
from fliplog.store.contract import Store

_CATCH_UPS_REMEMBERED = 20


class Watermark:
    """The time before which every command of one subscription has been decided.

    Advance it every `seconds`. A broker's pause that is shorter than that can go unnoticed.
    """

    def __init__(self, store: Store, queue: Queue, commands: Subscription, stalls: Stalls) -> None:
        self.seconds = TICK if isinstance(queue, MemoryQueue) else TICK / 2
        self._queue, self._commands, self._stalls = queue, commands, stalls
        self._heartbeat = Heartbeat(store, "command", stalls)
        self._catch_up_ms: deque[int] = deque(maxlen=_CATCH_UPS_REMEMBERED)
        self._caught_up_at = now()

    async def advance(self, deferred_since: Callable[[], int | None]) -> None:
        """Catch up with the queue, and store the watermark. It never passes a deferred move."""
        at = now()
        try:
            partitions = await self._commands.caught_up()
        except UnavailableError:
            self._stalls.note_failure()
            raise
        self._note_catch_up(at)
        if partitions and not self._queue.inboxes_are_behind():
            await self._heartbeat.beat(partitions, min(at, deferred_since() or at))

    def _note_catch_up(self, began: int) -> None:
        """A catch-up that is slower than usual shows a stall, at some time since the last one."""
        before, self._caught_up_at = self._caught_up_at, now()
        self._catch_up_ms.append(self._caught_up_at - began)
        if self._catch_up_ms[-1] > min(self._catch_up_ms) + SLOW_MS:
            self._stalls.add(before, self._caught_up_at)
