"""Whether the database's schema is ours, and making it so."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, inspect, select, text

from fliplog.errors import UsageError
from fliplog.store.postgres.statements import MIGRATION_LOCK
from fliplog.store.tables import REVISION

if TYPE_CHECKING:
    from alembic.config import Config


class OldSchemaError(UsageError):
    """`db upgrade` would mend it."""


def check(connection: Connection) -> None:
    """Raise a UsageError that says what to run, unless the schema is this release's."""
    found = _revision(connection)
    if found is None:
        raise OldSchemaError("The database has no Fliplog schema yet. Run: fliplog db upgrade")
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


def upgrade(connection: Connection) -> None:
    """Apply the missing migrations. Of several callers, one works and the others wait."""
    if connection.dialect.name == "postgresql":
        _check_encoding(connection)
        connection.execute(text("SET LOCAL lock_timeout = 0"))
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    try:
        check(connection)
    except OldSchemaError:
        from alembic import command

        command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    package = Path(__file__).parents[1]
    in_wheel, in_checkout = package / "migrations", package.parents[1] / "migrations"
    folder = in_wheel if in_wheel.is_dir() else in_checkout
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def _check_encoding(connection: Connection) -> None:
    encoding = connection.scalar(text("SHOW server_encoding"))
    if encoding != "UTF8":
        raise UsageError(f"The database's encoding is {encoding}; create it with ENCODING 'UTF8'.")
