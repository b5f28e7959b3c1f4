"""Running some later reads while the result of an earlier one is being used."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterable, Coroutine
from typing import Any, TypeVar

_T = TypeVar("_T")


async def read_ahead(
    reads: AsyncIterable[Coroutine[Any, Any, _T]], ahead: int
) -> AsyncGenerator[_T, None]:
    """Yield each read's result in order, with so many later reads under way.

    Closing it waits for those, so that none outlives its caller.
    """
    under_way: deque[asyncio.Task[_T]] = deque()
    try:
        async for read in reads:
            under_way.append(asyncio.create_task(read))
            if len(under_way) > ahead:
                yield await under_way.popleft()
        while under_way:
            yield await under_way.popleft()
    finally:
        await asyncio.gather(*under_way, return_exceptions=True)
