"""The store on SQLite. Each transaction runs whole, and is never held over an await."""

import asyncio
import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

from sqlalchemy import Connection, Engine, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import QueuePool

from fliplog.errors import ReadOnlyError, UnavailableError, UsageError
from fliplog.runtime.lifetime import wait_for_event
from fliplog.runtime.private_files import private_sqlite_file
from fliplog.store.contract import WHOLE_STREAM, DatabaseLockedError, LockMode, P, Query, T
from fliplog.store.rollback_detector import RollbackDetector
from fliplog.store.rows import Append, LoggedEvent, Projection
from fliplog.store.sqlite import statements as sql

_READER_THREADS = 3
"""Two for play, and one more since a gateway's costly reads may hold one."""
_TRANSIENT = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_PROTOCOL")
_UNUSABLE = ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_CANTOPEN", "SQLITE_READONLY")
_PRAGMAS = (
    "fullfsync=ON",  # On macOS a plain fsync leaves the commit in the drive's cache.
    "journal_mode=WAL",
    "synchronous=FULL",
    "recursive_triggers=ON",  # Or INSERT OR REPLACE would slip past the guard on deletes.
    "secure_delete=ON",  # What is erased must not linger in free pages.
)
# Each live match has pages of its own in the indexes, which its every move changes. So the
# writer keeps 16 MB of pages, and copies them from the WAL to the database after as many.
_WRITER_PRAGMAS = ("cache_size=-16000", "wal_autocheckpoint=4000")

_Synchronous = Literal["FULL", "NORMAL"]
"""Whether a commit waits for the disk, or gets there with the next one that does."""


class SqliteStore:
    """A `Store` in one file, with one thread that writes and three that read.

    The two reads that every move needs run on the event loop. They find their few pages in memory,
    which takes less time than waking a thread.
    """

    def __init__(self, path: str, detector: RollbackDetector) -> None:
        self._path, self.witness = path, detector
        self._schema_version: int | None = None
        self._writer = ThreadPoolExecutor(1, "sqlite-writer")
        self._readers = ThreadPoolExecutor(_READER_THREADS, "sqlite-reader")
        # A connection drops its cache of pages whenever another has written. So only one writes.
        self._write_engine = self._engine(1, *_WRITER_PRAGMAS)
        self._read_engine = self._engine(_READER_THREADS)
        self._writing: Connection | None = None
        self._synchronous: _Synchronous | None = None
        self._on_loop: sqlite3.Connection | None = None
        self._lock: sqlite3.Connection | None = None
        self._appended = asyncio.Event()

    async def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def transact() -> T:
            with self._read_engine.begin() as connection:
                _driver(connection).execute("BEGIN")
                return query(connection, *args, **kwargs)

        return await self._run(self._readers, transact)

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._write("FULL", lambda connection: query(connection, *args, **kwargs))

    async def append(self, batch: Append) -> bool:
        try:
            written = await self.write(self._append_unless_restored, batch)
        except sqlite3.IntegrityError:
            return False
        if written and batch.events:
            self._appended.set()
        return written

    async def streams(
        self, first_versions: Mapping[str, int], limit: int = WHOLE_STREAM
    ) -> Sequence[tuple[str, str]]:
        def select(connection: Connection) -> list[tuple[str, str]]:
            execute = _driver(connection).execute
            firsts = first_versions.items()
            return [row for first in firsts for row in execute(sql.STREAM, (*first, limit))]

        return await self.read(select)

    async def log(self, after: Mapping[int, int], limit: int) -> list[LoggedEvent]:
        await asyncio.sleep(0)  # A reader of a long log must let other tasks run.
        heads = dict(self._select_on_loop(sql.POSITIONS))
        events: list[LoggedEvent] = []
        for partition, position in after.items():
            if heads.get(partition, 0) > position:
                rows = self._select_on_loop(sql.LOG, partition, position, limit)
                events += map(LoggedEvent._make, rows)
        return events

    async def offers(self, turn_numbers: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        rows = self._select_on_loop(sql.OFFERS, sql.json_list(list(turn_numbers)))
        return {match_id: (turn_number, offered_at) for match_id, turn_number, offered_at in rows}

    async def project(self, batch: Projection) -> bool:
        """Store a batch without waiting for the disk.

        A power cut may lose it, with its cursors. Then it is projected again, and its turns get
        their whole time again.
        """
        return await self._write("NORMAL", lambda c: sql.project(_driver(c), batch))

    async def renew(self, service: str, partitions: Collection[int], since: int, at: int) -> int:
        values = service, sql.json_list(list(partitions)), since, at
        return await self.write(lambda c: _driver(c).execute(sql.RENEW, values).rowcount)

    async def acquire_lock(self, mode: LockMode) -> bool:
        """Lock by an open transaction on an empty side file, which ends with the process."""
        if self._lock:
            return False
        # Waiting a moment rides over another process's `is_locked`.
        self._lock = self._try_lock(mode, seconds=0.05)
        if not self._lock:
            raise DatabaseLockedError(mode)
        return True

    async def is_locked(self) -> bool:
        if probe := None if self._lock else self._try_lock("alone", seconds=0):
            probe.close()
        return not probe

    async def wait_for_append(self, seconds: float) -> None:
        await wait_for_event(self._appended, seconds)
        self._appended.clear()

    async def close(self) -> None:
        for threads in (self._writer, self._readers):
            await asyncio.to_thread(threads.shutdown)
        for connection in (self._writing, self._on_loop):
            if connection:
                connection.close()
        self._read_engine.dispose()
        self._write_engine.dispose()
        if self._lock:
            self._lock.close()

    def _try_lock(self, mode: LockMode, seconds: float) -> sqlite3.Connection | None:
        path = private_sqlite_file(f"{self._path}.lock")
        lock = sqlite3.connect(path, timeout=seconds, isolation_level=None)
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE" if mode == "alone" else "BEGIN")
            lock.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except sqlite3.OperationalError:
            lock.close()
            return None
        return lock

    def _append_unless_restored(self, connection: Connection, batch: Append) -> bool:
        """SQLite's `.restore` works under a running process, and raises the schema's version."""
        tips = sql.read_tips(_driver(connection), batch)
        if tips.schema_version != self._schema_version:
            self.witness.examine(connection)
            self._schema_version = tips.schema_version
        self.witness.check_append()
        return sql.append(_driver(connection), batch, tips)

    async def _write(self, synchronous: _Synchronous, work: Callable[[Connection], T]) -> T:
        def transact() -> T:
            connection = self._writing = self._writing or self._write_engine.connect()
            with connection.begin():
                db = _driver(connection)
                if synchronous != self._synchronous:
                    db.execute(f"PRAGMA synchronous={synchronous}")
                    self._synchronous = synchronous
                db.execute("BEGIN IMMEDIATE")
                return work(connection)

        return await self._run(self._writer, transact)

    async def _run(self, threads: ThreadPoolExecutor, transact: Callable[[], T]) -> T:
        with self._translating_errors():
            return await asyncio.wrap_future(threads.submit(transact))

    def _select_on_loop(self, statement: str, *parameters: object) -> list[Any]:
        with self._translating_errors():
            db = self._on_loop = self._on_loop or self._connect()
            return db.execute(statement, parameters).fetchall()

    def _engine(self, connections: int, *pragmas: str) -> Engine:
        connect = partial(self._connect, *pragmas)
        return create_engine(
            "sqlite://", creator=connect, poolclass=QueuePool, pool_size=connections
        )

    def _connect(self, *pragmas: str) -> sqlite3.Connection:
        connection = sqlite3.connect(
            private_sqlite_file(self._path),
            timeout=10,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=256,
        )
        for pragma in (*_PRAGMAS, *pragmas):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.DatabaseError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            name = getattr(cause, "sqlite_errorname", "")
            if name.startswith(_TRANSIENT):
                raise UnavailableError(f"SQLite is unavailable ({cause})") from error
            if name.startswith(_UNUSABLE):
                raise UsageError(f"Cannot use the database {self._path}: {cause}.") from error
            raise


class ReadOnlySqliteStore(SqliteStore):
    """A mirror's store, as all but `audit mirror` open it. Only its projections can be written."""

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        raise ReadOnlyError


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver
