"""The databases that were kept of each release, and loading one."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from fliplog.runtime.settings import load_settings
from tests.support.arena import SECRET
from tests.support.command_line import fliplog

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/sqlite.sql"))

WEAK_SECRETS = dict.fromkeys(("1.0", "1.1"), "a secret for tests")
WITHOUT_SERVER_ID = ("1.0", "1.1")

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


def secret_of(release):
    """The secret that a release's fixture was made with."""
    return WEAK_SECRETS.get(release.name, SECRET)


def upgrade(release):
    """Take the changelog's steps on a loaded fixture, after which its secret is `SECRET`."""
    fliplog("db", "upgrade")
    if secret_of(release) != SECRET:
        fliplog("db", "replace-secret")
    if release.name not in WITHOUT_SERVER_ID and not load_settings().sqlite_file():
        fliplog("db", "restored", "--nothing-lost")  # The dump is on a new Postgres server.
