"""The gateway's cache of answers: shared responses, standings, rankings, figures and analyses."""

from collections.abc import Awaitable, Callable, Hashable
from time import perf_counter
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache

from fliplog.protocol.messages import encode

COSTLY_SECONDS = 0.1
LIFETIME_PER_SECOND_OF_COST = 10
ENTRY_BYTES = 1024
"""What any entry counts for besides its value, so that tiny ones are bounded too."""

_T = TypeVar("_T")


class _Entry(NamedTuple):
    value: Any
    size: int
    expires_at: float


def struct_size(value: object) -> int:
    """An estimate of a struct's memory, which is about three times its JSON."""
    return 3 * len(encode(value))


class AnswerCache:
    """A cache that is bounded by bytes. An entry answers what was asked before its `expires_at`.

    Times are those of `perf_counter`.
    """

    def __init__(self, max_bytes: int, costly_seconds: float = COSTLY_SECONDS) -> None:
        self._costly_seconds = costly_seconds
        self._entries: LRUCache[Hashable, _Entry] = LRUCache(max_bytes, lambda entry: entry.size)

    def get(self, key: Hashable, asked_at: float | None = None) -> Any:
        """The value for a question that was asked now, or at an earlier time; otherwise None."""
        entry = self._entries.get(key)
        return entry.value if entry and (asked_at or perf_counter()) < entry.expires_at else None

    def put(self, key: Hashable, value: object, size: int, expires_at: float) -> None:
        """Keep a value, unless it is larger than the whole cache."""
        if size + ENTRY_BYTES <= self._entries.maxsize:
            self._entries[key] = _Entry(value, size + ENTRY_BYTES, expires_at)

    async def compute(
        self,
        key: Hashable,
        make: Callable[[], Awaitable[_T]],
        size_of: Callable[[_T], int] = struct_size,
    ) -> _T:
        """Take a result from the cache, or make it. Only a costly one is kept, and briefly."""
        if (cached := self.get(key)) is not None:
            return cast("_T", cached)
        began, result = perf_counter(), await make()
        if (cost := perf_counter() - began) > self._costly_seconds:
            self.put(key, result, size_of(result), began + LIFETIME_PER_SECOND_OF_COST * cost)
        return result
