"""Inserting the copy's events on a thread, so that SQLite works while the next ones are folded."""

from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError

from fliplog.audit.mirror.faults import MirrorError

ROWS_PER_INSERT = 4000
"""A thread waits for the interpreter's lock after each statement, so it is given few, and large."""
MAX_WAITING_BYTES = 4 << 20

_ROW = "(?, ?, ?, ?, ?, ?, ?)"
_INSERT_ONE = f"INSERT INTO events VALUES {_ROW}"
_INSERT_MANY = f"INSERT INTO events VALUES {', '.join([_ROW] * ROWS_PER_INSERT)}"

EventRow = tuple[int, int, str, int, str, str, bytes]


class EventInserter:
    """The owner of a connection, which does one job on it at a time in the background."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._thread = ThreadPoolExecutor(1, "mirror-writer")
        self._job: Future[object] | None = None
        self._rows: list[EventRow] = []
        self._bytes = 0

    def add(self, row: EventRow) -> None:
        self._rows.append(row)
        self._bytes += len(row[5])
        if len(self._rows) == ROWS_PER_INSERT:
            values = tuple(chain.from_iterable(self._rows))
            self._rows, self._bytes = [], 0
            self._job = self._thread.submit(self.idle().exec_driver_sql, _INSERT_MANY, values)
        elif self._bytes > MAX_WAITING_BYTES:
            self.finish()

    def idle(self) -> Connection:
        """The connection, once the job in hand is done. Raises that job's error."""
        job, self._job = self._job, None
        try:
            if job:
                job.result()
        except IntegrityError:
            raise _duplicate() from None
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
        self._job = self._thread.submit(self.finish().commit)

    def close(self) -> None:
        self._thread.shutdown()


def _duplicate() -> MirrorError:
    return MirrorError("altered", "Two events have one version of one stream.")
