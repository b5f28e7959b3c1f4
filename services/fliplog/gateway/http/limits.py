"""Limits: how much one caller, and all callers together, may ask of one gateway process."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from lru import LRU

from fliplog.domain.wording import plural
from fliplog.gateway.http.buffers import VISITOR_PREFIX, BufferBudget
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.tuning import DEFAULT_TUNING

MAX_CALLERS = 50_000
STREAMS_PER_MEBIBYTE = 64
"""How many streams may be open for each MiB of buffers. An idle one takes about 30 KiB."""
MAX_WAIT_SECONDS = 30.0
"""How long a read may wait for its turn before it is refused."""
MIN_WORK_RATE = 2000
"""The units of work a second that an agent gets, however low the limit on requests is."""
BYTES_PER_WORK_UNIT = 4096


class RateLimiter:
    """A token bucket for each caller, which holds two seconds' worth."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._buckets: LRU[str, tuple[float, float]] = LRU(MAX_CALLERS)

    def take(self, caller: str) -> bool:
        """Take one token, if there is one."""
        left, at = self._refilled(caller)
        self._buckets[caller] = (left - 1 if left >= 1 else left, at)
        return left >= 1

    def borrow(self, caller: str, tokens: float) -> float:
        """Take tokens, on credit if need be. Returns the seconds until the debt is paid."""
        left, at = self._refilled(caller)
        self._buckets[caller] = (left - tokens, at)
        return max(0.0, (tokens - left) / self.rate)

    async def wait(self, caller: str, tokens: float) -> None:
        """Take tokens, and wait until they are paid for."""
        if seconds := self.borrow(caller, tokens):
            await asyncio.sleep(seconds)

    def _refilled(self, caller: str) -> tuple[float, float]:
        at, full = time.monotonic(), 2.0 * self.rate
        left, since = self._buckets.get(caller, (full, at))
        return min(full, left + (at - since) * self.rate), at


class Limits:
    """The limits on each caller's requests, work, buffered bytes and open streams.

    Play is never throttled like a read, so its costly parts are counted in units of work instead.
    A unit takes less time than a request. `parsing` charges one for 4 KiB of a large body or for a
    refused frame, and `deliveries` half of one for each turn that is sent to a connection.

    An open stream is never closed to make room, so streams may take only three quarters of the
    `connections`, which leaves the rest for moves. One agent may have half of the connections, and
    all visitors together two thirds of the streams.
    """

    def __init__(
        self,
        rate: int,
        max_streams: int,
        connections: int,
        buffer_bytes: int,
        body_seconds: float = DEFAULT_TUNING.body_seconds,
    ) -> None:
        self.body_seconds = body_seconds
        self.work_rate = max(rate, MIN_WORK_RATE)
        self.parsing, self.deliveries = RateLimiter(self.work_rate), RateLimiter(2 * self.work_rate)
        self.buffers = BufferBudget(buffer_bytes)
        self._requests = RateLimiter(rate)
        self._max_streams = min(max_streams, connections // 2)
        self._max_total_streams = min(
            STREAMS_PER_MEBIBYTE * buffer_bytes // 2**20, connections * 3 // 4
        )
        self._max_visitor_streams = self._max_total_streams * 2 // 3
        self.open_streams: Counter[str] = Counter()
        self._total_streams = self._visitor_streams = 0

    def charge(self, caller: str) -> None:
        """Count one request. Raises a 429 if the caller is over its rate."""
        if not self._requests.take(caller):
            rate = self._requests.rate
            raise ProblemError("rate_limited", f"The limit is {rate} requests a second.")

    def buffers_full(self) -> ProblemError:
        """The answer to a caller whose share of the buffers has no room for what it asks."""
        share = self.buffers.max_per_caller / 2**20
        advice = f"The limit is {share:.3g} MiB of bodies and answers under way."
        return ProblemError("rate_limited", advice)

    @contextmanager
    def stream(self, caller: str) -> Iterator[None]:
        """Count an event stream or a waiting request for as long as it is open."""
        if self.open_streams[caller] >= self._max_streams:
            advice = f"The limit is {plural(self._max_streams, 'open stream')}; close one."
            raise ProblemError("too_many_streams", advice)
        visitors = 1 if caller.startswith(VISITOR_PREFIX) else 0
        crowded = self._visitor_streams + visitors > self._max_visitor_streams
        if crowded or self._total_streams >= self._max_total_streams:
            raise ProblemError("overloaded", "This gateway has all the streams that it can hold.")
        self.open_streams[caller] += 1
        self._total_streams += 1
        self._visitor_streams += visitors
        try:
            yield
        finally:
            self._total_streams -= 1
            self._visitor_streams -= visitors
            self.open_streams[caller] -= 1
            if not self.open_streams[caller]:
                del self.open_streams[caller]
