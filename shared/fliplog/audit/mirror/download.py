"""Downloading an arena's events into the copy: each is hashed, stored and projected once."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from sqlalchemy import Connection

from fliplog.audit.mirror.faults import MirrorError, place
from fliplog.audit.mirror.inserting import EventInserter
from fliplog.audit.mirror.kept import Bookmark, Heads, save_unchecked, stored_heads
from fliplog.audit.mirror.source import Page, PlacedEvent, fetch_page
from fliplog.audit.mirror.writing import EventWriter
from fliplog.audit.tree.watch.remote import RemoteLog
from fliplog.protocol.envelope import body_hash, log_hash

_PAGES_PER_SAVE = 40
_SAVE_AFTER_IDLE_SECONDS = 0.1


class Download:
    """The events from a bookmark up to the `target` heads, with running hashes worked out here.

    The bookmark may lie before events that the copy holds. Those are only hashed again, and `fork`
    is the place where they first turned out to differ.

    Nothing is committed unless the download `is_first`. No command reads a copy until its first
    run is accepted, so that run commits as it goes, and the next one resumes it if it is cut off.
    """

    def __init__(
        self, connection: Connection, start: Bookmark, target: Heads, is_first: bool
    ) -> None:
        self._inserter, self._is_first = EventInserter(connection), is_first
        self._target, self._held = [position for position, _ in target], stored_heads(connection)
        self.bookmark, self.heads = start, list(start.heads)
        self.fork: tuple[int, int] | None = None
        self.writer = EventWriter(self._inserter, len(target))
        self._has_overshot, self._unsaved_pages = False, 0

    def close(self) -> None:
        self._inserter.close()

    async def fetch_events(self, log: RemoteLog, progress: Callable[[str, int, int], None]) -> None:
        """Read up to the target. The arena makes each page while the one before it is stored."""
        if any(held > end for (held, _), end in zip(self._held, self._target, strict=True)):
            raise MirrorError("shrunk", "It no longer has the events that were copied.")
        total, fruitless = self._remaining(), 0
        if not total:
            return
        page = await fetch_page(log, self.bookmark.cursor, asyncio.Event())
        while True:
            asked = asyncio.Event()
            following = asyncio.create_task(fetch_page(log, page.next, asked))
            try:
                await asked.wait()
                added = self._add(page)
                progress("Events", added, total)
                if not self._remaining():
                    self._save()
                    self._inserter.idle()
                    return
                # Partitions take turns, so each comes up within this many pages.
                fruitless = 0 if added else fruitless + 1
                if not page.events or fruitless > len(self.heads):
                    raise self._cut_short()
                await asyncio.wait([following], timeout=_SAVE_AFTER_IDLE_SECONDS)
                if not following.done() or following.exception():
                    self._save()
                page = await following
            finally:
                following.cancel()
                await asyncio.gather(following, return_exceptions=True)

    def _remaining(self) -> int:
        return sum(max(0, end - at) for end, (at, _) in zip(self._target, self.heads, strict=True))

    def _cut_short(self) -> MirrorError:
        partition = next(p for p, end in enumerate(self._target) if self.heads[p][0] < end)
        last = place(partition, self.heads[partition][0])
        cause = f"The server stops at {last}, but signed up to {self._target[partition]}."
        return MirrorError("missing", cause)

    def _add(self, page: Page) -> int:
        """Store a page's events as far as they are signed, and count those."""
        by_partition: dict[int, list[PlacedEvent]] = defaultdict(list)
        for event in page.events:
            by_partition[event.partition].append(event)
        remaining = self._remaining()
        for partition, events in by_partition.items():
            if not 0 <= partition < len(self.heads):
                raise MirrorError("bad_page", f"The log has no partition {partition}.")
            self._add_to_partition(partition, events)
        added = remaining - self._remaining()
        if added and not self._has_overshot:
            self.bookmark = Bookmark(page.next, list(self.heads))
        self._unsaved_pages += 1
        if self._unsaved_pages >= _PAGES_PER_SAVE:
            self._save()
        return added

    def _add_to_partition(self, partition: int, events: list[PlacedEvent]) -> None:
        (position, running), end = self.heads[partition], self._target[partition]
        held, held_hash = self._held[partition]
        for event in events:
            if position >= end:
                self._has_overshot = True
                break
            position += 1
            if event.position != position:
                raise _out_of_place(events, event, position)
            body = event.body.encode()
            digest = body_hash(body)
            running = log_hash(running, digest)
            if position > held and not self.fork:
                self.writer.add(event, body, digest, running)
            elif position == held and running != held_hash:
                self.fork = self.fork or (partition, position)
        self.heads[partition] = position, running

    def _save(self) -> None:
        self._unsaved_pages = 0
        if self.fork:
            return
        self.writer.flush(list(map(max, self.heads, self._held)))
        if self._is_first:
            save_unchecked(self._inserter.idle(), self.bookmark)
            self._inserter.begin_commit()


def _out_of_place(events: list[PlacedEvent], event: PlacedEvent, due: int) -> MirrorError:
    where = place(event.partition, due)
    if event.position < due or any(other.position == due for other in events):
        return MirrorError("reordered", f"Position {event.position} came where {where} was due.")
    return MirrorError("missing", f"The server left out {where}.")
