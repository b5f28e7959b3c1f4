"""The rows that a rebuild has found no stream for so far."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator

from fliplog.store.mending import AnyRow, key_of


class Unclaimed:
    """Kept in a nameless temporary file, so that memory does not grow with the tables."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE rows (key TEXT PRIMARY KEY, row BLOB)")

    def add(self, rows: Iterable[AnyRow]) -> None:
        named = ((_name(row), pickle.dumps(row)) for row in rows)
        self._file.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", named)

    def claim(self, rows: Iterable[AnyRow]) -> None:
        self._file.executemany("DELETE FROM rows WHERE key = ?", ((_name(row),) for row in rows))

    def pages(self, size: int) -> Iterator[list[AnyRow]]:
        left = self._file.execute("SELECT row FROM rows")
        while page := left.fetchmany(size):
            yield [pickle.loads(row) for (row,) in page]

    def close(self) -> None:
        self._file.close()


def _name(row: AnyRow) -> str:
    return repr((type(row).__name__, key_of(row)))
