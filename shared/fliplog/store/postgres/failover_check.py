"""The check that a new connection's server has the latest events that this process saw.

`RollbackDetector` looks only once a second, so a failover to a replica that was behind could take
an append before it looks. But a failover breaks every connection, so checking each new one before
its first use closes that gap.
"""

from collections import deque
from collections.abc import Sequence

import asyncpg

from fliplog.errors import RolledBackError
from fliplog.store.queries.identity import rollback_key
from fliplog.store.rows import LoggedEvent, NewEvent

_HAS_LOG = "SELECT to_regclass('meta') IS NOT NULL"
_META = "SELECT name, value FROM meta"
_MISSING = """
SELECT stream_id, version
FROM unnest($1::text[], $2::int[], $3::text[]) AS seen (stream_id, version, body)
WHERE NOT EXISTS (
    SELECT FROM events e
    WHERE e.stream_id = seen.stream_id AND e.version = seen.version AND e.body = seen.body
) LIMIT 1
"""
_NOTE = "INSERT INTO meta VALUES ($1, $2) ON CONFLICT DO NOTHING"


class FailoverCheck:
    """The latest events that a process knows to be committed."""

    def __init__(self) -> None:
        # A replica loses the latest commits. Appends that overlap may be answered in another
        # order than they committed, so several are kept.
        self._appended: deque[NewEvent] = deque(maxlen=16)
        self._read: dict[int, LoggedEvent] = {}
        self._key: str | None = None

    def appended(self, event: NewEvent) -> None:
        self._appended.append(event)

    def read(self, events: Sequence[LoggedEvent]) -> None:
        for partition, last in {event.partition: event for event in events}.items():
            self._read[partition] = max(last, self._read.get(partition, last))

    async def check(self, connection: asyncpg.Connection) -> None:
        """Raise RolledBackError if the server lacks an event that this process has seen.

        The loss is first noted in the database, for the processes that saw nothing or start later.
        A standby that is only behind refuses the note, which makes it an ordinary outage.
        """
        if not await connection.fetchval(_HAS_LOG):
            return
        if self._key is None and "epoch" in (meta := dict(await connection.fetch(_META))):
            self._key = rollback_key(meta["log_id"], meta["epoch"])
        events: list[NewEvent | LoggedEvent] = [*self._appended, *self._read.values()]
        columns = zip(*((e.stream_id, e.version, e.body) for e in events), strict=True)
        if events and (missing := await connection.fetchrow(_MISSING, *columns)):
            lost = "version {1} of the stream {0}".format(*missing)
            await connection.execute(_NOTE, self._key, lost)
            raise RolledBackError(lost)
