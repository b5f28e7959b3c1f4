"""Rebuilding the projections from the log, in place, while matches go on.

Each transaction brings a few streams' rows to exactly where the `projected` cursors stand, and
holds the cursors meanwhile. None moves a cursor, so a rebuild may stop anywhere.
"""

import pickle
import sqlite3
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from fliplog.domain.match.state import Match
from fliplog.ledger.streams import EMPTY, Stream, fold
from fliplog.projections import left_out, snapshots
from fliplog.projections import rebuild_queries as queries
from fliplog.projections.follow import catch_up
from fliplog.projections.rebuild_queries import AnyRow, History, StreamSpan, key_of
from fliplog.projections.rows import match_row, other_rows, turn_row
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries import heartbeats, projections
from fliplog.store.rows import MatchRow, TurnRow

EVENTS_PER_SPAN = 4000
ROWS_PER_PAGE = 500
MAX_DAMAGE_LISTED = 100


class _UnclaimedRows:
    """The rows with no stream so far, in a temporary file so that memory stays flat."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE rows (key TEXT PRIMARY KEY, row BLOB)")

    def add(self, rows: Iterable[AnyRow]) -> None:
        named = ((_name(row), pickle.dumps(row)) for row in rows)
        self._file.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", named)

    def claim(self, rows: Iterable[AnyRow]) -> None:
        self._file.executemany("DELETE FROM rows WHERE key = ?", ((_name(row),) for row in rows))

    def pages(self, size: int) -> Iterator[list[AnyRow]]:
        left = self._file.execute("SELECT row FROM rows")
        while page := left.fetchmany(size):
            yield [pickle.loads(row) for (row,) in page]

    def close(self) -> None:
        self._file.close()


def _name(row: AnyRow) -> str:
    return repr((type(row).__name__, key_of(row)))


class Damage(Struct, frozen=True, rename="camel"):
    """A stream that cannot be replayed, and why."""

    stream_id: str
    cause: str


class Tally(Struct):
    """What a rebuild has done. `mended` rows were wrong or missing; `damage` lists the first."""

    streams: int = 0
    events: int = 0
    mended: int = 0
    removed: int = 0
    damaged: int = 0
    damage: list[Damage] = []


class _Folded(NamedTuple):
    """A stream and its rows, without any open turn. If damaged, the rows from before that."""

    partition: int
    stream: Stream
    rows: list[AnyRow]


async def rebuild(store: Store, span_events: int = EVENTS_PER_SPAN) -> AsyncIterator[Tally]:
    """Rebuild, and yield the tally after each transaction. A damaged stream's rows stay."""
    await store.write(queries.restore_cursors)
    await catch_up(store)
    await snapshots.rebuild(store)
    tally, after = Tally(), None
    with closing(_UnclaimedRows()) as unclaimed:
        await _list_other_rows(store, unclaimed)
        while True:
            span, projected, history = await store.read(queries.next_span, after, span_events)
            folded, mended, removed = await store.write(_mend, span, projected, _fold(history, {}))
            unclaimed.claim(row for each in folded.values() for row in each.rows)
            _count(tally, folded, mended, removed)
            yield tally
            if (after := span.last) is None:
                break
        for strays in unclaimed.pages(ROWS_PER_PAGE):
            tally.removed += await store.write(_remove_unchanged, list(projected), strays)
            yield tally


async def _list_other_rows(store: Store, unclaimed: _UnclaimedRows) -> None:
    """List the rows whose keys are no stream ids: a stray shows only once all are read."""
    for kind in projections.TABLE_OF.keys() - {MatchRow, TurnRow}:
        last = None
        while page := await store.read(queries.page_of, kind, last, ROWS_PER_PAGE):
            unclaimed.add(page)
            last = page[-1]


def _fold(history: History, before: Mapping[str, _Folded]) -> dict[str, _Folded]:
    folded = dict(before)
    for stream_id, (partition, bodies) in history.items():
        was = before[stream_id].stream if stream_id in before else EMPTY
        if not was.damage:
            stream = fold(bodies, was)
            sound = fold(bodies[: stream.version - was.version], was) if stream.damage else stream
            folded[stream_id] = _Folded(partition, stream, rows_of(stream_id, partition, sound))
    return folded


def rows_of(stream_id: str, partition: int, stream: Stream) -> list[AnyRow]:
    """A stream's rows, without any open turn."""
    if isinstance(stream.state, Match):
        return [match_row(stream_id, partition, stream, stream.state)]
    return list(other_rows(stream_id, stream))


def _mend(
    connection: Connection,
    span: StreamSpan,
    read_at: Mapping[int, int],
    read: Mapping[str, _Folded],
) -> tuple[dict[str, _Folded], int, int]:
    """Correct a span's rows. Only events projected since `read_at` are folded under the lock."""
    projected = projections.lock_cursors(connection, list(read_at))
    folded = _fold(queries.projected_since(connection, span, read_at, projected), read)
    sound = {id_: each for id_, each in folded.items() if not each.stream.damage}
    matches, turns = (queries.rows_in(connection, kind, span) for kind in (MatchRow, TurnRow))
    rows = [row for each in sound.values() for row in each.rows]
    others = queries.rows_like(connection, [row for row in rows if type(row) is not MatchRow])
    rows += _open_turns(connection, sound, turns)

    stored = {(type(row), row) for row in (*matches, *turns, *others)}
    wrong = [row for row in rows if (type(row), row) not in stored]
    due, damaged = {(type(row), row[0]) for row in rows}, folded.keys() - sound.keys()
    strays = [
        row
        for row in (*matches, *turns)
        if (type(row), row.match_id) not in due and row.match_id not in damaged
    ]
    projections.replace_rows(connection, wrong)
    left_out.remove(connection, sound.keys())
    queries.remove(connection, strays)
    if any(type(row) is TurnRow for row in wrong):
        # An outage makes projectors offer the open turns at once, and clocks allow for it.
        at = now()
        heartbeats.add_outage(connection, "projector", at, at)
    return folded, len(wrong), len(strays)


def _open_turns(
    connection: Connection, folded: Mapping[str, _Folded], stored: Collection[TurnRow]
) -> list[TurnRow]:
    """The turns that are open. A stored one keeps its clock, and a lost one starts now."""
    offers = {(turn.match_id, turn.turn_number): turn.offered_at for turn in stored}
    found = []
    for match_id, (partition, stream, _) in folded.items():
        if isinstance(match := stream.state, Match) and match.awaits_agent:
            offered_at = offers.get((match_id, match.turn_number))
            if offered_at or not queries.has_moved_on(connection, match_id, stream.version):
                found.append(turn_row(match_id, partition, match, offered_at or now()))
    return found


def _remove_unchanged(connection: Connection, partitions: list[int], rows: list[AnyRow]) -> int:
    """Remove stray rows, but none that a new stream with its key has changed meanwhile."""
    projections.lock_cursors(connection, partitions)
    strays = [row for row in queries.rows_like(connection, rows) if row in rows]
    queries.remove(connection, strays)
    return len(strays)


def _count(tally: Tally, folded: Mapping[str, _Folded], mended: int, removed: int) -> None:
    damage = [Damage(id_, cause) for id_, each in folded.items() if (cause := each.stream.damage)]
    tally.streams += len(folded)
    tally.events += sum(each.stream.version for each in folded.values())
    tally.mended += mended
    tally.removed += removed
    tally.damaged += len(damage)
    tally.damage += damage[: MAX_DAMAGE_LISTED - len(tally.damage)]
