"""`fliplog db`: upgrading the database, and recovering from a lost database or secret."""

from functools import partial
from typing import Annotated

import typer

from fliplog.application import recovery
from fliplog.application.database import Database
from fliplog.application.setup import upgrade_database
from fliplog.cli.running import on_database
from fliplog.display.terminal import note
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.layout import check_topics
from fliplog.queue.kafka.topics import discard_pending
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect
from fliplog.store.tables import REVISION

app = typer.Typer()

_UNDONE = """\
Warning: all that happened after the backup is undone, revocations and rotations too.
  Tokens that were withdrawn since then work again. Before you start the services, repeat each
  `fliplog agent revoke`, `agent rotate`, `db replace-secret` and `audit checkpoint --new-key`.
  Checkpoints taken after the backup no longer verify."""


@app.command()
def upgrade(
    partitions: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="For a new database: 8 by default, and fixed for good."),
    ] = None,
) -> None:
    """Make or upgrade the schema, and make the Kafka topics."""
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
            faults = await check_topics(Broker.from_settings(settings), log.partitions, mend=True)
            note(f"Kafka has the topics {settings.topic_prefix}.*")
            for fault in faults:
                note(f"Warning: {fault.message}. {fault.advice}")

    run_loop(upgraded())


@app.command()
def restored() -> None:
    """Run this after restoring a backup, before any service: it starts a new epoch."""
    epoch = on_database(lambda db: recovery.begin_epoch(db, partial(_empty_topics, db)))
    note(f"The log is in a new epoch, {epoch}.")
    note(_UNDONE)


@app.command()
def replace_secret() -> None:
    """Leave a lost or leaked secret for a new one. Every token changes; history stays."""
    note(f"The database now takes the secret in {on_database(recovery.replace_secret)}.")
    note("Every token has changed. Print each with: fliplog agent token NAME")
    note("Hand them out before you start the services: until then the clocks stand still.")


async def _empty_topics(database: Database) -> None:
    if database.settings.kafka:
        broker = Broker.from_settings(database.settings)
        await discard_pending(broker, database.identity.partitions)
        note(f"Emptied the topics {broker.name('commands')} and {broker.name('turns')}.")
    else:
        note("FLIPLOG_KAFKA is not set. If the services use Kafka, set it and run this again.")
