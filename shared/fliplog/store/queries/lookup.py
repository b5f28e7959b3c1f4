"""Looking up many rows by their keys in one statement, on either store."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, text

from fliplog.store.dialect import on_sqlite


def for_each(
    connection: Connection, keys: Sequence[tuple[object, ...]], columns: str, table: str, where: str
) -> Sequence[Any]:
    """Look up rows `e` for each key `k`, in one statement that leaves the planner no scan."""
    if not keys:
        return []
    if on_sqlite(connection):
        query = f"SELECT {columns} FROM json_each(:keys) AS k CROSS JOIN {table} AS e WHERE {where}"
    else:
        query = (
            "SELECT found.* FROM json_array_elements(CAST(:keys AS json)) AS k (value), "
            f"LATERAL (SELECT {columns} FROM {table} AS e WHERE {where} OFFSET 0) AS found"
        )
    return plain_rows(connection, query, {"keys": json.dumps(keys)})


def plain_rows(connection: Connection, query: str, values: Mapping[str, object]) -> Sequence[Any]:
    """A query's rows as the driver gives them. SQLAlchemy's own cost as much again to make."""
    with connection.execute(text(query), values) as result:
        return result.cursor.fetchall()


def events_at(
    connection: Connection, places: Sequence[tuple[int, int]], column: str
) -> dict[tuple[int, int], Any]:
    """One column of the events `e` at these partitions and positions."""
    where = (
        f"e.partition = {key_number(connection, 0)} AND e.position = {key_number(connection, 1)}"
    )
    rows = for_each(connection, places, f"e.partition, e.position, {column}", "events", where)
    return {(partition, position): value for partition, position, value in rows}


def key_number(connection: Connection, index: int) -> str:
    """A whole number in the key `k` of `for_each`."""
    if on_sqlite(connection):
        return f"json_extract(k.value, '$[{index}]')"
    return f"CAST(k.value ->> {index} AS bigint)"


def as_bytes(connection: Connection, column: str) -> str:
    """Select a column as bytes, since SQLite lets a tamperer store any type in any column."""
    return f"CAST({column} AS BLOB)" if on_sqlite(connection) else column


def body_bytes(connection: Connection) -> str:
    """Select an event's body as the bytes that were hashed."""
    return "CAST(body AS BLOB)" if on_sqlite(connection) else "convert_to(body, 'UTF8')"
