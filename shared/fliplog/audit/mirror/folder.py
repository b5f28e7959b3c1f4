"""A mirror's folder: a home with a SQLite arena that has no secret."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect

from fliplog.audit.log_checkpoint import LogCheckpoint
from fliplog.errors import UsageError
from fliplog.runtime.clock import now
from fliplog.runtime.settings import Settings
from fliplog.store import schema
from fliplog.store.connection import connect
from fliplog.store.contract import DatabaseLockedError, Store
from fliplog.store.queries import identity
from fliplog.store.queries.identity import MIRROR_FINGERPRINT, Identity


@asynccontextmanager
async def open_mirror(folder: Path, checkpoint: LogCheckpoint) -> AsyncIterator[Store]:
    """Open or make the mirror of a log, for this process alone. Raises UsageError."""
    url = Settings(home=folder).database()
    if (folder / "secret").exists():
        raise _holds_arena(folder)
    store = connect(url)
    try:
        await store.read(_check_log, folder, checkpoint)
        try:
            await store.acquire_lock("alone")
        except DatabaseLockedError:
            raise UsageError(f"Another `audit mirror` is writing to {folder}.") from None
        await store.write(_set_up, folder, checkpoint)
        yield store
    finally:
        await store.close()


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
