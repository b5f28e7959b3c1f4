"""Reading a whole match's stored events at once, for those who need only what happened."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Any, Literal, get_args

import msgspec

from fliplog.domain.events import Event, MatchEvent
from fliplog.protocol.envelope import read_event


def _line_of(kind: type[Event]) -> type[msgspec.Struct]:
    """The type of a line that has an event of this kind, in its current schema."""
    fields: list[tuple[str, Any]] = [
        ("version", int),
        ("schema", Literal[kind.schema]),
        ("data", kind),
    ]
    return msgspec.defstruct(kind.__name__, fields, tag_field="type", tag=True, gc=False)


_read_lines = msgspec.json.Decoder(reduce(or_, map(_line_of, get_args(MatchEvent)))).decode_lines


def read_match_events(lines: bytes) -> Sequence[Event]:
    """Decode a match's stored events, which have a newline between them. Raises as `read_event`.

    That also reads whatever needs upcasting, and says what is wrong with damaged events.
    """
    with suppress(ValueError, RecursionError):
        read: list[Any] = _read_lines(lines)
        if not read or read[-1].version == len(read):
            return [line.data for line in read]
    return [read_event(line).data for line in lines.split(b"\n")]
