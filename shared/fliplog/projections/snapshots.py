"""Snapshots of long tournaments, from which a reader folds only the events that came later.

A snapshot only saves time. It has the hash of its last event, which a `StreamCache` checks against
the log. No command is decided on one, and an audit checks that its state is the log's.
"""

import asyncio
import zlib
from collections.abc import Mapping
from contextlib import suppress

from sqlalchemy import Connection, delete, exists, literal, select

from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.errors import ReadOnlyError
from fliplog.ledger.streams import EMPTY, Stream, fold_on
from fliplog.projections.snapshot_format import FORMAT, decode, encode, is_same
from fliplog.runtime.isolation import isolated
from fliplog.runtime.logs import log
from fliplog.store.contract import Store
from fliplog.store.tables import events, snapshots, tournaments
from fliplog.store.upsert import upsert

EVENTS_PER_SNAPSHOT = 1000
"""About the most events that a reader has to fold. A shorter stream has no snapshot."""


def is_due(before: Stream, after: Stream) -> bool:
    """Whether a tournament has passed its next interval between two versions, or has ended."""
    if not isinstance(after.state, Tournament) or after.version < EVENTS_PER_SNAPSHOT:
        return False
    intervals = after.version // EVENTS_PER_SNAPSHOT - before.version // EVENTS_PER_SNAPSHOT
    return bool(intervals or after.state.ended)


async def save(store: Store, streams: Mapping[str, Stream]) -> None:
    """Replace these streams' snapshots. One that cannot be stored is done without."""
    for stream_id, stream in streams.items():
        with isolated("snapshot left out", streamId=stream_id), suppress(ReadOnlyError):
            await store.write(put, stream_id, await asyncio.to_thread(encode, stream))


def put(connection: Connection, stream_id: str, encoded: bytes) -> None:
    upsert(connection, snapshots, [(stream_id, FORMAT, encoded)])


async def load(store: Store, stream_id: str) -> Stream | None:
    """A stream as its snapshot has it, if it has one that can be read."""
    if stored := await store.read(_stored, stream_id):
        try:
            return await asyncio.to_thread(decode, stored)
        except (zlib.error, ValueError):
            log.warning("a snapshot is damaged; run: fliplog rebuild", streamId=stream_id)
    return None


async def false_version(store: Store, stream_id: str) -> int | None:
    """The version of a stream's snapshot, if readers would take it and the log gives another."""
    if (snapshot := await load(store, stream_id)) is None:
        return None
    logged = await fold_on(store, stream_id, EMPTY, snapshot.version)
    is_taken = logged.last_hash == snapshot.last_hash
    return snapshot.version if is_taken and not is_same(snapshot, logged) else None


async def save_missing(store: Store) -> None:
    """Give a snapshot to each long tournament that lacks one, as after an upgrade."""
    for stream_id in await store.read(_lacking):
        if (stream := await fold_on(store, stream_id, EMPTY)).state:
            await save(store, {stream_id: stream})


async def rebuild(store: Store) -> None:
    """Make every snapshot again from the log."""
    await store.write(_remove_all)
    await save_missing(store)


def _remove_all(connection: Connection) -> None:
    connection.execute(delete(snapshots))


def _stored(connection: Connection, stream_id: str) -> bytes | None:
    s = snapshots.c
    query = select(s.state).where(s.stream_id == stream_id, s.format == FORMAT)
    stored: bytes | None = connection.scalar(query)
    return stored


def _lacking(connection: Connection) -> list[str]:
    stream_id = literal(tournament_stream("")) + tournaments.c.tournament_id
    is_long = events.c.stream_id == stream_id, events.c.version == EVENTS_PER_SNAPSHOT
    is_saved = snapshots.c.stream_id == stream_id, snapshots.c.format == FORMAT
    lacking = select(stream_id).where(exists().where(*is_long), ~exists().where(*is_saved))
    return list(connection.scalars(lacking))
