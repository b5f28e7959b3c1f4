"""The services' hold on their database, and recovering from a bad secret or clock."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from fliplog.application.database import Database
from fliplog.errors import RolledBackError, UsageError
from fliplog.features.clock import queries as clocks
from fliplog.protocol.signatures import fingerprint
from fliplog.runtime.clock import now
from fliplog.store.contract import DatabaseLockedError
from fliplog.store.queries import identity, instances


async def replace_secret(database: Database) -> str:
    """Adopt a new secret, and return where it is. A retired secret can never come back."""
    store, settings = database.store, database.settings
    if settings.kafka and not settings.secret:
        raise UsageError("Set FLIPLOG_SECRET to the new secret, as from: openssl rand -hex 32")
    await exclude_services(database)
    file = settings.home.expanduser().absolute() / "secret"
    if await store.read(identity.has_had, fingerprint(settings.server_secret(may_generate=True))):
        if settings.secret:
            raise UsageError(
                "FLIPLOG_SECRET is a secret that this database has or once had. "
                "Set it to a new one, as from: openssl rand -hex 32"
            )
        try:
            # Another database may share the home folder, and still need it.
            file.replace(file.with_suffix(".old"))
        except OSError as error:
            raise UsageError(f"Cannot replace {file}: {error.strerror}.") from None
    new = fingerprint(settings.server_secret(may_generate=True))
    await store.write(identity.replace_fingerprint, database.identity.fingerprint, new)
    return "FLIPLOG_SECRET" if settings.secret else str(file)


async def reset_clock(database: Database) -> int:
    """Take arena time back to the database's clock, and give by how many milliseconds."""
    await exclude_services(database)
    if await database.store.read(instances.hosts, now()):
        raise UsageError("A host is running on this database. Stop it, and run this again.")
    return await database.store.write(clocks.reset)


async def hold_database(database: Database) -> None:
    """Keep a service's hold on its database: its lock, and the history that it began with.

    Raises UsageError if the log went back, or was given a new epoch or secret, since then.
    """
    with _explaining_rollback():
        await take_lock(database)
    await check_history(database)


async def check_history(database: Database) -> None:
    """Raise UsageError if the log went back, or has a new epoch or secret, since it was opened."""
    with _explaining_rollback():
        await database.store.read(_confirm_history, database.identity)


@contextmanager
def _explaining_rollback() -> Iterator[None]:
    try:
        yield
    except RolledBackError as error:
        raise UsageError(f"{error}. {error.ADVICE}") from None


async def take_lock(database: Database) -> None:
    """Take the services' lock, unless we hold it. Raises DatabaseLockedError."""
    await database.store.acquire_lock("shared" if database.settings.kafka else "alone")


def _confirm_history(connection: Connection, known: identity.Identity) -> None:
    if identity.find(connection) not in (None, known):
        raise UsageError(
            "The database was restored or replaced, or its secret was, while this service ran. "
            "Start it again."
        )
    if rollback := identity.find_rollback(connection):
        raise rollback


async def exclude_services(database: Database) -> None:
    """Take the services' lock, so that none runs until the database is closed."""
    try:
        await database.store.acquire_lock("alone")
    except DatabaseLockedError:
        raise UsageError(
            "Fliplog services are running on this database. Stop them all, and run this again."
        ) from None
