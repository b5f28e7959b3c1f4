"""The times at which this process's event loop stood still."""

import asyncio
import time
from collections import deque

_TICK = 0.02
_KEPT = 10_000


class Stalls:
    """A record of loop lag, kept while `watch` runs. Times are those of `time.monotonic`."""

    def __init__(self) -> None:
        self._past: deque[tuple[float, float]] = deque(maxlen=_KEPT)
        self._due: float | None = None

    async def watch(self) -> None:
        try:
            while True:
                self._due = time.monotonic() + _TICK
                await asyncio.sleep(_TICK)
                if (woke := time.monotonic()) > self._due + _TICK:
                    self._past.append((self._due, woke))
        finally:
            self._due = None

    def between(self, start: float, end: float) -> float:
        """The seconds of lag in a span, with that of a stall which has only just ended."""
        stalls = [*self._past, (end if self._due is None else self._due, end)]
        return sum(max(0.0, min(end, until) - max(start, since)) for since, until in stalls)
