"""The services' hold on their database, and recovering from a bad secret or clock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection

from fliplog.errors import RolledBackError, UnconfirmedLogError, UsageError
from fliplog.features.accounts.invitations import withdraw_all
from fliplog.features.clock import queries as clocks
from fliplog.features.database import Database
from fliplog.features.operations.setup import new_fingerprint
from fliplog.protocol.signatures import fingerprint
from fliplog.runtime.clock import now
from fliplog.store.contract import DatabaseLockedError, Store
from fliplog.store.queries import identity, instances


async def replace_secret(database: Database, actor: str) -> str:
    """Adopt a new secret, and return where it is. A retired secret can never come back.

    Open invitations are withdrawn, since the old secret gives their codes.
    """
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
    new = new_fingerprint(settings.server_secret(may_generate=True))
    await withdraw_all(database.ledger, actor)
    await store.write(identity.replace_fingerprint, database.identity.fingerprint, new)
    return "FLIPLOG_SECRET" if settings.secret else str(file)


async def reset_clock(database: Database) -> int:
    """Take arena time back to the database's clock, and give by how many milliseconds."""
    await exclude_services(database)
    if await database.store.read(instances.hosts, now()):
        raise UsageError("A host is running on this database. Stop it, and run this again.")
    return await database.store.write(clocks.reset)


async def examine_log(store: Store, has_watched: bool = False) -> None:
    """Have the store's witness look at the log, and note what it finds for other processes.

    A role that may only read notes nothing, and keeps its objection to itself.
    """
    witness = store.witness
    found = await store.read(witness.examine, has_watched)
    with suppress(UsageError):
        if found.lost:
            await store.write(identity.note_rollback, found.lost)
        elif found.new_server:
            await store.write(identity.confirm_server, found.new_server)
            await store.read(witness.examine)
    witness.save()


async def confirm_nothing_lost(database: Database) -> None:
    """Take an operator's word that the log is whole on a new server. Raises UsageError."""
    objection = database.store.witness.objection
    if objection and not isinstance(objection, UnconfirmedLogError):
        raise UsageError(str(objection))
    await database.store.write(identity.confirm_server)


async def hold_database(database: Database, sees_every_event: bool) -> None:
    """Keep a service's hold on its database: the history that it began with, and its lock."""
    await check_history(database, sees_every_event)
    with _stopping_at_rollback():
        await take_lock(database)


async def check_history(database: Database, sees_every_event: bool = False) -> None:
    """Raise UsageError if the log went back, or has a new epoch or secret, since it was opened.

    While the log only may have gone back, this is an outage. A service that `sees_every_event` of
    its partitions as it happens can confirm that the log is whole.
    """
    with _stopping_at_rollback():
        await examine_log(database.store, has_watched=sees_every_event)
        database.store.witness.allow_append()
        await database.store.read(_confirm_identity, database.identity)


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


def _confirm_identity(connection: Connection, known: identity.Identity) -> None:
    if identity.find(connection) not in (None, known):
        raise UsageError(
            "The database was restored or replaced, or its secret was, while this service ran. "
            "Start it again."
        )


async def exclude_services(database: Database) -> None:
    """Take the services' lock, so that none runs until the database is closed."""
    try:
        await database.store.acquire_lock("alone")
    except DatabaseLockedError:
        raise UsageError(
            "Fliplog services are running on this database. Stop them all, and run this again."
        ) from None
