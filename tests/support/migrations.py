"""Running one migration by itself, so that its test does not depend on those that follow."""

import runpy
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.operations import Operations

VERSIONS = Path(__file__).parents[2] / "migrations" / "versions"


def migrate(connection, revision):
    [script] = VERSIONS.glob(f"{revision}_*.py")
    with Operations.context(MigrationContext.configure(connection)):
        runpy.run_path(str(script))["upgrade"]()


def move_versions_last(connection):
    """Put the empty columns of migration 0014 last again, after an older one was run again."""
    for column in ("black_version", "white_version"):
        connection.exec_driver_sql(f"ALTER TABLE matches DROP COLUMN {column}")
        connection.exec_driver_sql(f"ALTER TABLE matches ADD COLUMN {column} INTEGER")
