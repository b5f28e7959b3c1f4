"""Stalls: the times at which this process held up play. Players are credited with them."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from fliplog.domain.match.timing import SLOW_MS, Span, merged
from fliplog.errors import UnavailableError
from fliplog.runtime.clock import now

CHECK_MS, IDLE_CHECK_MS = 20, 250
"""How often the event loop is checked: during play, and after `IDLE_AFTER_MS` without any."""
IDLE_AFTER_MS = 60_000
MAX_LAG_MS = 20
"""A check that is later than this shows a stall, at some time since the check before."""
RECENT_MS = 5000


class Stalls:
    """A process's stalls: the lag of its event loop, and its slow waits for a server.

    `failed_at` is when such a wait last failed, after which clients may have to try again.
    """

    def __init__(self, now: Callable[[], int] = now) -> None:
        self.failed_at = 0
        self.noticed = asyncio.Event()
        self._now = now
        self._timer: asyncio.TimerHandle | None = None
        self._checked_at = self._check_ms = self._played_at = 0
        self._waiting_since: dict[object, int] = {}
        self._recent: tuple[Span, ...] = ()
        self._unrecorded: tuple[Span, ...] = ()
        self._recorder = asyncio.Lock()

    async def watch(self) -> None:
        """Measure the event loop's lag, until cancelled. A jump of the clock counts as lag."""
        self._checked_at = self._now()
        self._tick()
        try:
            await asyncio.Future[None]()
        finally:
            assert self._timer
            self._timer.cancel()
            self._timer = None

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Mark a wait that a player waits for too. It is a stall if it is slow or fails."""
        wait = object()
        self._waiting_since[wait] = self._now()
        try:
            yield
        except (UnavailableError, TimeoutError):
            self.note_failure()
            raise
        finally:
            self.waited_since(self._waiting_since.pop(wait))

    def note_failure(self) -> None:
        self.failed_at = self._now()

    def waited_since(self, began: int) -> None:
        """Note a wait that lasts until now, as a stall if it is slow."""
        at = self._played_at = self._now()
        if at - began > SLOW_MS:
            self.add(began, at)
        if self._timer and self._check_ms != CHECK_MS:
            self._timer.cancel()
            self._tick()

    def add(self, began: int, ended: int) -> None:
        """Note a stall. What is noted already is not stored again."""
        for earlier, until in self._recent:
            if earlier <= began <= until:
                began = until
        if began < ended:
            self._recent = merged([*self._recent, (began, ended)])
            self._unrecorded = merged([*self._unrecorded, (began, ended)])
            self.noticed.set()

    def recent(self) -> tuple[Span, ...]:
        """The stalls of the last few seconds, with any that is under way."""
        self._check()
        return self._recent

    @asynccontextmanager
    async def recording(self) -> AsyncIterator[tuple[Span, ...]]:
        """Give the stalls that are not yet stored, to one caller at a time.

        They are given again if the block fails.
        """
        async with self._recorder:
            self._check()
            spans, self._unrecorded = self._unrecorded, ()
            try:
                yield spans
            except BaseException:
                self._unrecorded = merged([*spans, *self._unrecorded])
                raise

    def _tick(self) -> None:
        self._check()
        is_idle = self._checked_at - self._played_at > IDLE_AFTER_MS
        self._check_ms = IDLE_CHECK_MS if is_idle else CHECK_MS
        self._timer = asyncio.get_running_loop().call_later(self._check_ms / 1000, self._tick)

    def _check(self) -> None:
        at = self._now()
        while self._recent and self._recent[0][1] < at - RECENT_MS:
            self._recent = self._recent[1:]
        if self._timer and at - self._checked_at > self._check_ms + MAX_LAG_MS:
            self.add(self._checked_at, at)
        self._checked_at = at
        if at - (oldest := next(iter(self._waiting_since.values()), at)) > SLOW_MS:
            self.add(oldest, at)
