"""Opening a session on the right one of a URL's hosts."""

import asyncio
import secrets
import socket
import time
from collections.abc import Coroutine, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import asyncpg

from fliplog.errors import UnavailableError
from fliplog.store.postgres import statements as sql
from fliplog.store.postgres.options import ConnectionOptions, Host, bad_url

DRIVER_ERRORS = (
    OSError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
# SQLSTATEs of a refused setting: unsupported, a bad value, a bad name or no right, unchangeable.
_REFUSED_SETTING = ("0A", "22", "42", "55P02")
# After a host has timed out and no other would do, callers fail at once for this many seconds.
# Otherwise all who queue for a connection would wait out the timeout, one after another.
_FAIL_FAST_SECONDS = 0.5
# Keepalives start after 10 s, with 3 tries 5 s apart. macOS has its own name for the first option.
_KEEPALIVES = {"TCP_KEEPIDLE": 10, "TCP_KEEPALIVE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}

_T = TypeVar("_T")


class Session(asyncpg.Connection):  # type: ignore[misc]
    """A connection to Postgres, with the state that the watchdog reads.

    The `tag` is the key of an advisory lock that it holds, by which another session finds it. A
    process id would not do, since a pooler hands the same process to the next client.
    """

    host: Host
    tag: int
    busy = True
    """Whether a caller is waiting for the server."""
    answers = 0
    """How many waits have ended."""
    pooled = True
    dropped_because = ""

    def answered(self) -> None:
        self.busy = False
        self.answers += 1

    @contextmanager
    def terminated_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.terminate()
            raise

    def enable_keepalives(self) -> None:
        # asyncpg has neither a setting for keepalives nor a public way to its socket.
        own = self._transport.get_extra_info("socket")
        if own and own.family in (socket.AF_INET, socket.AF_INET6):
            own.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in _KEEPALIVES.items():
                if hasattr(socket, name):
                    own.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class Connector:
    """Opens sessions. Each host has its own timeout, and the last that served is tried first."""

    def __init__(self, options: ConnectionOptions) -> None:
        self._options = options
        self._hosts = list(options.hosts)
        self._pooling_checked = False
        self._failure, self._failed_until = "", 0.0

    async def open(self, settings: Mapping[str, str]) -> Session:
        """Open a session with these settings, on a host in the role that the URL asks for."""
        if time.monotonic() < self._failed_until:
            raise unavailable(self._failure)
        failures: dict[Host, Exception] = {}
        wanted = self._options.role
        roles = ("standby", "any") if wanted == "prefer-standby" else (wanted,)
        for role, host in [(role, host) for role in roles for host in self._hosts]:
            try:
                session = await self._with_timeout(self._open_on(host, role, settings))
            except DRIVER_ERRORS as error:
                if getattr(error, "sqlstate", None) == "42501":
                    raise
                failures[host] = error
            else:
                self._hosts.sort(key=lambda other: other != host)
                return session
        self._failure = "; ".join(
            f"{host}: {describe(error)}" if len(self._hosts) > 1 else describe(error)
            for host, error in sorted(failures.items())
        )
        if any(isinstance(error, TimeoutError) for error in failures.values()):
            self._failed_until = time.monotonic() + _FAIL_FAST_SECONDS
        raise unavailable(self._failure)

    async def ask(self, host: Host, statement: str, *args: object) -> list[Any]:
        """Run one statement on a new connection to this host, within the connect timeout."""

        async def ask() -> list[Any]:
            connection = await self._connect(host)
            with connection.terminated_on_error():
                rows = await _fetch_once(connection, statement, *args)
                await connection.close()
            return rows

        return await self._with_timeout(ask())

    def try_last(self, host: Host) -> None:
        self._hosts.sort(key=lambda other: other == host)

    async def _open_on(self, host: Host, role: str, settings: Mapping[str, str]) -> Session:
        session = await self._connect(host)
        with session.terminated_on_error():
            [(process, standby, read_only)] = await _fetch_once(session, sql.SERVER_ROLE)
            roles = "any", "standby" if standby else "primary"
            if role not in (*roles, "read-only" if read_only else "read-write"):
                raise ConnectionError(f"the server is not {role}")
            # A pooler makes up the process id that it tells its client.
            if process != session.get_server_pid() and not self._pooling_checked:
                await self._refuse_transaction_pooling(session)
            session.tag = secrets.randbits(63)
            wanted = {**self._options.settings, **settings}
            with _refusing_bad_settings():
                await _fetch_once(session, sql.SET_UP, session.tag, [*wanted], [*wanted.values()])
            await _fetch_once(session, sql.DURABLE_COMMITS)
        return session

    async def _refuse_transaction_pooling(self, session: Session) -> None:
        """Refuse a pooler that is seen to share a server process between clients, or to swap it."""
        [(before, *_)] = await _fetch_once(session, sql.SERVER_ROLE)
        [(other, *_)] = await self.ask(session.host, sql.SERVER_ROLE)
        [(after, *_)] = await _fetch_once(session, sql.SERVER_ROLE)
        if before != after or before == other:
            raise bad_url(
                "it leads to a pooler in transaction mode, where locks and LISTEN do not work. "
                "Use session mode, or connect to Postgres itself."
            )
        self._pooling_checked = True

    async def _connect(self, host: Host) -> Session:
        try:
            with _refusing_bad_settings():
                session: Session = await asyncpg.connect(
                    self._options.dsn,
                    host=host.name or None,
                    port=host.port,
                    server_settings=self._options.startup_settings,
                    target_session_attrs="any",
                    connection_class=Session,
                    timeout=None,
                )
        except OSError:
            # A refused certificate is a ValueError too, but the server may yet renew it.
            raise
        except ValueError as error:
            raise bad_url(error) from None
        session.host = host
        with session.terminated_on_error():
            session.enable_keepalives()
        return session

    async def _with_timeout(self, job: Coroutine[None, None, _T]) -> _T:
        """Apply the connect timeout, in steps, so that a stall of our own counts for only one."""
        seconds, loop = self._options.connect_timeout_seconds, asyncio.get_running_loop()
        deadline = asyncio.timeout(None)
        timer: asyncio.Handle

        def count_down(steps: int) -> None:
            nonlocal timer
            if steps:
                timer = loop.call_later(0.1, count_down, steps - 1)
            else:
                deadline.reschedule(0)

        timer = loop.call_soon(count_down, 10 * seconds)
        try:
            async with deadline:
                return await job
        except TimeoutError:
            raise TimeoutError(f"no answer in {seconds} s") from None
        finally:
            timer.cancel()


def unavailable(reason: str) -> UnavailableError:
    return UnavailableError(f"Postgres is unavailable ({reason})")


def describe(error: BaseException | None) -> str:
    return str(error) or type(error).__name__


async def _fetch_once(session: Session, statement: str, *args: object) -> list[Any]:
    """Run a statement that has no name, and so leaves nothing behind in a pooler's process."""
    prepared = await session.prepare(statement, name="")
    rows: list[Any] = await prepared.fetch(*args)
    return rows


@contextmanager
def _refusing_bad_settings() -> Iterator[None]:
    try:
        yield
    except asyncpg.PostgresError as error:
        words, state = error.args[0], error.sqlstate or ""
        by_pooler = "unsupported startup parameter" in words
        if by_pooler or (state.startswith(_REFUSED_SETTING) and state != "42501"):
            raise bad_url(f"the server refuses one of its keys: {words}") from None
        raise
