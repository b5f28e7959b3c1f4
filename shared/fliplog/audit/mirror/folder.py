"""A mirror's folder: a home with a SQLite arena that has no secret."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, inspect
from sqlalchemy.exc import DBAPIError

from fliplog.audit.log_checkpoint import LogCheckpoint
from fliplog.errors import UsageError
from fliplog.runtime.clock import now
from fliplog.runtime.settings import MIRROR_MARK, Settings
from fliplog.store import schema
from fliplog.store.connection import connect
from fliplog.store.contract import DatabaseLockedError
from fliplog.store.queries import identity
from fliplog.store.queries.identity import MIRROR_FINGERPRINT, Identity

_PRAGMAS = (
    "fullfsync = ON",
    "synchronous = FULL",
    "cache_size = -32000",
    # Each commit rewrites pages all over the indexes. A rare checkpoint copies each page once.
    "wal_autocheckpoint = 50000",
)


@asynccontextmanager
async def open_mirror(folder: Path, checkpoint: LogCheckpoint) -> AsyncIterator[Connection]:
    """Open or make the mirror of a log, for this process alone. Raises UsageError.

    Unlike a store's, this connection's transaction may last while the arena is awaited. What has
    not been committed at the end is rolled back.
    """
    settings = Settings(home=folder)
    if (folder / "secret").exists():
        raise _holds_arena(folder)
    store = connect(settings.database())
    try:
        await store.read(_check_log, folder, checkpoint)
        try:
            await store.acquire_lock("alone")
        except DatabaseLockedError:
            raise UsageError(f"Another `audit mirror` is writing to {folder}.") from None
        await store.write(_set_up, folder, checkpoint)
        (folder / MIRROR_MARK).touch()
        path = str(settings.sqlite_file())
        engine = create_engine("sqlite://", creator=partial(_connect, path), poolclass=NullPool)
        try:
            with engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise UsageError(f"Cannot use the database {path}: {error.orig}.") from None
    finally:
        await store.close()


def start_afresh(connection: Connection, folder: Path, checkpoint: LogCheckpoint) -> None:
    """Empty a mirror whose first run met a fault. Its tables are dropped, as events are guarded."""
    connection.rollback()
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    for name in inspect(connection).get_table_names():
        connection.exec_driver_sql(f'DROP TABLE "{name}"')
    _set_up(connection, folder, checkpoint)
    connection.commit()
    connection.exec_driver_sql("VACUUM")


def _connect(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=10, check_same_thread=False)
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _check_log(connection: Connection, folder: Path, checkpoint: LogCheckpoint) -> bool:
    """Whether the database is this log's mirror. False if it is empty, and else an error."""
    names = inspect(connection).get_table_names()
    if not names:
        return False
    log = identity.find(connection) if "meta" in names else None
    if log is None or not log.is_mirror:
        raise _holds_arena(folder)
    if (log.log_id, log.partitions) != (checkpoint.log_id, len(checkpoint.heads)):
        raise UsageError(
            f"{folder} is the mirror of another log: {log.log_id}, not {checkpoint.log_id}. "
            "Give each log a folder of its own."
        )
    return True


def _set_up(connection: Connection, folder: Path, checkpoint: LogCheckpoint) -> None:
    exists = _check_log(connection, folder, checkpoint)
    schema.upgrade(connection)
    if not exists:
        partitions = len(checkpoint.heads)
        log = Identity(checkpoint.log_id, partitions, MIRROR_FINGERPRINT, checkpoint.epoch)
        identity.create(connection, log, now())


def _holds_arena(folder: Path) -> UsageError:
    return UsageError(f"{folder} holds an arena, and is no mirror. Give a new folder.")
