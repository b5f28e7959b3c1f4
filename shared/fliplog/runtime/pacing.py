"""Throttling of work that can wait: a fifth of the time beside play, and all of it otherwise."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from math import inf
from time import perf_counter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

REST_FOR_EACH_SECOND = 4
MAX_REST_SECONDS = 5.0
"""A slice that was slow because the database was away must not stop the work for long."""
SLICE_SECONDS = 0.002
QUIET_SECONDS = 2.0
"""Play is over this long after its last sign."""

_T = TypeVar("_T")
Collect = Callable[[Iterable[Any]], Awaitable[list[Any]]]
"""A way to make a list of items that are costly to compute: `at_once`, or `Gate.collect`."""


async def at_once(items: Iterable[_T]) -> list[_T]:
    return list(items)


class ActivityTracker:
    """Tracks whether any match is being played, as far as one service has noticed."""

    def __init__(self) -> None:
        self._noticed_at = -inf

    def notice(self) -> None:
        self._noticed_at = perf_counter()

    @property
    def is_on(self) -> bool:
        return perf_counter() - self._noticed_at < QUIET_SECONDS


class Throttle:
    """Throttles background work to 20% of the time while matches are being played."""

    def __init__(self, activity: ActivityTracker) -> None:
        self.activity = activity
        self._began = self._rested_at = 0.0

    def begin(self, spent: float = 0) -> None:
        """Begin a slice, on which `spent` seconds have gone already."""
        self._began = perf_counter() - spent

    def end(self) -> None:
        if self.activity.is_on:
            at = perf_counter()
            due = max(self._rested_at, self._began) + (1 + REST_FOR_EACH_SECOND) * self.worked
            self._rested_at = min(due, at + MAX_REST_SECONDS)

    @property
    def worked(self) -> float:
        """Seconds since `begin`."""
        return perf_counter() - self._began

    @property
    def owed(self) -> float:
        """Seconds to rest now. A debt too short for a timer is carried over to the next slice."""
        left = self._rested_at - perf_counter()
        return left if left > SLICE_SECONDS else 0

    async def rest(self) -> None:
        """Rest for what is owed, and let other tasks run in any case."""
        await asyncio.sleep(self.owed)


class Gate:
    """A lock that admits costly work one piece at a time, throttled. Callers take turns.

    So all such work together holds one database connection at most.
    """

    def __init__(self, activity: ActivityTracker) -> None:
        self._throttle = Throttle(activity)
        self._inside = asyncio.Lock()
        self._lines: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def enter(
        self, caller: str, seconds: float | None = None, spent: float = 0
    ) -> AsyncIterator[None]:
        """Hold the gate for the block. Raises TimeoutError if it is not ours within `seconds`.

        The gate opens a turn of the event loop after the block. So what the task does next without
        waiting, such as writing its answer, is charged too, and a blocked write holds nothing.
        """
        async with asyncio.timeout(seconds), self._lines.setdefault(caller, asyncio.Lock()):
            await self._inside.acquire()
        try:
            await self._throttle.rest()
        except BaseException:
            self._inside.release()
            raise
        self._throttle.begin(spent)
        try:
            yield
        finally:
            asyncio.get_running_loop().call_soon(self._leave)

    async def pause(self) -> None:
        """Within `enter`: end a slice, with the tasks that it woke, and rest. We keep the gate."""
        await asyncio.sleep(0)
        self._throttle.end()
        try:
            await self._throttle.rest()
        finally:
            self._throttle.begin()

    async def collect(self, items: Iterable[_T]) -> list[_T]:
        """Within `enter`: list items that are computed on demand, a slice at a time."""
        collected = []
        for item in items:
            collected.append(item)
            if self._throttle.worked > SLICE_SECONDS:
                await self.pause()
        return collected

    def _leave(self) -> None:
        self._throttle.end()
        self._inside.release()
