"""Reading the whole log from its beginning, a page at a time, by an opaque cursor."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, select

from fliplog.domain.events import LogRestored
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.restore import RESTORES_STREAM
from fliplog.errors import UsageError
from fliplog.features.paging import BadCursorError, decode_cursor, encode_cursor
from fliplog.protocol.envelope import read_event
from fliplog.store.dialect import on_sqlite
from fliplog.store.queries import identity
from fliplog.store.queries.lookup import events_at, for_each, key_number
from fliplog.store.tables import events, heads

Place = tuple[int, int]
"""An event's partition and position."""
Ranges = Mapping[int, tuple[int, int]]
"""For some partitions, a first and a last position."""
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


class LostEventsError(UsageError):
    """A cursor that has read events which a restore took away. `next` resumes within the cuts."""

    def __init__(self, cuts: list[int], next: str) -> None:
        super().__init__(
            "A backup was restored, and events that this cursor had read are lost: see LogRestored "
            "in the stream log:restores. Drop what you hold past `cuts`, and go on from `next`."
        )
        self.cuts, self.next = cuts, next


class _Cursor(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A reader's position in each partition, with the log and the epoch that they belong to."""

    log_id: str
    epoch: str
    first_partition: _Count
    positions: list[_Count]
    digest: str = ""
    """A hash of the partitions' running hashes at `positions`, and so of all that was read."""


def read_page(connection: Connection, after: str | None, limit: int, max_bytes: int) -> LogPage:
    """Read the events past a cursor. Raises BadCursorError or LostEventsError.

    The page's bodies add up to at most `max_bytes`, unless its only event is larger.
    """
    log, ends = identity.find(connection), _head_positions(connection)
    assert log
    start = _Cursor(log.log_id, log.epoch, 0, [0] * len(ends))
    cursor, cuts = start, None
    if after:
        cursor = _decode(after, start)
        if cursor.epoch != log.epoch:
            cuts = _cuts_after(connection, cursor)
            kept = list(map(min, cursor.positions, cuts))
            if kept != cursor.positions:
                raise LostEventsError(cuts, _encode(connection, replace(start, positions=kept)))
        if cursor.digest != _digest(connection, cursor.positions):
            raise BadCursorError(
                "The log does not have the events that this cursor has read. Either the cursor "
                "was altered, or the log went back and its operator has yet to run `db restored`."
            )

    places = list(islice(_unread_round_robin(cursor, ends), limit))
    places = _fitting(connection, places, max_bytes)
    bodies, reached = _column(connection, "e.body", _ranges(places)), dict(places)
    following = replace(
        start,
        first_partition=(places[-1][0] + 1) % len(ends) if places else cursor.first_partition,
        positions=[reached.get(p, position) for p, position in enumerate(cursor.positions)],
    )
    placed = [PlacedEvent(*place, bodies[place]) for place in places]
    return LogPage(placed, _encode(connection, following), cuts)


def _unread_round_robin(cursor: _Cursor, ends: Sequence[int]) -> Iterator[Place]:
    """The unread places, one from each partition in turn, so that none waits for a busy one."""
    count, step = len(ends), 1
    waiting = [(cursor.first_partition + offset) % count for offset in range(count)]
    while waiting := [p for p in waiting if cursor.positions[p] + step <= ends[p]]:
        yield from ((p, cursor.positions[p] + step) for p in waiting)
        step += 1


def _fitting(connection: Connection, places: list[Place], max_bytes: int) -> list[Place]:
    """The first places, as far as their bodies fit, and at least one. Mostly all of them do."""
    size = "length(CAST(e.body AS BLOB))" if on_sqlite(connection) else "octet_length(e.body)"
    ranges = _ranges(places)
    totals = _select(connection, f"coalesce(sum({size}), 0)", ranges)
    if sum(total for (total,) in totals) <= max_bytes:
        return places
    sizes = _column(connection, size, ranges)
    fitting = sum(total <= max_bytes for total in accumulate(sizes[place] for place in places))
    return places[: max(fitting, 1)]


def _ranges(places: Sequence[Place]) -> Ranges:
    firsts = dict(reversed(places))
    return {partition: (firsts[partition], last) for partition, last in dict(places).items()}


def _cuts_after(connection: Connection, cursor: _Cursor) -> list[int]:
    """The cuts of the restore that ended a cursor's epoch; zeros if that whole epoch is lost."""
    for body in _stream_bodies(connection, RESTORES_STREAM):
        restore = read_event(body).data
        if isinstance(restore, LogRestored) and restore.previous_epoch == cursor.epoch:
            return list(restore.cuts)
    return [0] * len(cursor.positions)


def _digest(connection: Connection, positions: Sequence[int]) -> str:
    places = [(p, position) for p, position in enumerate(positions) if position]
    hashes = events_at(connection, places, "e.log_hash")
    joined = b"".join(hashes.get(place, b"missing") for place in places)
    return hashlib.sha256(joined).hexdigest()[:32]


def _encode(connection: Connection, cursor: _Cursor) -> str:
    with_digest = replace(cursor, digest=_digest(connection, cursor.positions))
    return encode_cursor(with_digest)


def _decode(text: str, start: _Cursor) -> _Cursor:
    cursor: _Cursor = decode_cursor(text, _Cursor)
    if cursor.log_id != start.log_id or len(cursor.positions) != len(start.positions):
        raise BadCursorError("That cursor is another log's. Leave `after` out to start again.")
    return cursor


def _head_positions(connection: Connection) -> list[int]:
    return list(connection.scalars(select(heads.c.position).order_by(heads.c.partition)))


def _stream_bodies(connection: Connection, stream_id: str) -> list[str]:
    query = select(events.c.body).filter_by(stream_id=stream_id).order_by(events.c.version)
    return list(connection.scalars(query))


def _column(connection: Connection, column: str, ranges: Ranges) -> dict[Place, Any]:
    rows = _select(connection, f"e.partition, e.position, {column}", ranges)
    return {(partition, position): value for partition, position, value in rows}


def _select(connection: Connection, columns: str, ranges: Ranges) -> Sequence[Any]:
    partition, first, last = (key_number(connection, index) for index in range(3))
    where = f"e.partition = {partition} AND e.position BETWEEN {first} AND {last}"
    keys = [(p, *ends) for p, ends in ranges.items()]
    return for_each(connection, keys, columns, "events", where)
