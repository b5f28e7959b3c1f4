"""The rebuild's queries: the log by spans of stream ids, and the rows projected from it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, and_, delete, or_, select, true, tuple_

from fliplog.store.queries import projections
from fliplog.store.queries.projections import TABLE_OF
from fliplog.store.tables import cursors, events, heads
from fliplog.store.upsert import insert_new

AnyRow = tuple[Any, ...]
"""A row of one of the kinds in `TABLE_OF`."""

_EVENTS = select(events.c.stream_id, events.c.partition, events.c.position, events.c.body).order_by(
    events.c.stream_id, events.c.version
)


class StreamSpan(NamedTuple):
    """A range of stream ids: past `after`, up to and including `last`. None is an open end."""

    after: str | None
    last: str | None

    def holds(self, column: Column[Any]) -> ColumnElement[bool]:
        return and_(
            true() if self.after is None else column > self.after,
            true() if self.last is None else column <= self.last,
        )


History = dict[str, tuple[int, list[str]]]
"""For each stream, its partition and some of its stored events, in order."""


def restore_cursors(connection: Connection) -> None:
    """Put back any lost cursor, at the head, so that nothing old is published again."""
    ends = connection.execute(select(heads.c.partition, heads.c.position))
    insert_new(connection, cursors, [(partition, end, end) for partition, end in ends])


def next_span(
    connection: Connection, after: str | None, size: int
) -> tuple[StreamSpan, dict[int, int], History]:
    """Read the next span of about `size` events, the cursors, and its events up to them."""
    ids = select(events.c.stream_id).where(StreamSpan(after, None).holds(events.c.stream_id))
    span = StreamSpan(
        after, connection.scalar(ids.order_by(events.c.stream_id).offset(size).limit(1))
    )
    projected = {p: at.projected for p, at in projections.progress(connection).items()}
    found = connection.execute(_EVENTS.where(span.holds(events.c.stream_id))).all()
    return span, projected, _history(found, projected)


def projected_since(
    connection: Connection,
    span: StreamSpan,
    before: Mapping[int, int],
    projected: Mapping[int, int],
) -> History:
    """The span's events that the projector has passed between two readings of its cursors."""
    passed = [
        and_(events.c.partition == p, events.c.position.between(before[p] + 1, position))
        for p, position in projected.items()
        if position > before[p]
    ]
    if not passed:
        return {}
    query = _EVENTS.where(span.holds(events.c.stream_id), or_(*passed))
    return _history(connection.execute(query).all(), projected)


def has_moved_on(connection: Connection, match_id: str, version: int) -> bool:
    """Whether the log holds an end to the turn that was open at this version."""
    later = select(events.c.version).where(
        events.c.stream_id == match_id, events.c.version > version, events.c.type != "MoveRejected"
    )
    return connection.scalar(later.limit(1)) is not None


def key_of(row: AnyRow) -> AnyRow:
    columns = TABLE_OF[type(row)].columns
    return tuple(value for value, column in zip(row, columns, strict=True) if column.primary_key)


def rows_in(connection: Connection, kind: type[Any], span: StreamSpan) -> list[Any]:
    """The span's rows of one kind, whose key must be a match's id."""
    table = TABLE_OF[kind]
    query = select(table).where(span.holds(table.c.match_id))
    return list(map(kind._make, connection.execute(query)))


def rows_like(connection: Connection, rows: Collection[AnyRow]) -> list[AnyRow]:
    """The stored rows with the keys of these rows."""
    found: list[AnyRow] = []
    for kind, table in TABLE_OF.items():
        if keys := [key_of(row) for row in rows if type(row) is kind]:
            # SQLite uses no index for a list of tuples, but does for their first column.
            first = table.primary_key.columns[0].in_({key[0] for key in keys})
            query = select(table).where(first, tuple_(*table.primary_key).in_(keys))
            found += map(kind._make, connection.execute(query))
    return found


def page_of(connection: Connection, kind: type[Any], after: AnyRow | None, size: int) -> list[Any]:
    table = TABLE_OF[kind]
    query = select(table).order_by(*table.primary_key).limit(size)
    if after:
        query = query.where(tuple_(*table.primary_key) > key_of(after))
    return list(map(kind._make, connection.execute(query)))


def remove(connection: Connection, rows: Collection[AnyRow]) -> None:
    for row in rows:
        table = TABLE_OF[type(row)]
        connection.execute(delete(table).where(tuple_(*table.primary_key) == key_of(row)))


def _history(found: Sequence[Any], projected: Mapping[int, int]) -> History:
    history: History = {}
    for stream_id, partition, position, body in found:
        if position <= projected.get(partition, 0):
            history.setdefault(stream_id, (partition, []))[1].append(body)
    return history
