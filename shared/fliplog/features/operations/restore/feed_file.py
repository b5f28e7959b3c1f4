"""A kept feed: a file of event lines, as exported or as saved from `GET /v1/events`."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from fliplog.errors import UsageError

MAX_LINE_BYTES = 64 * 1024 * 1024


class _Entry(msgspec.Struct):
    body: str


class _Line(msgspec.Struct):
    """One entry of `GET /v1/events`, a whole answer of it, or with neither key a bare event."""

    body: str | None = None
    events: list[_Entry] | None = None


def event_texts(path: Path) -> Iterator[bytes]:
    """Yield each event's text. Any other line is yielded as it is. Raises UsageError."""
    try:
        with path.open("rb") as file:
            while line := file.readline(MAX_LINE_BYTES):
                if len(line) == MAX_LINE_BYTES:
                    raise UsageError(f"{path} has a line of over 64 MiB, which is no event.")
                if line.strip():
                    yield from _unwrapped(line.strip())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _unwrapped(line: bytes) -> list[bytes]:
    try:
        found = msgspec.json.decode(line, type=_Line)
    except (ValueError, RecursionError):
        return [line]
    if found.events is not None:
        return [entry.body.encode() for entry in found.events]
    return [line if found.body is None else found.body.encode()]
