"""Rows as one array for each column, for `unnest`.

The driver asks of every element whether it is a nested array, which costs more than Postgres takes
to store it. So numbers travel as an array's text, texts as one string to be split, and a column of
NULLs as an empty array, which `unnest` pads.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import msgspec
from sqlalchemy import Table
from sqlalchemy.dialects import postgresql

_SEPARATOR = "\x1f"
_encode = msgspec.json.Encoder().encode


class Arrays:
    def __init__(self, *types: str) -> None:
        self._types = types

    @classmethod
    def of(cls, table: Table) -> "Arrays":
        dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
        return cls(*(column.type.compile(dialect).split()[0].lower() for column in table.columns))

    def parameters(self, numbers: Iterator[int]) -> str:
        return ", ".join(_parameter(kind, numbers) for kind in self._types)

    def arrays(self, rows: Collection[tuple[Any, ...]]) -> list[object]:
        columns = zip(*rows, strict=True) if rows else [()] * len(self._types)
        values: list[object] = []
        for kind, column in zip(self._types, columns, strict=True):
            if kind == "text":
                values += _texts(column)
            else:
                values.append(
                    column if kind == "bytea" else f"{{{_encode(column)[1:-1].decode()}}}"
                )
        return values


def _parameter(kind: str, numbers: Iterator[int]) -> str:
    if kind == "text":
        joined = f"string_to_array(${next(numbers)}, chr({ord(_SEPARATOR)}))"
        return f"coalesce({joined}, ${next(numbers)}::text[])"
    cast = "" if kind == "bytea" else "::text"
    return f"${next(numbers)}{cast}::{kind}[]"


def _texts(column: Sequence[Any]) -> tuple[str | None, Sequence[str | None]]:
    """One string where splitting it gives the column back, and else the column itself."""
    try:
        joined = _SEPARATOR.join(column)
    except TypeError:
        return None, column if column.count(None) < len(column) else ()
    if joined and joined.count(_SEPARATOR) == len(column) - 1:
        return joined, ()
    return None, column
