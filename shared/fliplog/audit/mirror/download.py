"""The download: a file of its own for unchecked events and leaves, which no other command reads.

It outlives a run that is killed or cut off, and the next run goes on from its bookmark.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec

from fliplog.audit.mirror.faults import MirrorError, place
from fliplog.audit.mirror.kept import Bookmark, Heads
from fliplog.audit.mirror.source import Page, PlacedEvent, fetch_leaves, fetch_page
from fliplog.audit.tree.tiles import WIDTH, Tile, width_in
from fliplog.audit.tree.watch.remote import RemoteLog
from fliplog.protocol.envelope import body_hash, log_hash
from fliplog.protocol.partitions import partition_of
from fliplog.runtime.private_files import private_sqlite_file

_SCHEMA = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE IF NOT EXISTS new_events (
    partition, position, stream_id, version, type, body, log_hash, prev_hash, is_linked
);
CREATE TABLE IF NOT EXISTS new_leaves (number INTEGER PRIMARY KEY, stream_id, version, digest);
CREATE TABLE IF NOT EXISTS progress (bookmark, last_row);
DELETE FROM new_events WHERE rowid > coalesce((SELECT last_row FROM progress), 0);
DELETE FROM new_leaves;
"""


class _Header(msgspec.Struct, gc=False, rename="camel"):
    stream_id: str
    version: Annotated[int, msgspec.Meta(ge=1, lt=2**31)]
    type: str
    prev_hash: str | None


_read_header = msgspec.json.Decoder(_Header).decode


class Download:
    """The events from a bookmark up to the `target` heads, with running hashes worked out here.

    An event `is_linked` if it begins its stream, or directly follows the event that its `prevHash`
    names. Most do, and the others are looked up when the download is checked.
    """

    def __init__(self, path: Path, start: Bookmark, target: Heads) -> None:
        self.path, self._target = path, [position for position, _ in target]
        self._db = sqlite3.connect(private_sqlite_file(str(path)), check_same_thread=False)
        self._db.executescript(_SCHEMA)
        saved = self._db.execute("SELECT bookmark FROM progress").fetchone()
        self.bookmark = msgspec.json.decode(saved[0], type=Bookmark) if saved else start
        self.heads = list(self.bookmark.heads)
        self._last: dict[int, tuple[str, int, str]] = {}
        self._has_overshot = False

    def close(self) -> None:
        self._db.close()

    async def fetch_events(self, log: RemoteLog, progress: Callable[[str, int, int], None]) -> None:
        """Read up to the target. The arena makes each page while the one before it is stored."""
        total, fruitless = self._remaining(), 0
        if not total:
            return
        page = await fetch_page(log, self.bookmark.cursor)
        while True:
            following = asyncio.create_task(fetch_page(log, page.next))
            try:
                added = await asyncio.to_thread(self._add, page)
                progress("Events", added, total)
                if not self._remaining():
                    return
                # Partitions take turns, so each comes up within this many pages.
                fruitless = 0 if added else fruitless + 1
                if not page.events or fruitless > len(self.heads):
                    raise self._cut_short()
                page = await following
            finally:
                following.cancel()
                await asyncio.gather(following, return_exceptions=True)

    async def fetch_leaves(self, log: RemoteLog, held: int, size: int) -> None:
        """Read the leaves of a tree of `size` that follow the `held` ones."""
        for index in range(held // WIDTH, -(-size // WIDTH) if size > held else 0):
            leaves = await fetch_leaves(log, Tile(0, index, width_in(size, 0, index)))
            with self._db:
                new = [leaf for leaf in leaves if leaf.number >= held]
                self._db.executemany("INSERT INTO new_leaves VALUES (?, ?, ?, ?)", new)

    def _remaining(self) -> int:
        return sum(max(0, end - at) for end, (at, _) in zip(self._target, self.heads, strict=True))

    def _cut_short(self) -> MirrorError:
        partition = next(p for p, end in enumerate(self._target) if self.heads[p][0] < end)
        last = place(partition, self.heads[partition][0])
        cause = f"The server stops at {last}, but signed up to {self._target[partition]}."
        return MirrorError("missing", cause)

    def _add(self, page: Page) -> int:
        """Store a page's events as far as they are signed, and count those."""
        rows = []
        for event in page.events:
            if not 0 <= event.partition < len(self.heads):
                raise MirrorError("bad_page", f"The log has no partition {event.partition}.")
            reached = self.heads[event.partition][0]
            if reached >= self._target[event.partition]:
                self._has_overshot = True
            elif event.position != reached + 1:
                raise _out_of_place(page, event, reached + 1)
            else:
                rows.append(self._chain(event))
        with self._db:
            self._db.executemany("INSERT INTO new_events VALUES (?,?,?,?,?,?,?,?,?)", rows)
            if rows and not self._has_overshot:
                self.bookmark = Bookmark(page.next, list(self.heads))
                self._db.execute(
                    "REPLACE INTO progress (rowid, bookmark, last_row) "
                    "SELECT 1, ?, max(rowid) FROM new_events",
                    [msgspec.json.encode(self.bookmark)],
                )
        return len(rows)

    def _chain(self, event: PlacedEvent) -> tuple[object, ...]:
        """Move a partition's head on by one event, and give that event's row."""
        partition, position, body = event.partition, event.position, event.body.encode()
        try:
            header = _read_header(body)
        except (ValueError, RecursionError) as error:
            cause = f"What stands at {place(partition, position)} is no event: {error}."
            raise MirrorError("altered", cause) from None
        stream_id, version, previous = header.stream_id, header.version, header.prev_hash
        is_linked = self._last.get(partition) == (stream_id, version - 1, previous)
        if not is_linked and partition_of(stream_id, len(self.heads)) != partition:
            cause = f"The event at {place(partition, position)} belongs in another partition."
            raise MirrorError("altered", cause)
        is_linked |= version == 1 and previous is None
        digest = body_hash(body)
        running = log_hash(self.heads[partition][1], digest)
        self.heads[partition] = position, running
        self._last[partition] = stream_id, version, digest.hex()
        stored = partition, position, stream_id, version, header.type, event.body, running
        return *stored, previous, is_linked


def discard(path: Path) -> None:
    """Delete a download."""
    for suffix in ("-wal", "-shm", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def _out_of_place(page: Page, event: PlacedEvent, due: int) -> MirrorError:
    where = place(event.partition, due)
    is_later = any((e.partition, e.position) == (event.partition, due) for e in page.events)
    if is_later or event.position < due:
        return MirrorError("reordered", f"Position {event.position} came where {where} was due.")
    return MirrorError("missing", f"The server left out {where}.")
