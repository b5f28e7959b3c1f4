"""Reading runs of the log's positions in several partitions at once."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, LargeBinary, cast, false, func, or_, select

from fliplog.store.tables import events, heads

Place = tuple[int, int]
"""An event's partition and position."""
Runs = Mapping[int, tuple[int, int]]
"""For some partitions, a first and a last position."""


def head_positions(connection: Connection) -> list[int]:
    return list(connection.scalars(select(heads.c.position).order_by(heads.c.partition)))


def log_hashes(connection: Connection, runs: Runs) -> dict[Place, bytes]:
    return _column(connection, events.c.log_hash, runs)


def sizes(connection: Connection, runs: Runs) -> dict[Place, int]:
    """The length of each event's body, in bytes."""
    if connection.dialect.name == "sqlite":
        return _column(connection, func.length(cast(events.c.body, LargeBinary)), runs)
    return _column(connection, func.octet_length(events.c.body), runs)


def bodies(connection: Connection, runs: Runs) -> dict[Place, str]:
    return _column(connection, events.c.body, runs)


def stream_bodies(connection: Connection, stream_id: str) -> list[str]:
    query = select(events.c.body).filter_by(stream_id=stream_id).order_by(events.c.version)
    return list(connection.scalars(query))


def _column(connection: Connection, column: ColumnElement[Any], runs: Runs) -> dict[Place, Any]:
    within = (
        (events.c.partition == p) & events.c.position.between(*run) for p, run in runs.items()
    )
    query = select(events.c.partition, events.c.position, column).where(or_(false(), *within))
    return {(row[0], row[1]): row[2] for row in connection.execute(query)}
