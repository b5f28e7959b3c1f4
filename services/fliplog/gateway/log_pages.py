"""Reading the whole log from its beginning, a page at a time, by an opaque cursor."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Annotated

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from fliplog.domain.events import LogRestored
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.restore import RESTORES_STREAM
from fliplog.errors import UsageError
from fliplog.features.paging import BadCursorError, decode_cursor, encode_cursor
from fliplog.gateway import log_page_queries as whole_log
from fliplog.gateway.log_page_queries import Place, Runs
from fliplog.protocol.envelope import read_event
from fliplog.store.queries import identity

PAGE_BYTES = 1 << 20
"""The most that a page's bodies add up to, unless its only event is larger."""

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


class PlacedEvent(JsonStruct, frozen=True):
    """An event's stored text, and its place in the log."""

    partition: int
    position: int
    body: str


class LogPage(JsonStruct, frozen=True, omit_defaults=True):
    """A page of the log. After a restore, `cuts` has each partition's last surviving position."""

    events: list[PlacedEvent]
    next: str
    cuts: list[int] | None = None


class PastTheCutError(UsageError):
    """A cursor that has read events which a restore took away. `next` resumes within the cuts."""

    def __init__(self, cuts: list[int], next: str) -> None:
        super().__init__(
            "A backup was restored, and events that this cursor had read are lost: see LogRestored "
            "in the stream log:restores. Drop what you hold past `cuts`, and go on from `next`."
        )
        self.cuts, self.next = cuts, next


class _Cursor(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """How far a reader has come, and in which history of which log."""

    log_id: str
    epoch: str
    first_partition: _Count
    positions: list[_Count]
    digest: str = ""
    """A hash of the partitions' running hashes at `positions`, and so of all that was read."""


def read_page(connection: Connection, after: str | None, limit: int) -> LogPage:
    """Read the events past a cursor. Raises BadCursorError or PastTheCutError."""
    log, heads = identity.find(connection), whole_log.head_positions(connection)
    assert log
    start = _Cursor(log.log_id, log.epoch, 0, [0] * len(heads))
    cursor, cuts = start, None
    if after:
        cursor = _decode(after, start)
        if cursor.epoch != log.epoch:
            cuts = _cuts_after(connection, cursor)
            kept = list(map(min, cursor.positions, cuts))
            if kept != cursor.positions:
                raise PastTheCutError(cuts, _encode(connection, replace(start, positions=kept)))
        if cursor.digest != _digest(connection, cursor.positions):
            raise BadCursorError(
                "The log does not have the events that this cursor has read. Either the cursor "
                "was altered, or the log went back and its operator has yet to run `db restored`."
            )

    places = list(islice(_in_rotation(cursor, heads), limit))
    sizes = whole_log.sizes(connection, _runs(places))
    fitting = sum(total <= PAGE_BYTES for total in accumulate(sizes[place] for place in places))
    places = places[: max(fitting, 1)]
    bodies, reached = whole_log.bodies(connection, _runs(places)), dict(places)
    following = replace(
        start,
        first_partition=(places[-1][0] + 1) % len(heads) if places else cursor.first_partition,
        positions=[reached.get(p, position) for p, position in enumerate(cursor.positions)],
    )
    events = [PlacedEvent(*place, bodies[place]) for place in places]
    return LogPage(events, _encode(connection, following), cuts)


def _in_rotation(cursor: _Cursor, heads: Sequence[int]) -> Iterator[Place]:
    """The unread places, one from each partition in turn, so that none waits for a busy one."""
    count, step = len(heads), 1
    waiting = [(cursor.first_partition + offset) % count for offset in range(count)]
    while waiting := [p for p in waiting if cursor.positions[p] + step <= heads[p]]:
        yield from ((p, cursor.positions[p] + step) for p in waiting)
        step += 1


def _runs(places: Sequence[Place]) -> Runs:
    firsts = dict(reversed(places))
    return {partition: (firsts[partition], last) for partition, last in dict(places).items()}


def _cuts_after(connection: Connection, cursor: _Cursor) -> list[int]:
    """The cuts of the restore that ended a cursor's epoch; zeros if that whole epoch is lost."""
    for body in whole_log.stream_bodies(connection, RESTORES_STREAM):
        restore = read_event(body).data
        if isinstance(restore, LogRestored) and restore.previous_epoch == cursor.epoch:
            return list(restore.cuts)
    return [0] * len(cursor.positions)


def _digest(connection: Connection, positions: Sequence[int]) -> str:
    runs = {p: (position, position) for p, position in enumerate(positions) if position}
    hashes = whole_log.log_hashes(connection, runs)
    joined = b"".join(hashes.get((p, run[0]), b"missing") for p, run in runs.items())
    return hashlib.sha256(joined).hexdigest()[:32]


def _encode(connection: Connection, cursor: _Cursor) -> str:
    sealed = replace(cursor, digest=_digest(connection, cursor.positions))
    return encode_cursor(sealed)


def _decode(text: str, start: _Cursor) -> _Cursor:
    cursor: _Cursor = decode_cursor(text, _Cursor)
    if cursor.log_id != start.log_id or len(cursor.positions) != len(start.positions):
        raise BadCursorError("That cursor is another log's. Leave `after` out to start again.")
    return cursor
