"""A beginning of an id does on a page as it does on the command line."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from fliplog.errors import UsageError
from fliplog.gateway.call import Call
from fliplog.store.contract import Store


async def completed(
    call: Call, resolve: Callable[[Store, str], Awaitable[str]], typed: str
) -> str | None:
    """The id of which this is a beginning, if there is just one."""
    if typed.strip():
        with suppress(UsageError):
            if (whole := await resolve(call.desk.store, typed)) != typed:
                return whole
    return None
