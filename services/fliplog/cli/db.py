"""`db restored` and `db replace-secret`: the ways back from a lost database or secret."""

from typing import TYPE_CHECKING, Annotated

import typer

from fliplog.display.terminal import note
from fliplog.errors import UsageError

app = typer.Typer(help="Look after the database.", no_args_is_help=True)


@app.command()
def upgrade(
    partitions: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="For a new database: 8 by default, and fixed for good."),
    ] = None,
) -> None:
    """Make or upgrade the schema, and make the Kafka topics."""
    from fliplog.application.setup import upgrade_database
    from fliplog.runtime import logs
    from fliplog.runtime.process import run_loop
    from fliplog.runtime.settings import load_settings
    from fliplog.store.connection import connect
    from fliplog.store.tables import REVISION

    settings = load_settings()
    logs.configure(settings.log_level)

    async def upgraded() -> None:
        store = connect(settings.database())
        try:
            log = await upgrade_database(store, lambda: settings.server_secret(True), partitions)
        finally:
            await store.close()
        note(f"The database has schema {REVISION} and {log.partitions} partitions.")
        if settings.kafka:
            from fliplog.queue.kafka.connection import Broker
            from fliplog.queue.kafka.topics import ensure_topics

            await ensure_topics(Broker.from_settings(settings), log.partitions)
            note(f"Kafka has the topics {settings.topic_prefix}.*")

    run_loop(upgraded())


if TYPE_CHECKING:
    from fliplog.application.database import Database


_UNDONE = """\
Warning: all that happened after the backup is undone, revocations and rotations too.
  Tokens that were withdrawn since then work again. Before you start the services, repeat each
  `fliplog agent revoke`, `agent rotate`, `db replace-secret` and `audit checkpoint --new-key`.
  Checkpoints taken after the backup no longer verify."""


@app.command()
def restored() -> None:
    """Run this after restoring a backup, before any service: it starts a new epoch."""
    from fliplog.cli.running import on_database

    note(f"The log is in a new epoch, {on_database(_begin_epoch)}.")
    note(_UNDONE)


@app.command()
def replace_secret() -> None:
    """Leave a lost or leaked secret for a new one. Every token changes; history stays."""
    from fliplog.cli.running import on_database

    note(f"The database now takes the secret in {on_database(_replace_secret)}.")
    note("Every token has changed. Print each with: fliplog agent token NAME")
    note("Hand them out before you start the services: until then the clocks stand still.")


async def _begin_epoch(database: "Database") -> str:
    from fliplog.store.queries import identity

    await _exclude_services(database)
    if database.settings.kafka:
        from fliplog.queue.kafka.connection import Broker
        from fliplog.queue.kafka.discard import discard_pending

        broker = Broker.from_settings(database.settings)
        await discard_pending(broker, database.identity.partitions)
        note(f"Emptied the topics {broker.name('commands')} and {broker.name('turns')}.")
    else:
        note("FLIPLOG_KAFKA is not set. If the services use Kafka, set it and run this again.")
    return await database.store.write(identity.begin_epoch)


async def _replace_secret(database: "Database") -> str:
    """Adopts the secret at hand if the log never had it, and says where that secret is."""
    from fliplog.store.queries import identity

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
    from fliplog.store.contract import DatabaseLockedError

    try:
        await database.store.acquire_lock("alone")
    except DatabaseLockedError:
        raise UsageError(
            "Fliplog services are running on this database. Stop them all, and run this again."
        ) from None
