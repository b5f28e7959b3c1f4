"""The databases that were kept of each release, and loading one."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/sqlite.sql"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def restore(release, url):
    """Load a release's fixture into an empty database, and say which store that is."""
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database:
            database.executescript((release / "sqlite.sql").read_text())
        return "sqlite"
    command = ["psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", release / "postgres.sql", url]
    subprocess.run(command, check=True, capture_output=True)
    return "postgres"
