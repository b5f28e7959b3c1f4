"""Instants: whole milliseconds since 1970 inside, and RFC 3339 in UTC outside."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache

_ORIGIN = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


@lru_cache(maxsize=1024)
def to_text(instant: int) -> str:
    moment = _ORIGIN + instant * _MILLISECOND
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@lru_cache(maxsize=1024)
def from_text(text: str) -> int:
    """Read a date or a time, as UTC unless it says otherwise. Raises ValueError."""
    moment = datetime.fromisoformat(text)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _ORIGIN) // _MILLISECOND
