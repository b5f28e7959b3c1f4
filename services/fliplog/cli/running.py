"""Opening the database for a command, and acting on it as its operator."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from fliplog.application.database import Database
from fliplog.bootstrap import open_database
from fliplog.runtime import logs
from fliplog.runtime.process import run_loop, user_name
from fliplog.runtime.settings import load_settings

_T = TypeVar("_T")


def on_database(command: Callable[[Database], Awaitable[_T]]) -> _T:
    """Run a short command with the database open."""

    async def opened() -> _T:
        settings = load_settings()
        quiet = "log_level" not in settings.model_fields_set
        logs.configure("warning" if quiet else settings.log_level)
        async with open_database(settings) as database:
            return await command(database)

    return run_loop(opened())


def operator() -> str:
    """The actor under whose name the log keeps what this command does."""
    return f"@cli:{user_name()}"
