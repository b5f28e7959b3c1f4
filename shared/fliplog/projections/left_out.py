"""The streams that a projector left out, whose rows are stale or missing."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, select

from fliplog.store.tables import left_out_streams
from fliplog.store.upsert import insert_new


def add(connection: Connection, stream_ids: Collection[str]) -> None:
    insert_new(connection, left_out_streams, [(stream_id,) for stream_id in sorted(stream_ids)])


def remove(connection: Connection, stream_ids: Collection[str]) -> None:
    repaired = set(connection.scalars(select(left_out_streams.c.stream_id))) & set(stream_ids)
    connection.execute(delete(left_out_streams).where(left_out_streams.c.stream_id.in_(repaired)))


def summary(connection: Connection) -> tuple[int, str | None]:
    """How many there are, and the id of one."""
    count, first = connection.execute(
        select(func.count(), func.min(left_out_streams.c.stream_id))
    ).one()
    return count, first
