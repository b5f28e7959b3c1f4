"""`db restored` and `db replace-secret`: the ways back from a lost database or secret."""

from typing import TYPE_CHECKING

from fliplog.cli.terminal import note
from fliplog.runtime.errors import UsageError

if TYPE_CHECKING:
    from fliplog.cli.database import Database

_UNDONE = """\
Warning: all that happened after the backup is undone, revocations and rotations too.
  Tokens that were withdrawn since then work again. Before you start the services, repeat each
  `fliplog agent revoke`, `agent rotate`, `db replace-secret` and `audit checkpoint --new-key`.
  Checkpoints taken after the backup no longer verify."""


def restored() -> None:
    """Run this after restoring a backup, before any service: it starts a new epoch."""
    from fliplog.cli.database import on_database

    note(f"The log is in a new epoch, {on_database(_begin_epoch)}.")
    note(_UNDONE)


def replace_secret() -> None:
    """Leave a lost or leaked secret for a new one. Every token changes; history stays."""
    from fliplog.cli.database import on_database

    note(f"The database now takes the secret in {on_database(_replace_secret)}.")
    note("Every token has changed. Print each with: fliplog agent token NAME")
    note("Hand them out before you start the services: until then the clocks stand still.")


async def _begin_epoch(database: "Database") -> str:
    from fliplog.store import identity

    await _exclude_services(database)
    if database.settings.kafka:
        from fliplog.queue.kafka_connection import Broker
        from fliplog.queue.kafka_discarding import discard_pending

        broker = Broker.from_settings(database.settings)
        await discard_pending(broker, database.identity.partitions)
        note(f"Emptied the topics {broker.name('commands')} and {broker.name('turns')}.")
    else:
        note("FLIPLOG_KAFKA is not set. If the services use Kafka, set it and run this again.")
    return await database.store.write(identity.begin_epoch)


async def _replace_secret(database: "Database") -> str:
    """Adopts the secret at hand if the log never had it, and says where that secret is."""
    from fliplog.store import identity

    store, settings = database.store, database.settings
    if settings.kafka and not settings.secret:
        raise UsageError("Set FLIPLOG_SECRET to the new secret, as from: openssl rand -hex 32")
    await _exclude_services(database)
    file = settings.home.expanduser().absolute() / "secret"
    if await store.read(identity.has_had, settings.server_secret(may_generate=True)):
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
    await store.write(identity.adopt_secret, settings.server_secret(may_generate=True))
    return "FLIPLOG_SECRET" if settings.secret else str(file)


async def _exclude_services(database: "Database") -> None:
    """No service runs from here until the database is closed."""
    from fliplog.store.contract import OccupiedError

    try:
        await database.store.occupy("alone")
    except OccupiedError:
        raise UsageError(
            "Fliplog services are running on this database. Stop them all, and run this again."
        ) from None
