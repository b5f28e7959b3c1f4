"""Checking the database's schema revision, and migrating it."""

from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from fliplog.errors import UsageError
from fliplog.store.dialect import on_sqlite
from fliplog.store.tables import REVISION

_MIGRATION_LOCK = 0x666C69706C6F68


class OldSchemaError(UsageError):
    """The schema is missing or older than this code's."""


def check(connection: Connection) -> None:
    """Raise a UsageError that says what to run, unless the schema is this code's."""
    found, has_table = None, inspect(connection).has_table
    if has_table("alembic_version"):
        found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is None:
        raise OldSchemaError("The database has no Fliplog schema yet. Run: fliplog db upgrade")
    if not (has_table("heads") and has_table("receipts")):
        raise UsageError(
            "The database holds another program's tables: its alembic_version is not Fliplog's. "
            "Set FLIPLOG_DATABASE_URL to a database of Fliplog's own."
        )
    if found < REVISION:
        raise OldSchemaError(
            f"The database's schema ({found}) is older than this Fliplog's ({REVISION}). "
            "Run: fliplog db upgrade"
        )
    if found > REVISION:
        raise UsageError(
            f"The database's schema ({found}) is newer than this Fliplog's ({REVISION}). "
            "Upgrade Fliplog: run pip install . in a newer checkout."
        )


def prepare_migration(connection: Connection) -> None:
    """On Postgres, wait for any other migration and lift the timeouts. It must be in UTF-8."""
    if on_sqlite(connection):
        return
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding != "UTF8":
        raise UsageError(f"The database's encoding is {encoding}; create it with ENCODING 'UTF8'.")
    connection.execute(text("SET LOCAL lock_timeout = 0"))
    connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))


def upgrade(connection: Connection) -> None:
    """Apply the missing migrations. Of several callers, one works and the others wait."""
    prepare_migration(connection)
    try:
        check(connection)
    except OldSchemaError:
        from alembic import command, config

        package = Path(__file__).parents[1]
        in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
        folder = in_wheel if in_wheel.is_dir() else in_checkout
        options = config.Config(attributes={"connection": connection})
        options.set_main_option("script_location", str(folder).replace("%", "%%"))
        command.upgrade(options, "head")
