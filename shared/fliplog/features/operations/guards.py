"""The checks that keep a process off a log that went back, and the lock on the services."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection

from fliplog.errors import ReadOnlyError, RolledBackError, UnconfirmedLogError, UsageError
from fliplog.features.database import Database
from fliplog.store.contract import DatabaseLockedError, Store
from fliplog.store.queries import identity


async def detect_rollback(store: Store, sees_every_event: bool = False) -> None:
    """Run the rollback detector, and store what it finds for other processes.

    A database role that may only read stores nothing, but its detector still objects.
    """
    detector = store.witness
    found = await store.read(detector.examine, sees_every_event)
    with suppress(UsageError):
        if found.lost:
            await store.write(identity.note_rollback, found.lost)
        elif found.new_server:
            await store.write(identity.confirm_server, found.new_server)
            await store.read(detector.examine)
    detector.save()


async def confirm_nothing_lost(database: Database) -> None:
    """Take an operator's word that the log is whole on a new server. Raises UsageError."""
    objection = database.store.witness.objection
    if objection and not isinstance(objection, UnconfirmedLogError):
        raise UsageError(str(objection))
    await database.store.write(identity.confirm_server)


async def check_log_and_lock(database: Database, sees_every_event: bool) -> None:
    """A service's check, each second, that its log is the same and that it holds the lock."""
    await check_log_unchanged(database, sees_every_event)
    with _stopping_at_rollback():
        await take_lock(database)


async def check_log_unchanged(database: Database, sees_every_event: bool = False) -> None:
    """Raise UsageError if the log went back, or has a new epoch or secret, since it was opened.

    While the log only may have gone back, this is an outage. A service that `sees_every_event` of
    its partitions as it happens can confirm that the log is whole.
    """
    with _stopping_at_rollback():
        await detect_rollback(database.store, sees_every_event)
        database.store.witness.check_append()
        await database.store.read(_check_identity, database.identity)


@contextmanager
def _stopping_at_rollback() -> Iterator[None]:
    try:
        yield
    except UnconfirmedLogError:
        raise
    except RolledBackError as error:
        raise UsageError(str(error)) from None


async def take_lock(database: Database) -> None:
    """Take the services' lock, unless we hold it. Raises DatabaseLockedError."""
    await database.store.acquire_lock("shared" if database.settings.kafka else "alone")


def _check_identity(connection: Connection, known: identity.Identity) -> None:
    if identity.find(connection) not in (None, known):
        raise UsageError(
            "The database was restored or replaced, or its secret was, while this service ran. "
            "Start it again."
        )


async def exclude_services(database: Database) -> None:
    """Take the services' lock, so that none runs until the database is closed."""
    if database.identity.is_mirror:
        raise ReadOnlyError
    try:
        await database.store.acquire_lock("alone")
    except DatabaseLockedError:
        raise UsageError(
            "Fliplog services are running on this database. Stop them all, and run this again."
        ) from None
