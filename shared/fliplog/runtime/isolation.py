"""Fault isolation: where our own code raises on one item of a batch, that item alone fails.

An outage or a misconfiguration is no such fault, and is always raised.
"""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from fliplog.errors import UnavailableError, UsageError
from fliplog.runtime.logs import log

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@contextmanager
def isolated(failure: str, **fields: object) -> Iterator[None]:
    """Log a bug in the block as `failure`, with its traceback, and carry on after the block."""
    try:
        yield
    except (UnavailableError, UsageError):
        raise
    except Exception:
        log.exception(failure, **fields)


async def run_isolating(
    batch: Sequence[_Item],
    attempt: Callable[[Sequence[_Item]], Awaitable[list[_Result]]],
    give_up: Callable[[_Item, Exception], Awaitable[list[_Result]]],
) -> list[_Result]:
    """Attempt a batch whole, or after a bug in halves, in order, down to the items that fail.

    A failed attempt must change nothing. Halving also finds an item that only the database refuses.
    """
    try:
        return await attempt(batch)
    except (UnavailableError, UsageError):
        raise
    except Exception as error:
        if len(batch) == 1:
            return await give_up(batch[0], error)
    middle = len(batch) // 2
    first = await run_isolating(batch[:middle], attempt, give_up)
    return first + await run_isolating(batch[middle:], attempt, give_up)
