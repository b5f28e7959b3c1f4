"""Finding streams in the log by the beginning of their ids, and by their age."""

import json
from collections.abc import Collection

from sqlalchemy import Connection, func, select, text

from fliplog.store.tables import events, meta

_FIRST = "stream_id >= p.value AND stream_id < p.value || '~' AND version = 1"
_ON_POSTGRES = text(
    "SELECT e.* FROM json_array_elements_text(CAST(:prefixes AS json)) AS p (value), "
    f"LATERAL (SELECT stream_id, body FROM events WHERE {_FIRST} OFFSET 0) AS e"
)
_ON_SQLITE = text(
    f"SELECT stream_id, body FROM json_each(:prefixes) AS p CROSS JOIN events WHERE {_FIRST}"
)


def beginning_with(connection: Connection, prefixes: Collection[str]) -> dict[str, str]:
    """The first event of each stream whose id has one of these beginnings."""
    query = _ON_POSTGRES if connection.dialect.name == "postgresql" else _ON_SQLITE
    return dict(connection.execute(query, {"prefixes": json.dumps(list(prefixes))}).all())


def last_events(connection: Connection, ids: Collection[str]) -> dict[str, tuple[int, str]]:
    """The version and type of each stream's last event."""
    lasts = (
        select(events.c.stream_id, func.max(events.c.version).label("version"))
        .where(events.c.stream_id.in_(ids))
        .group_by(events.c.stream_id)
        .subquery()
    )
    query = select(events.c.stream_id, events.c.version, events.c.type).join(
        lasts, (events.c.stream_id == lasts.c.stream_id) & (events.c.version == lasts.c.version)
    )
    return {stream_id: (version, kind) for stream_id, version, kind in connection.execute(query)}


def stream_ids(
    connection: Connection, prefix: str, first_type: str, limit: int | None
) -> list[str]:
    """The ids that begin with `prefix`, of the streams that begin with an event of this type."""
    # No id has a tilde, which sorts after all that an id can have.
    within = events.c.stream_id >= prefix, events.c.stream_id < prefix + "~"
    firsts = select(events.c.stream_id).where(
        *within, events.c.version == 1, events.c.type == first_type
    )
    return list(connection.scalars(firsts.order_by(events.c.stream_id).limit(limit)))


def upgraded_from_1_0(connection: Connection) -> str:
    """When release 1.0 stopped writing this log, as an event's `at`; empty if it never wrote."""
    return connection.scalar(select(meta.c.value).filter_by(name="upgraded_from_1_0")) or ""
