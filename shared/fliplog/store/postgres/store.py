"""The store on Postgres. Each hot operation is one statement: one round trip, one transaction."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from operator import itemgetter
from typing import Any

import asyncpg
from lru import LRU
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.ext.asyncio import create_async_engine

from fliplog.errors import UnavailableError, UsageError
from fliplog.runtime.lifetime import wait_for_event
from fliplog.store.contract import WHOLE_STREAM, DatabaseLockedError, LockMode, P, Query, T
from fliplog.store.postgres import statements as sql
from fliplog.store.postgres.failover_check import FailoverCheck
from fliplog.store.postgres.options import connection_options
from fliplog.store.postgres.session import DRIVER_ERRORS, Connector, Session, describe, unavailable
from fliplog.store.postgres.watchdog import PROBE_SECONDS, Watchdog
from fliplog.store.queries.projections import rows_by_table
from fliplog.store.rollback_detector import RollbackDetector
from fliplog.store.rows import Append, LoggedEvent, Projection

# A frozen or vanished writer must not hold a head row for ever.
_SESSION = {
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
_FAILURES = (*DRIVER_ERRORS, DBAPIError, PoolTimeoutError)


class PostgresStore:
    """A `Store` with one pool for SQLAlchemy's queries and one for the hot statements."""

    def __init__(
        self, url: str, detector: RollbackDetector, probe_seconds: float = PROBE_SECONDS
    ) -> None:
        self.witness = detector
        self._connector = Connector(connection_options(url))
        self._watchdog = Watchdog(self._connector, probe_seconds)
        self._engine = create_async_engine(
            "postgresql+asyncpg://",
            async_creator=lambda: self._connect(_SESSION),
            pool_size=4,
            max_overflow=0,
            pool_timeout=10,
        )
        event.listen(self._engine.sync_engine, "checkout", _on_checkout)
        event.listen(self._engine.sync_engine, "checkin", _on_checkin)
        self._snapshots = self._engine.execution_options(isolation_level="REPEATABLE READ")
        # Not asyncpg's pool, whose every release starts a task: `SELECT 1` took 127 µs of our CPU
        # through it (186 with its reset query), and 66 through this list.
        self._idle: list[Session] = []
        self._hot_slots = asyncio.Semaphore(6)
        self._lock_holder: Session | None = None
        self._locking = asyncio.Lock()
        self._listener: asyncio.Task[None] | None = None
        self._is_only_server = False
        self._failover_check = FailoverCheck()
        self._offer_cache: LRU[str, tuple[int, int]] = LRU(125_000)
        self._appended = asyncio.Event()
        self._needs_notify = False
        self._notifier: asyncio.Task[None] | None = None

    async def read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._translating_errors(), self._snapshots.connect() as connection:
            return await connection.run_sync(query, *args, **kwargs)

    async def write(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._translating_errors(), self._engine.begin() as connection:
            return await connection.run_sync(query, *args, **kwargs)

    async def append(self, batch: Append) -> bool:
        self.witness.check_append()
        # Head rows and receipt keys are both taken in order, so two appends cannot deadlock.
        events = sorted(batch.events, key=itemgetter(0))
        receipts = sorted(batch.receipts, key=itemgetter(0, 1))
        [(written,)] = await self.fetch(
            sql.APPEND,
            *sql.SEEN.arrays(batch.seen),
            *sql.EVENT.arrays(events),
            *sql.RECEIPT.arrays(receipts),
        )
        if written and events:
            self._failover_check.appended(events[0])
            self._notify_soon()
        return bool(written)

    async def streams(
        self, first_versions: Mapping[str, int], limit: int = WHOLE_STREAM
    ) -> Sequence[tuple[str, str]]:
        return await self.fetch(
            sql.STREAMS, list(first_versions), list(first_versions.values()), limit
        )

    async def log(self, after: Mapping[int, int], limit: int) -> list[LoggedEvent]:
        rows = await self.fetch(sql.LOG, list(after), list(after.values()), limit)
        events = list(map(LoggedEvent._make, rows))
        self._failover_check.read(events)
        return events

    async def offers(self, turn_numbers: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        """Read offers, from memory if this process stored them: a first offer never changes."""
        found, unknown = {}, []
        for match_id, turn_number in turn_numbers.items():
            offer = self._offer_cache.get(match_id)
            if offer and offer[0] == turn_number:
                found[match_id] = offer
            else:
                unknown.append(match_id)
        rows = await self.fetch(sql.OFFERS, unknown) if unknown else []
        return found | {match_id: (turn_number, at) for match_id, turn_number, at in rows}

    async def project(self, batch: Projection) -> bool:
        changed = rows_by_table([*batch.matches, *batch.opened, *batch.others])
        values: list[object] = [len(batch.advances), batch.closed]
        for table, rows in changed.items():
            values += sql.columns_of(table).arrays(rows)
        # Cursors are taken in order, so two projectors cannot deadlock.
        values += sql.ADVANCE.arrays(sorted(batch.advances))
        try:
            await self.fetch(sql.project(*changed), *values)
        except asyncpg.DivisionByZeroError:
            return False
        if self._is_only_server:
            for turn in batch.opened:
                self._offer_cache[turn.match_id] = turn.turn_number, turn.offered_at
            for match_id in batch.closed:
                self._offer_cache.pop(match_id, None)
        return True

    async def renew(self, service: str, partitions: Collection[int], since: int, at: int) -> int:
        return len(await self.fetch(sql.RENEW, service, list(partitions), since, at))

    async def acquire_lock(self, mode: LockMode) -> bool:
        async with self._locking, self._translating_errors():
            old = self._lock_holder
            if old and not old.is_closed():
                await _ping(old)
                if self._watchdog.blocked_by:
                    raise unavailable(self._watchdog.blocked_by)
                return False
            if old:
                self._watchdog.abandon(old)
                self._offer_cache.clear()
            session = await self._connect(_SESSION)
            with session.terminated_on_error():
                lingering = await self._watchdog.end_abandoned(session)
                if not await session.fetchval(sql.TRY_LOCK[mode]):
                    if old and old.tag in lingering:
                        raise unavailable("our lost session still holds the services' lock")
                    raise DatabaseLockedError(mode)
            session.pooled = False
            session.answered()
            self._lock_holder, self._is_only_server = session, mode == "alone"
            return True

    async def is_locked(self) -> bool:
        [(is_held,)] = await self.fetch(sql.IS_LOCKED)
        return bool(is_held)

    async def wait_for_append(self, seconds: float) -> None:
        if self._listener is None or self._listener.done():
            async with self._translating_errors():
                session = await self._connect(_SESSION)
                with session.terminated_on_error():
                    await session.add_listener(sql.CHANNEL, lambda *_: self._appended.set())
            session.pooled = False
            session.answered()
            self._listener = asyncio.create_task(self._keep_listening(session))
            self._appended.set()
        await wait_for_event(self._appended, seconds)
        self._appended.clear()

    async def close(self) -> None:
        if self._notifier:
            await asyncio.wait([self._notifier], timeout=1)
        for task in (self._notifier, self._listener):
            if task:
                task.cancel()
        await self._watchdog.close()
        self._idle, self._lock_holder, self._listener = [], None, None
        await self._engine.dispose()

    async def _keep_listening(self, session: Session) -> None:
        """Ping the listening session until it is lost, and then wake whoever relied on it."""
        with suppress(UnavailableError):
            async with self._translating_errors():
                while True:
                    await asyncio.sleep(self._watchdog.probe_seconds)
                    await _ping(session)
        self._watchdog.abandon(session)
        self._appended.set()

    def _notify_soon(self) -> None:
        """NOTIFY after the commit, not in it, where it would hold a cluster-wide lock."""
        # A turn of the loop later, so that the receipts go out before the projector sets to work.
        asyncio.get_running_loop().call_soon(self._appended.set)
        if not self._is_only_server:
            self._needs_notify = True
            if self._notifier is None or self._notifier.done():
                self._notifier = asyncio.create_task(self._notify())

    async def _notify(self) -> None:
        with suppress(UnavailableError):
            while self._needs_notify:
                self._needs_notify = False
                await self.fetch(sql.NOTIFY)

    async def fetch(self, statement: str, *args: object) -> list[Any]:
        """Run raw SQL in the hot pool. A connection that fails or is cancelled is never reused."""
        async with self._hot_slots:
            session = self._idle.pop() if self._idle else None
            try:
                if session is None or session.is_closed():
                    session = None
                    session = await self._connect(_HOT_SESSION)
                session.busy = True
                rows: list[Any] = await session.fetch(statement, *args)
            except BaseException as error:
                if session is not None:
                    # This also stops asyncpg's cancel, which an append must never be sent.
                    session.terminate()
                _translate(error, session)
                raise
            session.answered()
            self._idle.append(session)
            return rows

    async def _connect(self, settings: dict[str, str]) -> Session:
        """Open a session, which counts as busy. Every one that the store uses comes from here."""
        connection = await self._connector.open(settings)
        self._watchdog.watch(connection)
        with connection.terminated_on_error():
            await self._watchdog.end_abandoned(connection)
            await self._failover_check.check(connection)
        return connection

    @asynccontextmanager
    async def _translating_errors(self) -> AsyncIterator[None]:
        earlier = self._watchdog.last_dropped
        try:
            yield
        except Exception as error:
            dropped = self._watchdog.last_dropped
            _translate(error, None if dropped is earlier else dropped)
            raise


async def _ping(session: Session) -> None:
    session.busy = True
    try:
        await session.execute("SELECT 1")
    finally:
        session.answered()


def _on_checkout(pooled: Any, *_: object) -> None:
    if pooled.driver_connection.is_closed():
        raise DisconnectionError  # The pool opens another in its place.
    pooled.driver_connection.busy = True


def _on_checkin(pooled: Any, *_: object) -> None:
    if pooled is not None:
        pooled.driver_connection.answered()


def _translate(error: BaseException, session: Session | None) -> None:
    """Raise our own error for a failure that is no bug of ours."""
    dropped_because = session.dropped_because if session else ""
    # asyncpg raises AttributeError if a connection is terminated between two steps of a call.
    if not isinstance(error, (*_FAILURES, AttributeError) if dropped_because else _FAILURES):
        return
    cause = error.orig if isinstance(error, DBAPIError) else error
    state = getattr(cause, "sqlstate", None)
    if state == "42501":
        raise UsageError(f"The database role may not do this: {describe(cause)}") from error
    if state is None or state.startswith(_TRANSIENT):
        raise unavailable(dropped_because or describe(cause)) from error
