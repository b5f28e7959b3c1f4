"""`fliplog db`: upgrading the database, and recovering from a loss, a leak or a wrong clock."""

from typing import Annotated

import typer

from fliplog.cli.running import on_database, operator
from fliplog.display.terminal import note
from fliplog.domain.wording import plural
from fliplog.features.accounts.agents import inbox_owners
from fliplog.features.operations import recovery
from fliplog.features.operations.setup import upgrade_database
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect
from fliplog.store.tables import REVISION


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
            owners = await store.read(inbox_owners)
        finally:
            await store.close()
        note(f"The database has schema {REVISION} and {plural(log.partitions, 'partition')}.")
        if settings.kafka:
            from fliplog.queue.kafka.connection import Broker
            from fliplog.queue.kafka.layout import check_topics

            broker = Broker.from_settings(settings)
            faults = await check_topics(broker, log.partitions, mend=True, inboxes=owners)
            note(f"Kafka has the topics {settings.topic_prefix}.*")
            for fault in faults:
                note(f"Warning: {fault.message}. {fault.advice}")

    run_loop(upgraded())


def reset_clock() -> None:
    """Take the arena's time back to the database's clock, after a start with that clock ahead.

    Stop the services first. Each open turn gets its whole time again.
    """
    note(f"The arena's time went back by {on_database(recovery.reset_clock) / 1000:,.0f} s.")


def replace_secret() -> None:
    """Leave a lost or leaked secret for a new one. Every token changes; history stays."""
    place = on_database(lambda database: recovery.replace_secret(database, operator()))
    note(f"The database now takes the secret in {place}. Open invitations are withdrawn.")
    note("Every token has changed. Print each with: fliplog agent token NAME")
    note("Hand them out before you start the services: until then the clocks stand still.")
