"""A private Postgres server, from the system's programs."""

import contextlib
import os
import pwd
import shutil
import signal
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from deploy.stack.process import HOST, Process, free_port
from deploy.stack.programs import StackError, find, run

USER = "fliplog"


class Postgres(Process):
    """A server on loopback only, with UTF-8, fsync and no password. Data lasts until `destroy`."""

    READY = "ready to accept (read-only )?connections"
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

    def follow(self, primary: "Postgres", *, synchronous: bool) -> Self:
        """Drop this server's data, and start it as a streaming standby of `primary`.

        If `synchronous`, the primary from now on acknowledges no commit that a standby lacks.
        """
        self.destroy()
        self.directory.mkdir(parents=True, exist_ok=True)
        self._make_data_directory()
        primary.configure("wal_keep_size", "256MB")
        copy = ("-d", primary.url(), "-D", self._data.resolve(), "--write-recovery-conf")
        run(self.programs / "pg_basebackup", *copy, "--checkpoint=fast", "--no-sync", **_as_owner())
        self.settings = {"wal_retrieve_retry_interval": "200ms", **self.settings}
        self.start()
        for server in (self, primary):
            server.configure("synchronous_standby_names", "*" if synchronous else "")
        primary.wait_for_standby("sync" if synchronous else "async")
        return self

    def wait_for_standby(self, sync_state: str = "%") -> None:
        """Wait until a standby streams from this server, and has all that is written so far."""
        written = self.sql("SELECT pg_current_wal_flush_lsn()")
        self._wait_until(
            "EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming'"
            f" AND sync_state LIKE '{sync_state}' AND replay_lsn >= '{written}')"
        )

    def fall_behind(self) -> None:
        """Stop this standby's streaming: what the primary writes from now on never reaches it."""
        self.configure("primary_conninfo", "")
        self._wait_until("NOT EXISTS (SELECT FROM pg_stat_wal_receiver)")

    def promote(self, *, alone: bool = True) -> None:
        """Make this standby a primary, on a new timeline.

        Unless `alone`, one that was synchronous commits nothing until another server follows it.
        """
        if alone:
            self.configure("synchronous_standby_names", "")
        self.sql("SELECT pg_promote(wait => false)")
        self._wait_until("NOT pg_is_in_recovery()")

    def configure(self, name: str, value: str) -> None:
        """Change a setting of the running server. One that is in `settings` stays as it is."""
        self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")

    def pause(self) -> None:
        super().pause()
        self._signal_backends(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal_backends(signal.SIGCONT)
        super().resume()

    def _signal_backends(self, number: signal.Signals) -> None:
        """Each has a process group of its own. Only Linux lists them, so elsewhere they run on."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children")
        for child in children.read_text().split() if self.running and children.exists() else ():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(child), number)

    def destroy(self) -> None:
        """End the server and delete its data."""
        self.kill()
        shutil.rmtree(self._data.resolve(), ignore_errors=True)
        self._data.unlink(missing_ok=True)

    def _wait_until(self, condition: str, timeout: float = 60) -> None:
        deadline = time.monotonic() + timeout
        while self.sql(f"SELECT {condition}") != "t":
            if time.monotonic() > deadline:
                raise StackError(f"Postgres did not reach `{condition}` in {timeout:g} s")
            time.sleep(0.05)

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
