"""Writing downloaded events into the copy, with the rows that they project."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Annotated

import msgspec
from sqlalchemy import Connection, select
from sqlalchemy.exc import DBAPIError

from fliplog.audit.mirror.faults import MirrorError, place
from fliplog.audit.mirror.inserting import EventInserter
from fliplog.audit.mirror.kept import Heads
from fliplog.audit.mirror.source import PlacedEvent
from fliplog.domain.match.state import Match
from fliplog.ledger.streams import (
    CAPACITY,
    DAMAGE,
    EMPTY,
    LIVE_MATCHES,
    RecentStreams,
    Stream,
    advance,
    fold,
)
from fliplog.projections import left_out, snapshots
from fliplog.projections.rebuild import rows_of
from fliplog.projections.rebuild_queries import AnyRow
from fliplog.projections.rows import turn_row
from fliplog.projections.snapshot_format import encode
from fliplog.protocol.envelope import body_hash, read_event
from fliplog.protocol.partitions import partition_of
from fliplog.runtime.clock import now
from fliplog.store import tables
from fliplog.store.queries import projections
from fliplog.store.upsert import upsert

_LEFT_OUT = Stream(damage="it cannot be replayed")
_LEFT_OUT_IDS = select(tables.left_out_streams.c.stream_id)
_BODIES = "SELECT body FROM events WHERE stream_id = ? ORDER BY version"
_LINKS = """
SELECT e.partition, e.position, e.version, e.body, earlier.position, earlier.body FROM events AS e
LEFT JOIN events AS earlier ON earlier.stream_id = e.stream_id AND earlier.version = e.version - 1
WHERE e.stream_id = ? ORDER BY e.position"""


class _Header(msgspec.Struct, gc=False, rename="camel"):
    """What an event must have, even if it is damaged or of a newer release."""

    stream_id: str
    version: Annotated[int, msgspec.Meta(ge=1, lt=2**31)]
    type: str
    prev_hash: str | None


_read_header = msgspec.json.Decoder(_Header).decode


class EventWriter:
    """Stores events, and folds each into its stream, which checks that it follows the one before.

    A stream that does not fold is left out, as by a projector. `check_left_out` finds the reason.
    """

    def __init__(self, inserter: EventInserter, partitions: int) -> None:
        self._inserter, self._partitions = inserter, partitions
        self._changed: dict[tuple[str, int], Stream] = {}
        self._recent = RecentStreams(CAPACITY, LIVE_MATCHES)

    def add(self, placed: PlacedEvent, body: bytes, digest: bytes, running: bytes) -> None:
        """Take a partition's next event, with its bytes, their hash and the running hash."""
        try:
            event = read_event(body)
            stream_id, version, kind = event.stream_id, event.version, event.type
            key = stream_id, placed.partition
            before = self._changed.get(key) or self._recall(stream_id, version, placed)
            if before.damage:
                raise ValueError(before.damage)
            self._changed[key] = advance(before, event, digest)
        except (MirrorError, DBAPIError):
            raise
        except Exception:  # These bytes are unchecked as yet, and may break `evolve` in any way.
            header = _header_of(placed)
            stream_id, version, kind = header.stream_id, header.version, header.type
            self._check_partition(stream_id, placed)
            self._changed[stream_id, placed.partition] = _LEFT_OUT
        row = placed.partition, placed.position, stream_id, version, kind, placed.body, running
        self._inserter.add(row)

    def flush(self, heads: Heads) -> None:
        """Write all that was added, and move the heads and the projections' cursors to its end."""
        connection = self._inserter.finish()
        self._write_rows(connection)
        upsert(connection, tables.heads, [(p, *head) for p, head in enumerate(heads)])
        upsert(connection, tables.cursors, [(p, at, at) for p, (at, _) in enumerate(heads)])

    def check_left_out(self) -> None:
        """Raise MirrorError if a stream was left out for a broken link, which shows the fault."""
        connection = self._inserter.idle()
        with connection.execute(_LEFT_OUT_IDS) as found:
            for stream_id in found.scalars():
                _check_links(connection, stream_id)

    def retry_left_out(self) -> None:
        """Project what only an older release could not read. Raises NewerEventError."""
        connection = self._inserter.idle()
        for stream_id in connection.scalars(_LEFT_OUT_IDS).all():
            if not (stream := self._stored(stream_id)).damage:
                left_out.remove(connection, [stream_id])
                self._changed[stream_id, partition_of(stream_id, self._partitions)] = stream
                self._write_rows(connection)

    def _recall(self, stream_id: str, version: int, placed: PlacedEvent) -> Stream:
        """A stream that has not changed since the last flush."""
        self._check_partition(stream_id, placed)
        if known := self._recent.get(stream_id):
            return known
        return EMPTY if version == 1 else self._stored(stream_id)

    def _stored(self, stream_id: str) -> Stream:
        with self._inserter.idle().exec_driver_sql(_BODIES, (stream_id,)) as found:
            return fold(found.scalars())

    def _check_partition(self, stream_id: str, placed: PlacedEvent) -> None:
        if partition_of(stream_id, self._partitions) != placed.partition:
            where = place(placed.partition, placed.position)
            raise MirrorError("altered", f"The event at {where} belongs in another partition.")

    def _write_rows(self, connection: Connection) -> None:
        rows: dict[str, list[AnyRow]] = {}
        damaged = []
        for (stream_id, partition), stream in self._changed.items():
            if (projected := _rows_with_turn(stream_id, partition, stream)) is None:
                damaged.append(stream_id)
            else:
                rows[stream_id] = projected
                if snapshots.is_due(EMPTY, stream):
                    with suppress(*DAMAGE):
                        snapshots.put(connection, stream_id, encode(stream))
            if stream.ended:
                self._recent.forget(stream_id)
            else:
                self._recent.put(stream_id, stream)
        closed = [(stream_id,) for stream_id, _ in self._changed]
        if closed:
            connection.exec_driver_sql("DELETE FROM turns WHERE match_id = ?", closed)
        damaged += _replace_rows(connection, rows)
        left_out.add(connection, damaged)
        self._changed = {}


def _rows_with_turn(stream_id: str, partition: int, stream: Stream) -> list[AnyRow] | None:
    """A stream's rows, with any open turn; None if it is too damaged to have any."""
    if stream.damage:
        return None
    try:
        rows = rows_of(stream_id, partition, stream)
        if isinstance(match := stream.state, Match) and match.awaits_agent:
            rows.append(turn_row(stream_id, partition, match, now()))
    except DAMAGE:
        return None
    return rows


def _replace_rows(connection: Connection, rows: Mapping[str, list[AnyRow]]) -> list[str]:
    """Store streams' rows. Returns the ids of those with a number that no column can hold."""
    try:
        projections.replace_rows(connection, list(chain.from_iterable(rows.values())))
    except OverflowError:
        if len(rows) == 1:
            return list(rows)
        return [id_ for id_, own in rows.items() if _replace_rows(connection, {id_: own})]
    return []


def _header_of(placed: PlacedEvent) -> _Header:
    try:
        return _read_header(placed.body)
    except (ValueError, RecursionError) as error:
        cause = f"What stands at {place(placed.partition, placed.position)} is no event: {error}."
        raise MirrorError("altered", cause) from None


def _check_links(connection: Connection, stream_id: str) -> None:
    """Check that each event of a stream follows the one before it."""
    with connection.exec_driver_sql(_LINKS, (stream_id,)) as rows:
        for partition, position, version, own, before, body in rows:
            prev_hash = _header_of(PlacedEvent(partition, position, own)).prev_hash
            if version == 1 and prev_hash is None:
                continue
            if body and before < position and body_hash(body.encode()).hex() == prev_hash:
                continue
            this = f"version {version}, at {place(partition, position)}"
            earlier = f"Version {version - 1} of {stream_id[:200]}"
            if version == 1:
                raise MirrorError("altered", f"In {stream_id[:200]}, {this}, has a prevHash.")
            if body is None:
                raise MirrorError("missing", f"{earlier} does not come before {this}.")
            if before > position:
                raise MirrorError("reordered", f"{earlier} comes after {this}.")
            raise MirrorError("altered", f"{earlier} does not have the hash named by {this}.")
