"""A beginning of an id does on a page as it does on the command line."""

from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection

from fliplog.gateway.call import Call
from fliplog.runtime.errors import UsageError


async def completed(
    call: Call, resolve: Callable[[Connection, str], str], typed: str
) -> str | None:
    """The id of which this is a beginning, if there is just one."""
    if typed.strip():
        with suppress(UsageError):
            if (whole := await call.desk.store.read(resolve, typed)) != typed:
                return whole
    return None
