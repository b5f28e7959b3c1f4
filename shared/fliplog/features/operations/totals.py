"""Totals over the whole database: its matches, its outages and its size."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, func, select, text

from fliplog.store.dialect import on_postgres, on_sqlite
from fliplog.store.tables import matches, metadata, outages

_SQLITE_BYTES = text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
_POSTGRES_BYTES = text("SELECT pg_database_size(current_database())")
_TABLE_BYTES = text(
    "SELECT name, pg_total_relation_size(to_regclass(name)) "
    "FROM unnest(CAST(:names AS text[])) AS name"
)


def match_counts(connection: Connection) -> dict[tuple[str, str | None], int]:
    """The number of matches by origin and reason, which is None in play. Reads every match."""
    kind = (matches.c.origin, matches.c.reason)
    counted = connection.execute(select(*kind, func.count()).group_by(*kind))
    return {(origin, reason): count for origin, reason, count in counted}


def all_outages(connection: Connection) -> Sequence[Any]:
    """The service, start and end of every outage that is over."""
    query = select(outages.c.service, outages.c.began_at, outages.c.ended_at)
    return connection.execute(query).all()


def database_bytes(connection: Connection) -> int:
    """The size of the database, without its write-ahead log."""
    query = _POSTGRES_BYTES if on_postgres(connection) else _SQLITE_BYTES
    return int(connection.execute(query).scalar_one())


def table_bytes(connection: Connection) -> dict[str, int]:
    """Each table's size with its indexes. Empty on SQLite, which would have to read every page."""
    if on_sqlite(connection):
        return {}
    sizes = connection.execute(_TABLE_BYTES, {"names": list(metadata.tables)})
    return {name: size for name, size in sizes if size is not None}
