"""A private Postgres server, from the system's programs."""

import os
import pwd
import shutil
import signal
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from deploy.stack.process import HOST, Process, free_port
from deploy.stack.programs import StackError, find, run

USER = "fliplog"


class Postgres(Process):
    """A server on loopback only, with UTF-8, fsync and no password. Data lasts until `destroy`."""

    READY = "ready to accept connections"
    # SIGTERM would wait for clients to leave.
    STOP = signal.SIGINT
    # Ends every backend with no checkpoint, so the next start runs crash recovery. SIGKILL would
    # reach only the postmaster, and leave backends and shared memory behind.
    CRASH = signal.SIGQUIT

    def __init__(
        self, directory: Path, port: int | None = None, settings: Mapping[str, object] | None = None
    ) -> None:
        self.directory = directory.absolute()
        super().__init__("Postgres", self.directory / "postgres.log")
        self.port = port or free_port()
        self.settings = dict(settings or {})
        self.programs = _programs()
        self._data = self.directory / "data"

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://{USER}@{HOST}:{self.port}/{database}"

    def create_database(self, name: str) -> str:
        """Create the database unless it exists, and give its URL."""
        if name not in self.sql("SELECT datname FROM pg_database").splitlines():
            self.sql(f"CREATE DATABASE {_quoted(name)}")
        return self.url(name)

    def drop_database(self, name: str) -> None:
        """Drop the database, even while clients are connected to it."""
        self.sql(f"DROP DATABASE IF EXISTS {_quoted(name)} WITH (FORCE)")

    def sql(self, statement: str, database: str = "postgres") -> str:
        """Run a statement, and give a line for each row with `|` between columns."""
        psql = self.programs / "psql"
        return run(psql, "-XAtq", "-c", statement, self.url(database), env=_environment()).strip()

    def destroy(self) -> None:
        """End the server and delete its data."""
        self.kill()
        shutil.rmtree(self._data.resolve(), ignore_errors=True)
        self._data.unlink(missing_ok=True)

    def _launch(self) -> None:
        if not (self._data / "PG_VERSION").exists():
            self._initialise()
        settings = {
            "listen_addresses": HOST,
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "on",
            **self.settings,
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self._spawn(self.programs / "postgres", "-D", self._data.resolve(), *flags, **_as_owner())

    def _initialise(self) -> None:
        self.destroy()
        self._make_data_directory()
        flags = ["-U", USER, "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        run(self.programs / "initdb", "-D", self._data.resolve(), *flags, **_as_owner())

    def _make_data_directory(self) -> None:
        owner = _as_owner()
        try:
            run("test", "-x", self.directory, **owner)
        except StackError:
            # Under /root, say. Link to a place in reach rather than loosen anyone's permissions.
            self._data.symlink_to(tempfile.mkdtemp(prefix="fliplog-postgres-", dir="/var/tmp"))
        else:
            self._data.mkdir(mode=0o700)
        os.chown(self._data, owner.get("user", -1), owner.get("group", -1))


def _programs() -> Path:
    """The folder of the server's programs. Debian keeps it off PATH, one for each version."""
    versions = Path("/usr/lib/postgresql").glob("[0-9]*/bin")
    newest_first = sorted(versions, key=lambda path: float(path.parent.name), reverse=True)
    return Path(find("initdb", "postgresql", *newest_first)).resolve().parent


def _as_owner() -> dict[str, Any]:
    """Subprocess options for the account that owns the data: Postgres refuses to run as root."""
    options = {"cwd": "/", "env": _environment()}
    if os.geteuid() != 0:
        return options
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return {**options, "user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def _environment() -> dict[str, str]:
    """Our environment without the PG* variables, which are meant for some other server."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    return {**kept, "LC_ALL": "C"}


def _quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
