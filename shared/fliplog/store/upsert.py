"""INSERT … ON CONFLICT, which both stores spell alike but SQLAlchemy builds apart."""

from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Insert, Table

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite


def upsert(
    connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]], replacing: bool = True
) -> None:
    """Insert whole rows. One with the same key is replaced, or without `replacing` kept."""
    if rows:
        names = table.columns.keys()
        statement = _statement(connection.dialect.name, table, replacing)
        connection.execute(statement, [dict(zip(names, row, strict=True)) for row in rows])


insert_new = partial(upsert, replacing=False)


@cache
def _statement(dialect: str, table: Table, replacing: bool) -> Insert:
    in_use = import_module(f"sqlalchemy.dialects.{dialect}")
    insert: postgresql.Insert | sqlite.Insert = in_use.insert(table)
    if not replacing:
        return insert.on_conflict_do_nothing()
    return insert.on_conflict_do_update(
        index_elements=list(table.primary_key),
        set_={c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key},
    )
