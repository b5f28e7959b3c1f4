"""Rows as one array for each column, for `unnest`.

The driver asks of every number and every NULL whether it is a nested array, which costs more than
Postgres takes to store it. So numbers travel as an array's text, and a column of NULLs as an empty
array, which `unnest` pads.
"""

from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from sqlalchemy import Table
from sqlalchemy.dialects import postgresql

_AS_THEY_ARE = ("text", "bytea")
_encode = msgspec.json.Encoder().encode


class Arrays:
    def __init__(self, *types: str) -> None:
        self._types = types
        self._spelled = [kind not in _AS_THEY_ARE for kind in types]

    @classmethod
    def of(cls, table: Table) -> "Arrays":
        dialect = postgresql.dialect()  # type: ignore[no-untyped-call]
        return cls(*(column.type.compile(dialect).split()[0].lower() for column in table.columns))

    def parameters(self, numbers: Iterator[int]) -> str:
        return ", ".join(
            f"${next(numbers)}{'::text' * spelled}::{kind}[]"
            for kind, spelled in zip(self._types, self._spelled, strict=True)
        )

    def arrays(self, rows: Collection[tuple[Any, ...]]) -> list[object]:
        columns = zip(*rows, strict=True) if rows else [()] * len(self._types)
        return [
            f"{{{_encode(column)[1:-1].decode()}}}"
            if spelled
            else (column if column.count(None) < len(column) else ())
            for column, spelled in zip(columns, self._spelled, strict=True)
        ]
