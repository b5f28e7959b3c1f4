"""Queries on the event log: streams by id prefix, their last events, and ranges of versions."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select, text

from fliplog.store.dialect import on_postgres
from fliplog.store.tables import events

_FIRST = "stream_id >= p.value AND stream_id < p.value || '~' AND version = 1"
_FIRST_ON_POSTGRES = text(
    "SELECT e.* FROM json_array_elements_text(CAST(:prefixes AS json)) AS p (value), "
    f"LATERAL (SELECT stream_id, body FROM events WHERE {_FIRST} OFFSET 0) AS e"
)
_FIRST_ON_SQLITE = text(
    f"SELECT stream_id, body FROM json_each(:prefixes) AS p CROSS JOIN events WHERE {_FIRST}"
)

_LAST = "SELECT body FROM events WHERE stream_id = s.value ORDER BY version DESC LIMIT 1"
_LAST_ON_POSTGRES = text(
    f"SELECT s.value, ({_LAST}) FROM json_array_elements_text(CAST(:ids AS json)) AS s (value)"
)
_LAST_ON_SQLITE = text(f"SELECT s.value, ({_LAST}) FROM json_each(:ids) AS s")

_STRETCHES_ON_POSTGRES = text("""
SELECT convert_to(CAST(array_to_json(ARRAY(
    SELECT body FROM events WHERE stream_id = s.value ->> 0
    AND version BETWEEN CAST(s.value ->> 1 AS integer) AND CAST(s.value ->> 2 AS integer)
    ORDER BY version
)) AS text), 'UTF8')
FROM json_array_elements(CAST(:stretches AS json)) WITH ORDINALITY AS s (value, key)
ORDER BY s.key""")
_STRETCHES_ON_SQLITE = text("""
SELECT (SELECT CAST(json_group_array(body) AS BLOB) FROM (
    SELECT body FROM events WHERE stream_id = json_extract(s.value, '$[0]')
    AND version BETWEEN json_extract(s.value, '$[1]') AND json_extract(s.value, '$[2]')
    ORDER BY version
)) FROM json_each(:stretches) AS s ORDER BY s.rowid""")

_BODIES = "SELECT body FROM events WHERE stream_id = s.value ORDER BY version"
_LINES_ON_POSTGRES = text(f"""
SELECT s.value, (SELECT convert_to(string_agg(body, chr(10)), 'UTF8') FROM ({_BODIES}) AS e)
FROM json_array_elements_text(CAST(:ids AS json)) AS s (value)""")
_LINES_ON_SQLITE = text(f"""
SELECT s.value, (SELECT CAST(group_concat(body, char(10)) AS blob) FROM ({_BODIES}))
FROM json_each(:ids) AS s""")


class Stretch(NamedTuple):
    """A range of one stream's versions, with both ends included."""

    stream_id: str
    first: int
    last: int


def first_bodies_by_prefix(connection: Connection, prefixes: Collection[str]) -> dict[str, str]:
    """The first event of each stream whose id has one of these prefixes."""
    query = _FIRST_ON_POSTGRES if on_postgres(connection) else _FIRST_ON_SQLITE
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


def last_bodies(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """Each stream's last event. Streams without any are left out."""
    query = _LAST_ON_POSTGRES if on_postgres(connection) else _LAST_ON_SQLITE
    found = connection.execute(query, {"ids": json.dumps(list(ids))})
    return {stream_id: body for stream_id, body in found if body is not None}


def bodies_as_json(connection: Connection, stretches: Sequence[Stretch]) -> Sequence[bytes]:
    """For each stretch, its stored events as a JSON array of strings, without white space.

    The database writes these far sooner than it could hand over a row for each event.
    """
    query = _STRETCHES_ON_POSTGRES if on_postgres(connection) else _STRETCHES_ON_SQLITE
    return connection.scalars(query, {"stretches": json.dumps(stretches)}).all()


def bodies_of(connection: Connection, stretch: Stretch) -> list[str]:
    """The stored events of a stretch, in order."""
    [bodies] = bodies_as_json(connection, [stretch])
    return msgspec.json.decode(bodies, type=list[str])


def lines_of(connection: Connection, ids: Collection[str]) -> dict[str, bytes]:
    """Each stream's stored events in order, with a newline between them; empty if it has none."""
    query = _LINES_ON_POSTGRES if on_postgres(connection) else _LINES_ON_SQLITE
    found = connection.execute(query, {"ids": json.dumps(list(ids))})
    return {stream_id: lines or b"" for stream_id, lines in found}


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
