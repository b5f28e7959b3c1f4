"""What survived a restore: events by stream and version, and the matches in play."""

import json
from collections.abc import Collection

from sqlalchemy import Connection, select, text

from fliplog.store.dialect import on_postgres
from fliplog.store.tables import matches

_ON_POSTGRES = text(
    "SELECT e.* FROM json_array_elements(CAST(:wanted AS json)) AS w (value), LATERAL ("
    "SELECT stream_id, version, body FROM events "
    "WHERE stream_id = w.value ->> 0 AND version = CAST(w.value ->> 1 AS integer) OFFSET 0) AS e"
)
_ON_SQLITE = text(
    "SELECT stream_id, version, body FROM json_each(:wanted) AS w CROSS JOIN events "
    "WHERE stream_id = json_extract(w.value, '$[0]') AND version = json_extract(w.value, '$[1]')"
)


def bodies(
    connection: Connection, wanted: Collection[tuple[str, int]]
) -> dict[tuple[str, int], str]:
    """The stored text at each of these stream ids and versions, where the log has one."""
    query = _ON_POSTGRES if on_postgres(connection) else _ON_SQLITE
    rows = connection.execute(query, {"wanted": json.dumps(list(wanted))})
    return {(stream_id, version): body for stream_id, version, body in rows}


def in_play(connection: Connection) -> list[str]:
    """The ids of the matches that have no result."""
    unfinished = select(matches.c.match_id).where(matches.c.reason.is_(None))
    return list(connection.scalars(unfinished.order_by(matches.c.match_id)))
