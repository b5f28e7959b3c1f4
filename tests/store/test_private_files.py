"""No other user of the machine can read what an arena keeps, whatever its folder allows."""

import os

import pytest

from fliplog.bootstrap import open_database
from fliplog.host import report_files
from fliplog.runtime.settings import load_settings
from tests.support.command_line import fliplog

DATABASE_FILES = {"fliplog.db", "fliplog.db-wal", "fliplog.db-shm", "fliplog.db.lock"}


@pytest.fixture(autouse=True)
def _lax_surroundings(fliplog_home):
    fliplog_home.chmod(0o755)
    before = os.umask(0o022)
    yield
    os.umask(before)


def private_files(folder):
    return {path.name for path in folder.iterdir() if not path.stat().st_mode & 0o077}


async def test_a_new_database_in_an_existing_folder_is_private(fliplog_home):
    async with open_database(load_settings()) as database:
        await database.store.acquire_lock("alone")
        assert private_files(fliplog_home) >= DATABASE_FILES | {"secret"}


@pytest.mark.command_line
async def test_files_that_were_readable_become_private_when_they_are_used(fliplog_home):
    async with open_database(load_settings()) as database:
        await database.store.acquire_lock("shared")
        fliplog("audit", "checkpoint")
        for path in fliplog_home.iterdir():
            path.chmod(0o644)
        fliplog("agent", "add", "ann")
        fliplog("audit", "checkpoint")
        assert private_files(fliplog_home) >= DATABASE_FILES | {"secret", "checkpoint.key"}


async def test_a_database_behind_a_link_is_private(fliplog_home, tmp_path):
    (fliplog_home / "fliplog.db").symlink_to(tmp_path / "real.db")
    async with open_database(load_settings()):
        assert private_files(tmp_path) >= {"real.db", "real.db-wal"}


def test_students_reports_are_private(tmp_path):
    report_files.write(tmp_path, {"ada": "Her marks"})
    assert private_files(tmp_path) == {"ada.txt"}
