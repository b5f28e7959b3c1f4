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
