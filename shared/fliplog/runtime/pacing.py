"""Throttling of background work: to 20% of the time while matches are being played."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from math import inf
from time import perf_counter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

REST_FOR_EACH_SECOND = 4
"""The seconds of rest that follow each second of throttled work."""
MAX_REST_SECONDS = 5.0
"""A slice that was slow because the database was away must not stop the work for long."""
SLICE_SECONDS = 0.002
MAX_JOBS = 4
QUIET_SECONDS = 2.0
"""Throttling ends this long after the last sign of a match being played."""

_T = TypeVar("_T")
Sleep = Callable[[float], Awaitable[None]]
Collect = Callable[[Iterable[Any]], Awaitable[list[Any]]]
"""A way to make a list of items that are costly to compute: `at_once`, or `Gate.collect`."""


async def at_once(items: Iterable[_T]) -> list[_T]:
    return list(items)


class ActivityTracker:
    """Tracks whether any match is being played, as far as one service has noticed."""

    def __init__(self, clock: Callable[[], float] = perf_counter) -> None:
        self.clock = clock
        self._noticed_at = -inf

    def notice(self) -> None:
        self._noticed_at = self.clock()

    @property
    def is_on(self) -> bool:
        return self.clock() - self._noticed_at < QUIET_SECONDS


class Throttle:
    """Throttles background work to 20% of the time while matches are being played."""

    def __init__(self, activity: ActivityTracker, sleep: Sleep = asyncio.sleep) -> None:
        self.activity, self._clock, self._sleep = activity, activity.clock, sleep
        self._began = self._rested_at = 0.0

    def begin(self, spent: float = 0) -> None:
        """Begin a slice, on which `spent` seconds have gone already."""
        self._began = self._clock() - spent

    def end(self) -> None:
        """End a slice, and work out the rest that must follow it."""
        if self.activity.is_on:
            at = self._clock()
            due = (
                max(self._rested_at, self._began) + (1 + REST_FOR_EACH_SECOND) * self.worked_seconds
            )
            self._rested_at = min(due, at + MAX_REST_SECONDS)

    @property
    def worked_seconds(self) -> float:
        """Seconds since `begin`."""
        return self._clock() - self._began

    @property
    def owed(self) -> float:
        """Seconds to rest now. A debt too short for a timer is carried over to the next slice."""
        left = self._rested_at - self._clock()
        return left if left > SLICE_SECONDS else 0

    async def rest(self) -> None:
        """Rest for what is owed, and let other tasks run in any case."""
        await self._sleep(self.owed)


class Gate:
    """A lock that admits costly work one slice at a time, throttled. Callers take turns.

    So all such work together holds one database connection at most. A caller has one job under way
    at a time. The slices of up to `max_jobs` alternate, so that a long job holds up no short one,
    and that number bounds the memory of unfinished work.
    """

    def __init__(
        self, activity: ActivityTracker, max_jobs: int = MAX_JOBS, sleep: Sleep = asyncio.sleep
    ) -> None:
        self._throttle = Throttle(activity, sleep)
        self._caller_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._jobs, self._slice = asyncio.Semaphore(max_jobs), asyncio.Lock()
        self._holder: asyncio.Task[Any] | None = None

    @asynccontextmanager
    async def enter(
        self, caller: str, seconds: float | None = None, spent: float = 0
    ) -> AsyncIterator[None]:
        """Hold the gate for the block. Raises TimeoutError if it is not ours within `seconds`.

        The gate opens a turn of the event loop after the block. So what the task does next without
        waiting, such as writing its answer, is charged too, and a blocked write holds nothing.
        For a task that holds the gate already, the block is one slice.
        """
        if self._is_ours:
            yield
            await self.pause()
            return
        async with AsyncExitStack() as held:
            async with asyncio.timeout(seconds):
                await held.enter_async_context(
                    self._caller_locks.setdefault(caller, asyncio.Lock())
                )
                await held.enter_async_context(self._jobs)
                await self._begin_slice(spent)
            try:
                yield
            finally:
                if self._is_ours:
                    self._holder = None
                    asyncio.get_running_loop().call_soon(self._end_slice)

    async def pause(self) -> None:
        """Within `enter`: end a slice, with the tasks that it woke, and wait for our next."""
        await asyncio.sleep(0)
        if self._is_ours:
            self._holder = None
            self._end_slice()
            await self._begin_slice()

    async def collect(self, items: Iterable[_T]) -> list[_T]:
        """Within `enter`: list items that are computed on demand, a slice at a time."""
        collected = []
        for item in items:
            collected.append(item)
            if self._throttle.worked_seconds > SLICE_SECONDS:
                await self.pause()
        return collected

    @property
    def _is_ours(self) -> bool:
        return self._holder is asyncio.current_task()

    async def _begin_slice(self, spent: float = 0) -> None:
        await self._slice.acquire()
        try:
            await self._throttle.rest()
        except BaseException:
            self._slice.release()
            raise
        self._holder = asyncio.current_task()
        self._throttle.begin(spent)

    def _end_slice(self) -> None:
        self._throttle.end()
        self._slice.release()
