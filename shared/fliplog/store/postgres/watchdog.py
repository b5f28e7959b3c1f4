"""The watchdog, which drops the connections that have gone silent and leaves slow ones alone.

No statement has a timeout, since a migration or an audit may rightly take long. When one has
waited for a second, the watchdog asks the server about it over a new connection. It never
cancels: to a commit that waits for a synchronous standby, Postgres answers a cancel with success.
"""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import asyncpg

from fliplog.errors import UsageError
from fliplog.store.postgres import statements as sql
from fliplog.store.postgres.session import DRIVER_ERRORS, Connector, Session, describe

PROBE_SECONDS = 1.0
_CHECKS_PER_PROBE = 4
# How many probes must find the server waiting for us, as we wait for it, before the connection
# counts as silent. A server that is writing may only be sending much over a slow link.
_MAX_WAITING_PROBES = {"ClientRead": 3, "ClientWrite": 30}
# SQLSTATE classes by which a live server turns a probe away: login, too many connections.
_REFUSED_BY_LIVE_SERVER = ("28", "53")


class Watchdog:
    """Watches all of a store's sessions, which are on one host."""

    def __init__(self, connector: Connector, probe_seconds: float) -> None:
        self.probe_seconds = probe_seconds
        self.last_dropped: Session | None = None
        self.blocked_by = ""
        """What holds up a statement that is left to wait, if an operator should know of it."""
        self._connector = connector
        self._sessions: list[Session] = []
        self._abandoned: set[int] = set()
        self._waiting_probes: Counter[tuple[object, ...]] = Counter()
        self._task: asyncio.Task[None] | None = None

    def watch(self, session: Session) -> None:
        """Watch a new session. After a failover, drop those that remain on the old host."""
        elsewhere = [other for other in self._open() if other.host != session.host]
        self._drop(elsewhere, f"{session.host} has taken over")
        self._sessions = [*self._open(), session]
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    async def end_abandoned(self, session: Session) -> set[int]:
        """End the dropped sessions that the server still keeps. Gives the tags of all it kept."""
        if not (tags := set(self._abandoned)):
            return tags
        kept = tags
        with suppress(asyncpg.InsufficientPrivilegeError):
            kept = {tag for tag, _ in await session.fetch(sql.END_SESSIONS, list(tags))}
        self._abandoned -= tags - kept
        return kept

    def abandon(self, session: Session) -> None:
        """Close our end of a session, whose other end may not hear of that."""
        session.terminate()
        self._abandoned.add(session.tag)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        for session in self._open():
            if session.busy:
                session.terminate()  # `close` would send a cancel.
        closing = [session.close(timeout=1) for session in self._open()]
        await asyncio.gather(*closing, return_exceptions=True)

    async def _run(self) -> None:
        while self._open():
            waits = {session: session.answers for session in self._open() if session.busy}
            if await self._outlast_a_probe_interval(waits):
                await self._probe(waits)
            else:
                self.blocked_by = ""
                self._waiting_probes.clear()

    async def _outlast_a_probe_interval(self, waits: dict[Session, int]) -> bool:
        """Whether any of these waits does. It says no early, so that the next is seen soon."""
        for _ in range(_CHECKS_PER_PROBE):
            await asyncio.sleep(self.probe_seconds / _CHECKS_PER_PROBE)
            if not _still_waiting(waits):
                return False
        return True

    async def _probe(self, waits: dict[Session, int]) -> None:
        stalled = _still_waiting(waits)
        host, tags = stalled[0].host, [session.tag for session in stalled]
        answers = {session: session.answers for session in self._open()}
        try:
            rows = await self._connector.ask(host, sql.ACTIVITY, tags)
        except (*DRIVER_ERRORS, UsageError) as error:
            alive = (getattr(error, "sqlstate", None) or "").startswith(
                _REFUSED_BY_LIVE_SERVER
            ) or any(session.answers > before for session, before in answers.items())
            if alive:
                self.blocked_by = (
                    f"a statement waits, and a new connection fails: {describe(error)}"
                )
            elif _still_waiting(waits):
                self._connector.try_last(host)
                on_host = [session for session in self._open() if session.host == host]
                self._drop(on_host, f"{host} has gone silent: {describe(error)}")
            return
        activity = {tag: (waits_for, since) for tag, waits_for, since in rows}
        self.blocked_by, silent = "", []
        for session in _still_waiting(waits):
            if session.tag not in activity:
                silent.append(session)
                continue
            waits_for, since = activity[session.tag]
            wait = session.tag, session.answers, waits_for, since
            self._waiting_probes[wait] += 1
            if waits_for == "SyncRep":
                self.blocked_by = "a commit waits for a synchronous standby"
            elif since and self._waiting_probes[wait] == _MAX_WAITING_PROBES.get(waits_for):
                silent.append(session)
        if silent:
            # Whatever forgot these has probably forgotten the pools' idle connections too.
            idle = [session for session in self._open() if session.pooled and not session.busy]
            self._drop([*silent, *idle], f"a connection to {host} has gone silent")

    def _drop(self, sessions: Iterable[Session], reason: str) -> None:
        for session in sessions:
            session.dropped_because = reason
            self.last_dropped = session
            self.abandon(session)

    def _open(self) -> list[Session]:
        return [session for session in self._sessions if not session.is_closed()]


def _still_waiting(waits: dict[Session, int]) -> list[Session]:
    return [s for s, answers in waits.items() if s.answers == answers and not s.is_closed()]
