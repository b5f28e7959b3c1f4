"""Paging: by keyset for matches, commands and refusals, and by offset for lists held in memory.

No transaction stays open between pages. A cursor is a place in a list as text for a URL.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from fliplog.errors import UsageError
from fliplog.store.contract import Query, Store

PageCursor = tuple[Any, ...]
"""The `place` of a page's last row."""


class BadCursorError(UsageError):
    """A cursor that no page of this list gave."""


class _Listed(Protocol):
    @property
    def place(self) -> PageCursor: ...


_Filter = TypeVar("_Filter")
_Row = TypeVar("_Row", bound=_Listed)
Listing = Query[[_Filter, int, Any], list[_Row]]
"""A query that takes a filter, a limit, and the `place` of the last row already seen."""


_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Slice(Generic[_Item]):
    """A page of a list of `total` rows, of which `offset` come before it."""

    rows: Sequence[_Item]
    offset: int
    total: int

    @classmethod
    def of(cls, rows: Sequence[_Item], offset: int, size: int) -> "Slice[_Item]":
        """The page at `offset`; or the last, if the list has shrunk since it was linked to."""
        if offset >= len(rows):
            offset = max(0, len(rows) - 1) // size * size
        return cls(rows[offset : offset + size], offset, len(rows))

    @property
    def next(self) -> int | None:
        """The offset of the next page, if there is one."""
        end = self.offset + len(self.rows)
        return end if end < self.total else None


def encode_cursor(place: object) -> str:
    return urlsafe_b64encode(msgspec.msgpack.encode(place)).decode().rstrip("=")


def next_cursor(place: object | None) -> str | None:
    """A page's `next`: the cursor of its last place, or None if no page follows."""
    return None if place is None else encode_cursor(place)


def decode_cursor(cursor: str | None, kind: Any) -> Any:
    """The place of this `kind` in a cursor, or None for the start. Raises BadCursorError."""
    if not cursor:
        return None
    with suppress(ValueError, msgspec.DecodeError):
        place = msgspec.msgpack.decode(urlsafe_b64decode(f"{cursor}=="), type=kind)
        if not isinstance(place, tuple) or all(map(_fits_a_query, place)):
            return place
    raise BadCursorError(
        "That is not a cursor. Give the `next` of an earlier page, or leave it out."
    )


def _fits_a_query(part: int | str) -> bool:
    return part.isprintable() if isinstance(part, str) else 0 <= part < 2**62


async def read_page(
    store: Store, query: Listing[_Filter, _Row], wanted: _Filter, size: int, after: Any = None
) -> tuple[list[_Row], PageCursor | None]:
    """Read one page, and the `after` of the next one if there are more rows."""
    rows = await store.read(query, wanted, size + 1, after)
    return rows[:size], rows[size - 1].place if len(rows) > size else None


async def read_pages(
    store: Store, query: Listing[_Filter, _Row], wanted: _Filter, size: int, limit: int | None
) -> AsyncIterator[list[_Row]]:
    """Yield pages, none of them empty, until there are no more rows or `limit` is reached."""
    after, seen = None, 0
    while room := size if limit is None else min(size, limit - seen):
        page, after = await read_page(store, query, wanted, room, after)
        if page:
            yield page
        if after is None:
            return
        seen += len(page)
