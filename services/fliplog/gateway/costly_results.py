"""A bounded cache for rankings and figures, which are costly and which anyone may ask for."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from lru import LRU

COSTLY_SECONDS = 0.1
KEPT_FOR_TIMES_ITS_COST = 10

_T = TypeVar("_T")


class CostlyResults:
    """Computes one result at a time, and keeps only the costly ones, for a while."""

    def __init__(self, capacity: int) -> None:
        self._computing = asyncio.Lock()
        self._kept: LRU[object, tuple[Any, float]] = LRU(capacity)

    async def __call__(self, key: object, compute: Callable[[], Awaitable[_T]]) -> _T:
        async with self._computing:
            began, cached = time.monotonic(), self._kept.get(key)
            if cached and began < cached[1]:
                return cast("_T", cached[0])
            result = await compute()
            if (cost := time.monotonic() - began) > COSTLY_SECONDS:
                self._kept[key] = result, began + KEPT_FOR_TIMES_ITS_COST * cost
            return result
