"""Rate and stream limits: how much one caller may ask of one gateway process."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from lru import LRU

from fliplog.gateway.http.problems import ProblemError

MAX_CALLERS = 50_000
MAX_STREAMS_IN_ALL = 20_000
MAX_UPLOAD_BYTES = 64 * 2**20
"""In bytes of one caller's large bodies that are still arriving."""
VISITOR = "from "
"""What comes before the address in the name of a caller with no token."""


class Limits:
    """A token bucket and a count of open streams for each caller.

    A stream is never shed, so streams get three quarters of the `connections` and moves the rest.
    Half is the most for one agent, or for all visitors together.
    """

    def __init__(self, requests_a_second: int, max_streams: int, connections: int) -> None:
        self._rate, self._max_streams = requests_a_second, min(max_streams, connections // 2)
        self._most_in_all = min(MAX_STREAMS_IN_ALL, connections * 3 // 4)
        self._most_of_visitors = connections // 2
        self._buckets: LRU[str, tuple[float, float]] = LRU(MAX_CALLERS)
        self._streams: Counter[str] = Counter()
        self._uploading: Counter[str] = Counter()
        self._streams_in_all = self._streams_of_visitors = 0

    def charge(self, caller: str) -> None:
        """Take one request from a bucket that holds two seconds' worth."""
        at, full = time.monotonic(), 2.0 * self._rate
        left, since = self._buckets.get(caller, (full, at))
        left = min(full, left + (at - since) * self._rate)
        self._buckets[caller] = (left - 1 if left >= 1 else left, at)
        if left < 1:
            raise ProblemError("rate_limited", f"The limit is {self._rate} requests a second.")

    @contextmanager
    def uploading(self, caller: str, size: int) -> Iterator[None]:
        """Count part of a large body for as long as the rest is awaited."""
        if self._uploading[caller] + size > MAX_UPLOAD_BYTES:
            most = MAX_UPLOAD_BYTES >> 20
            raise ProblemError("rate_limited", f"The limit is {most} MiB of bodies under way.")
        self._uploading[caller] += size
        try:
            yield
        finally:
            self._uploading[caller] -= size
            if not self._uploading[caller]:
                del self._uploading[caller]

    @contextmanager
    def stream(self, caller: str) -> Iterator[None]:
        """Count an event stream or a waiting request for as long as it is open."""
        if self._streams[caller] >= self._max_streams:
            most = self._max_streams
            raise ProblemError("too_many_streams", f"The limit is {most} open streams; close one.")
        visitors = 1 if caller.startswith(VISITOR) else 0
        crowded = self._streams_of_visitors + visitors > self._most_of_visitors
        if crowded or self._streams_in_all >= self._most_in_all:
            raise ProblemError("overloaded", "This gateway has all the streams that it can hold.")
        self._streams[caller] += 1
        self._streams_in_all += 1
        self._streams_of_visitors += visitors
        try:
            yield
        finally:
            self._streams_in_all -= 1
            self._streams_of_visitors -= visitors
            self._streams[caller] -= 1
            if not self._streams[caller]:
                del self._streams[caller]
