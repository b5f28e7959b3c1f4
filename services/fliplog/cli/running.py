"""Opening the database for a command, and acting on it as its operator."""

import os
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from fliplog.bootstrap import open_database
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.matches.ids import find_match_id
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop, user_name
from fliplog.runtime.settings import Settings, load_settings
from fliplog.store.contract import Store

_T = TypeVar("_T")


def on_database(command: Callable[[Database], Awaitable[_T]], may_create: bool = True) -> _T:
    """Run a short command with the database open. SQLite's is made on first use, if it may be."""

    async def opened() -> _T:
        settings = load_settings()
        if not may_create and (file := settings.sqlite_file()) and not os.path.exists(file):
            raise UsageError(
                f"There is no database at {file}. Set FLIPLOG_HOME or FLIPLOG_DATABASE_URL. "
                "To check a result without one, run: fliplog audit verify --proof FILE"
            )
        _configure_logs(settings)
        async with open_database(settings) as database:
            return await command(database)

    return run_loop(opened())


def on_scratch_database(command: Callable[[Database], Awaitable[_T]]) -> _T:
    """Run a command on a new database, with no broker, and delete the database afterwards."""

    async def opened(home: Path) -> _T:
        settings = replace(
            load_settings(), home=home, database_url=None, kafka=None, secret=None, bot_tokens=None
        )
        _configure_logs(settings)
        async with open_database(settings) as database:
            return await command(database)

    with tempfile.TemporaryDirectory(prefix="fliplog-") as home:
        return run_loop(opened(Path(home)))


def _configure_logs(settings: Settings) -> None:
    quiet = "log_level" not in settings.given
    logs.configure("warning" if quiet else settings.log_level)


def read_match(prefix: str, read: Callable[[Store, str], Awaitable[_T]]) -> _T:
    """Call `read` with the store, and the id of the one match that begins with `prefix`."""

    async def found(database: Database) -> _T:
        return await read(database.store, await find_match_id(database.store, prefix))

    return on_database(found)


def operator() -> str:
    """The actor under whose name the log keeps what this command does."""
    return f"@cli:{user_name()}"
