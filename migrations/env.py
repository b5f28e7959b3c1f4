"""Alembic's entry point, for `fliplog db upgrade` and for `alembic` in a checkout."""

import asyncio
from typing import Any

from alembic import context
from sqlalchemy import Connection

from fliplog.runtime.settings import load_settings
from fliplog.store import schema, tables
from fliplog.store.connection import connect


def number_revision(_context: object, _revision: object, scripts: list[Any]) -> None:
    """Number a new revision 0002, 0003 and so on, since `schema.check` compares them as text."""
    scripts[0].rev_id = f"{int(context.script.get_current_head() or 0) + 1:04}"


def migrate(connection: Connection) -> None:
    schema.prepare_migration(connection)
    context.configure(
        connection,
        target_metadata=tables.metadata,
        transactional_ddl=True,
        process_revision_directives=number_revision,
    )
    context.run_migrations()


async def migrate_configured_database() -> None:
    store = connect(load_settings().database())
    try:
        await store.write(migrate)
    finally:
        await store.close()


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    asyncio.run(migrate_configured_database())
