"""Inserting the copy's events on a thread, so that SQLite works while the next ones are folded."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from fliplog.audit.mirror.faults import MirrorError

ROWS_PER_INSERT = 4000
"""A thread waits for the interpreter's lock after each statement, so it is given few, and large."""
MAX_BYTES_PER_INSERT = 4 << 20
MAX_WAITING_JOBS = 6
"""Enough for folding to go on while a commit waits for the disk."""

_ROW = "(?, ?, ?, ?, ?, ?, ?)"
_INSERT_ONE = f"INSERT INTO events VALUES {_ROW}"
_INSERT_MANY = f"INSERT INTO events VALUES {', '.join([_ROW] * ROWS_PER_INSERT)}"

EventRow = tuple[int, int, str, int, str, str, bytes]


class EventInserter:
    """The owner of a connection, which does its jobs in order, in the background."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._thread = ThreadPoolExecutor(1, "mirror-writer")
        self._jobs: deque[Future[object]] = deque()
        self._rows: list[EventRow] = []
        self._bytes = 0

    def add(self, row: EventRow) -> None:
        self._rows.append(row)
        self._bytes += len(row[5])
        if len(self._rows) == ROWS_PER_INSERT:
            values = tuple(chain.from_iterable(self._rows))
            self._rows, self._bytes = [], 0
            self._wait(leaving=MAX_WAITING_JOBS)
            insert = self._connection.exec_driver_sql
            self._jobs.append(self._thread.submit(insert, _INSERT_MANY, values))
        elif self._bytes > MAX_BYTES_PER_INSERT:
            self.finish()

    def idle(self) -> Connection:
        """The connection, once no job is left. Raises the error of any that failed."""
        self._wait(leaving=0)
        return self._connection

    def finish(self) -> Connection:
        """The connection, once every row is inserted."""
        connection, rows = self.idle(), self._rows
        self._rows, self._bytes = [], 0
        try:
            if rows:
                connection.exec_driver_sql(_INSERT_ONE, rows)
        except IntegrityError:
            raise _duplicate() from None
        return connection

    def begin_commit(self) -> None:
        self._jobs.append(self._thread.submit(self.finish().commit))

    def close(self) -> None:
        self._thread.shutdown()

    def _wait(self, leaving: int) -> None:
        try:
            while len(self._jobs) > leaving:
                self._jobs.popleft().result()
        except IntegrityError:
            raise _duplicate() from None


def _duplicate() -> MirrorError:
    return MirrorError("altered", "Two events have one version of one stream.")
