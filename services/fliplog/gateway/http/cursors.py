"""The cursors of the command history: a row's place in its list, as text for a URL."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, Any

import msgspec
from fastapi import Query

from fliplog.gateway.http.problems import ProblemError
from fliplog.protocol.messages import encode
from fliplog.store.queries.command_history import PageCursor

Cursor = Annotated[str | None, Query(max_length=1000)]


def cursor_of(place: PageCursor | None) -> str | None:
    return urlsafe_b64encode(encode(place)).decode().rstrip("=") if place else None


def place_of(cursor: str | None, kind: Any, name: str = "after") -> PageCursor | None:
    """Read the query parameter `name` as a place of this `kind`. Raises a problem."""
    if cursor is None:
        return None
    try:
        place: PageCursor = msgspec.json.decode(urlsafe_b64decode(cursor + "=="), type=kind)
        if all(0 <= part < 2**62 if type(part) is int else part.isprintable() for part in place):
            return place
    except ValueError:
        pass
    raise ProblemError("malformed", f"{name}: pass the `next` of the page before.")
