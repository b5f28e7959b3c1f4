"""The store on Postgres. Each hot operation is one statement: one round trip, one transaction."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from operator import itemgetter
from typing import Any, Literal

import asyncpg
from lru import LRU
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import create_async_engine

from fliplog.errors import UnavailableError, UsageError
from fliplog.runtime.lifetime import wait_for_event
from fliplog.store.contract import DatabaseLockedError, LockMode, P, Query, T
from fliplog.store.postgres import statements as sql
from fliplog.store.postgres.continuity import Continuity
from fliplog.store.queries.projections import rows_by_table
from fliplog.store.rows import Append, LoggedEvent, Projection

# A frozen or vanished writer must not hold a head row for ever.
_SESSION = {
    "application_name": "fliplog",
    "lock_timeout": "5s",
    "idle_in_transaction_session_timeout": "4s",
    "default_transaction_isolation": "read committed",
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "jit": "off",
    # Without fresh statistics, a page of a large table would be read whole and then sorted.
    "enable_bitmapscan": "off",
}
# The hot statements are planned once, perhaps while the tables are still empty.
_HOT_SESSION = {**_SESSION, "plan_cache_mode": "force_generic_plan", "enable_seqscan": "off"}
# Transient SQLSTATE classes: connection, transaction, login, database, resources, operator.
_TRANSIENT = ("08", "25", "28", "3D", "40", "53", "55", "57", "58", "XX")
_FAILURES = (
    OSError,
    DBAPIError,
    PoolTimeoutError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)

_Purpose = Literal["lock", "listener"]


class PostgresStore:
    """A `Store` with one pool for SQLAlchemy's queries and one for the hot statements."""

    def __init__(self, dsn: str) -> None:
        self._dsn = dsn
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: self._connect(_SESSION),
            pool_size=4,
            max_overflow=0,
            pool_timeout=10,
        )
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")
        # Not asyncpg's pool, whose every release starts a task: `SELECT 1` took 127 µs of our CPU
        # through it (186 with its reset query), and 66 through this list.
        self._idle: list[asyncpg.Connection] = []
        self._hot_slots = asyncio.Semaphore(6)
        self._dedicated: dict[_Purpose, asyncpg.Connection] = {}
        self._alone = False
        self._continuity = Continuity()
        self._offered: LRU[str, tuple[int, int]] = LRU(50_000)
        self._appended = asyncio.Event()
        self._unannounced = False
        self._announcer: asyncio.Task[None] | None = None

    async def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with _translating_errors(), self._snapshots.connect() as connection:
            return await connection.run_sync(query, *args, **kwargs)

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with _translating_errors(), self._engine.begin() as connection:
            return await connection.run_sync(query, *args, **kwargs)

    async def append(self, batch: Append) -> bool:
        # Head rows and receipt keys are both taken in order, so two appends cannot deadlock.
        events = sorted(batch.events, key=itemgetter(0))
        receipts = sorted(batch.receipts, key=itemgetter(0, 1))
        [(written,)] = await self._fetch(
            sql.APPEND,
            *sql.SEEN.arrays(batch.seen),
            *sql.EVENT.arrays(events),
            *sql.RECEIPT.arrays(receipts),
        )
        if written and events:
            self._continuity.appended(events[0])
            self._announce()
        return bool(written)

    async def streams(self, first_versions: Mapping[str, int]) -> Sequence[tuple[str, str]]:
        return await self._fetch(sql.STREAMS, list(first_versions), list(first_versions.values()))

    async def log(self, after: Mapping[int, int], limit: int) -> list[LoggedEvent]:
        rows = await self._fetch(sql.LOG, list(after), list(after.values()), limit)
        events = list(map(LoggedEvent._make, rows))
        self._continuity.read(events)
        return events

    async def offers(self, turn_numbers: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        """Read offers, from memory if this process stored them: a first offer never changes."""
        found, unknown = {}, []
        for match_id, turn_number in turn_numbers.items():
            offer = self._offered.get(match_id)
            if offer and offer[0] == turn_number:
                found[match_id] = offer
            else:
                unknown.append(match_id)
        rows = await self._fetch(sql.OFFERS, unknown) if unknown else []
        return found | {match_id: (turn_number, at) for match_id, turn_number, at in rows}

    async def project(self, batch: Projection) -> bool:
        changed = rows_by_table([*batch.matches, *batch.opened, *batch.others])
        values: list[object] = [len(batch.advances), batch.closed]
        for table, rows in changed.items():
            values += sql.columns_of(table).arrays(rows)
        # Cursors are taken in order, so two projectors cannot deadlock.
        values += sql.ADVANCE.arrays(sorted(batch.advances))
        try:
            await self._fetch(sql.project(*changed), *values)
        except asyncpg.DivisionByZeroError:
            return False
        if self._alone:
            for turn in batch.opened:
                self._offered[turn.match_id] = turn.turn_number, turn.offered_at
            for match_id in batch.closed:
                self._offered.pop(match_id, None)
        return True

    async def renew(self, service: str, partitions: Collection[int], since: int, at: int) -> int:
        return len(await self._fetch(sql.RENEW, service, list(partitions), since, at))

    async def acquire_lock(self, mode: LockMode) -> bool:
        if self._is_open("lock"):
            return False
        async with self._dedicate("lock") as connection:
            if not await connection.fetchval(sql.TRY_LOCK[mode]):
                raise DatabaseLockedError(mode)
        self._alone = mode == "alone"
        return True

    async def wait_for_append(self, seconds: float) -> None:
        if not self._is_open("listener"):
            async with self._dedicate("listener") as connection:
                await connection.add_listener(sql.CHANNEL, lambda *_: self._appended.set())
            self._appended.set()
        await wait_for_event(self._appended, seconds)
        self._appended.clear()

    async def close(self) -> None:
        if self._announcer:
            await asyncio.wait([self._announcer], timeout=1)
        for connection in (*self._idle, *self._dedicated.values()):
            with suppress(*_FAILURES):
                await connection.close(timeout=1)
        self._idle, self._dedicated = [], {}
        await self._engine.dispose()

    def _announce(self) -> None:
        """NOTIFY after the commit, not in it, where it would hold a cluster-wide lock."""
        # A turn of the loop later, so that the receipts go out before the projector sets to work.
        asyncio.get_running_loop().call_soon(self._appended.set)
        if not self._alone:
            self._unannounced = True
            if self._announcer is None or self._announcer.done():
                self._announcer = asyncio.create_task(self._notify())

    async def _notify(self) -> None:
        with suppress(UnavailableError):
            while self._unannounced:
                self._unannounced = False
                await self._fetch(sql.NOTIFY)

    async def _fetch(self, statement: str, *args: object) -> list[Any]:
        """Run a hot statement. A connection that fails or is cancelled is never used again."""
        async with self._hot_slots:
            connection = self._idle.pop() if self._idle else None
            try:
                if connection is None or connection.is_closed():
                    connection = await self._connect(_HOT_SESSION)
                rows: list[Any] = await connection.fetch(statement, *args, timeout=30)
            except BaseException as error:
                if connection is not None:
                    connection.terminate()
                _translate(error)
                raise
            self._idle.append(connection)
            return rows

    def _is_open(self, purpose: _Purpose) -> bool:
        return purpose in self._dedicated and not self._dedicated[purpose].is_closed()

    @asynccontextmanager
    async def _dedicate(self, purpose: _Purpose) -> AsyncIterator[asyncpg.Connection]:
        """Open a connection outside the pools, and keep it if the block succeeds."""
        async with _translating_errors():
            connection = await self._connect(_SESSION)
            try:
                yield connection
            except BaseException:
                connection.terminate()
                raise
        self._dedicated[purpose] = connection

    async def _connect(self, session: dict[str, str]) -> asyncpg.Connection:
        try:
            connection = await asyncpg.connect(self._dsn, server_settings=session, timeout=5)
        except OSError:
            # A refused certificate is a ValueError too, but the server may yet renew it.
            raise
        except ValueError as error:
            raise UsageError(f"FLIPLOG_DATABASE_URL cannot be used: {error}") from None
        try:
            await self._continuity.check(connection)
        except BaseException:
            connection.terminate()
            raise
        return connection


@asynccontextmanager
async def _translating_errors() -> AsyncIterator[None]:
    try:
        yield
    except _FAILURES as error:
        _translate(error)
        raise


def _translate(error: BaseException) -> None:
    """Raise our own error for a failure that is no bug of ours."""
    if not isinstance(error, _FAILURES):
        return
    cause = error.orig if isinstance(error, DBAPIError) else error
    state, words = getattr(cause, "sqlstate", None), str(cause) or type(cause).__name__
    if state == "42501":
        raise UsageError(f"The database role may not do this: {words}") from error
    if state is None or state.startswith(_TRANSIENT):
        raise UnavailableError(f"Postgres is unavailable ({words})") from error
