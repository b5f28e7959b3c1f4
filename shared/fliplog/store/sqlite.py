"""The store on SQLite. Each transaction runs whole on a thread, and is never held over an await."""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import Connection, create_engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import QueuePool

from fliplog.errors import ReadOnlyError, UnavailableError, UsageError
from fliplog.protocol.envelope import body_hash, log_hash
from fliplog.runtime.lifetime import wait_for_event
from fliplog.runtime.private_files import private_sqlite_file
from fliplog.store.contract import WHOLE_STREAM, DatabaseLockedError, LockMode, P, Query, T
from fliplog.store.queries import projections
from fliplog.store.rollback_detector import RollbackDetector
from fliplog.store.rows import Append, LoggedEvent, Projection

_READER_THREADS = 3
"""Two for play, and one more since a gateway's costly reads may hold one."""
_TRANSIENT = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_PROTOCOL")
_UNUSABLE = ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_CANTOPEN", "SQLITE_READONLY")

_STREAM = """
SELECT stream_id, body FROM events WHERE stream_id = ? AND version >= ? ORDER BY version LIMIT ?
"""
# sqlite3 lets go of the interpreter's lock for each row that it reads or writes, and must then wait
# for the busy event loop to give it back. So bulk goes in few rows and few statements.
_LOG = """
SELECT json_group_array(json_array(partition, position, stream_id, version, type, body))
FROM (SELECT * FROM events WHERE partition = ? AND position > ? ORDER BY position LIMIT ?)
"""
_LAST_EVENTS = """
SELECT json_group_object(value, json((
    SELECT json_array(version, body) FROM events
    WHERE stream_id = value ORDER BY version DESC LIMIT 1
))) FROM json_each(?)
"""
_HEADS = """
SELECT json_group_array(json_array(partition, position, hex(log_hash))),
    (SELECT schema_version FROM pragma_schema_version)
FROM heads
"""
_read_log = msgspec.json.Decoder(list[LoggedEvent]).decode
_ROWS_PER_INSERT = (256, 32, 4, 1)
_RENEW = """
UPDATE heartbeats SET beat_at = ?4
WHERE service = ?1 AND partition IN (SELECT value FROM json_each(?2)) AND beat_at BETWEEN ?3 AND ?4
"""
_OFFERS = """
SELECT match_id, turn_number, offered_at FROM turns
WHERE match_id IN (SELECT value FROM json_each(?))
"""


class SqliteStore:
    """A `Store` in one file, with one thread that writes and three that read."""

    def __init__(self, path: str, detector: RollbackDetector) -> None:
        self._path, self.witness = path, detector
        self._schema_version: int | None = None
        self._engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, pool_size=_READER_THREADS + 1
        )
        self._writer = ThreadPoolExecutor(1, "sqlite-writer")
        self._readers = ThreadPoolExecutor(_READER_THREADS, "sqlite-reader")
        self._lock: sqlite3.Connection | None = None
        self._appended = asyncio.Event()

    async def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self._readers, "BEGIN", lambda c: query(c, *args, **kwargs))

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._run(self._writer, "BEGIN IMMEDIATE", lambda c: query(c, *args, **kwargs))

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
        return await self.read(
            _select, _STREAM, [(*first, limit) for first in first_versions.items()]
        )

    async def log(self, after: Mapping[int, int], limit: int) -> list[LoggedEvent]:
        rows = await self.read(_select, _LOG, [(*cursor, limit) for cursor in after.items()])
        return [event for (page,) in rows for event in sorted(_read_log(page))]

    async def offers(self, turn_numbers: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        rows = await self.read(_select, _OFFERS, [(json.dumps(list(turn_numbers)),)])
        return {match_id: (turn_number, offered_at) for match_id, turn_number, offered_at in rows}

    async def project(self, batch: Projection) -> bool:
        return await self.write(projections.save, batch)

    async def renew(self, service: str, partitions: Collection[int], since: int, at: int) -> int:
        values = service, json.dumps(list(partitions)), since, at
        return await self.write(lambda c: _driver(c).execute(_RENEW, values).rowcount)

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
        self._engine.dispose()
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
        [(heads, schema_version)] = _driver(connection).execute(_HEADS)
        if schema_version != self._schema_version:
            self.witness.examine(connection)
            self._schema_version = schema_version
        self.witness.check_append()
        return _append(connection, batch, heads)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            private_sqlite_file(self._path),
            timeout=10,
            isolation_level=None,
            check_same_thread=False,
        )
        # Without recursive triggers, INSERT OR REPLACE would slip past the guard on deletes.
        # On macOS a plain fsync leaves the commit in the drive's cache; fullfsync flushes that.
        pragmas = ("fullfsync=ON", "journal_mode=WAL", "synchronous=FULL", "recursive_triggers=ON")
        # What is erased must not linger in free pages.
        for pragma in (*pragmas, "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    async def _run(self, on: ThreadPoolExecutor, begin: str, work: Callable[[Connection], T]) -> T:
        def transact() -> T:
            with self._engine.begin() as connection:
                _driver(connection).execute(begin)
                return work(connection)

        try:
            return await asyncio.wrap_future(on.submit(transact))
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

    async def project(self, batch: Projection) -> bool:
        return await super().write(projections.save, batch)


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


def _select(connection: Connection, sql: str, each: Sequence[tuple[object, ...]]) -> list[Any]:
    execute = _driver(connection).execute
    return [row for parameters in each for row in execute(sql, parameters).fetchall()]


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]) -> None:
    """Insert rows with statements of a few sizes, which sqlite3 keeps prepared."""
    done = 0
    for size in _ROWS_PER_INSERT:
        while len(rows) - done >= size:
            marks = ",".join([f"({','.join('?' * len(rows[0]))})"] * size)
            values = list(chain.from_iterable(rows[done : done + size]))
            db.execute(f"INSERT INTO {table} VALUES {marks}", values)
            done += size


def _append(connection: Connection, batch: Append, heads_json: str) -> bool:
    db = _driver(connection)
    [(found,)] = db.execute(_LAST_EVENTS, [json.dumps([each[0] for each in batch.seen])])
    lasts = msgspec.json.decode(found)
    for stream_id, version, last_hash in batch.seen:
        last = lasts[stream_id]
        stored = (last[0], body_hash(last[1].encode()).hex()) if last else (0, "")
        if stored != (version, last_hash):
            return False
    _insert(db, "receipts", batch.receipts)
    heads = {p: (n, bytes.fromhex(h)) for p, n, h in msgspec.json.decode(heads_json)}
    rows = []
    for partition, stream_id, version, kind, body, digest in batch.events:
        position, previous = heads[partition]
        position, chained = heads[partition] = position + 1, log_hash(previous, digest)
        rows.append((partition, position, stream_id, version, kind, body, chained))
    _insert(db, "events", rows)
    db.executemany(
        "UPDATE heads SET position = ?, log_hash = ? WHERE partition = ?",
        [(*heads[partition], partition) for partition in {row[0] for row in rows}],
    )
    return True
