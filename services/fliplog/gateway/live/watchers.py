"""Spectators' streams of match events. One throttled task serves them all."""

import asyncio
import time
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from fliplog.gateway.live.subscriptions import Inbox, Subscriptions
from fliplog.ledger.streams import read_bodies
from fliplog.queue.contract import Message
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.pacing import ActivityTracker, Gate
from fliplog.store.contract import Store

MATCHES_PER_READ = 25
WATCHERS_PER_SLICE = 40
MAX_BUFFERED_CHANGES = 10_000


@dataclass(eq=False)
class Watcher:
    """One stream's place in a match. It is `behind` if it may have missed a read."""

    match_id: str
    seen: int
    behind: bool = True
    waiting: asyncio.Future[list[str]] | None = None


@dataclass
class _WatchedMatch:
    subscription: ExitStack = field(default_factory=ExitStack)
    watchers: set[Watcher] = field(default_factory=set)


class Watchers:
    """Reads a match once for all its watchers, and wakes them a few at a time.

    Nothing is kept for a watcher that is not waiting, so a stalled one costs nothing.
    """

    def __init__(
        self,
        store: Store,
        subscriptions: Subscriptions,
        activity: ActivityTracker,
        poll_seconds: float,
    ) -> None:
        self._poll_seconds = poll_seconds
        self._store, self._subscriptions, self._gate = store, subscriptions, Gate(activity)
        self._watched: dict[str, _WatchedMatch] = {}
        self._changes = Inbox(MAX_BUFFERED_CHANGES)

    @contextmanager
    def watch(self, match_id: str, seen: int) -> Iterator[Watcher]:
        if (watched := self._watched.get(match_id)) is None:
            watched = self._watched[match_id] = _WatchedMatch()
            listening = self._subscriptions.listen("events", match_id, self._changes)
            watched.subscription.enter_context(listening)
        watched.watchers.add(watcher := Watcher(match_id, seen))
        try:
            yield watcher
        finally:
            watched.watchers.remove(watcher)
            if not watched.watchers:
                self._watched.pop(match_id).subscription.close()

    async def next_events(self, watcher: Watcher) -> list[str]:
        """Wait for stored events past those seen. Gives none at a poll that finds none."""
        bodies, watcher.waiting = await self._expect(watcher), None
        watcher.seen += len(bodies)
        return bodies

    async def versions(self, seen: Mapping[str, int]) -> AsyncGenerator[dict[str, int]]:
        """Several matches' versions: those `seen`, and then again at each change or poll."""
        with ExitStack() as watching:
            watchers = [watching.enter_context(self.watch(*each)) for each in seen.items()]
            expected = {self._expect(watcher): watcher for watcher in watchers}
            try:
                while True:
                    yield {watcher.match_id: watcher.seen for watcher in watchers}
                    woken, _ = await asyncio.wait(expected, return_when=asyncio.FIRST_COMPLETED)
                    for waiting in woken:
                        watcher = expected.pop(waiting)
                        watcher.seen += len(waiting.result())
                        expected[self._expect(watcher)] = watcher
            finally:
                for waiting in expected:
                    waiting.cancel()  # Or a failure that they all share would be logged for each.

    def _expect(self, watcher: Watcher) -> asyncio.Future[list[str]]:
        watcher.waiting = asyncio.get_running_loop().create_future()
        if watcher.behind:
            self._changes.put(Message(watcher.match_id, None, {}))
        return watcher.waiting

    async def run(self, life: Lifetime) -> None:
        await life.until_stopped(self._serve())
        for match_id in self._watched:
            for _, waiting in self._waiting(match_id):
                waiting.set_result([])

    async def _serve(self) -> None:
        polls_at = 0.0
        while True:
            changes = await self._changes.take(polls_at - time.monotonic())
            due = list({message.key: None for message in changes})
            if is_poll := self._changes.may_have_missed or time.monotonic() >= polls_at:
                self._changes.may_have_missed, polls_at = (
                    False,
                    time.monotonic() + self._poll_seconds,
                )
                due = list(self._watched)
            for first in range(0, len(due), MATCHES_PER_READ):
                async with self._gate.enter("watchers"):
                    await self._read_and_wake(due[first : first + MATCHES_PER_READ], is_poll)

    async def _read_and_wake(self, match_ids: Sequence[str], is_poll: bool) -> None:
        """Read these matches, and wake whoever has something new. A poll wakes all."""
        ready = {match_id: self._waiting(match_id) for match_id in match_ids}
        for match_id in match_ids:
            self._mark_absent_as_behind(match_id, {watcher for watcher, _ in ready[match_id]})
        firsts = {id_: min(w.seen for w, _ in each) + 1 for id_, each in ready.items() if each}
        everyone = [pair for each in ready.values() for pair in each]
        try:
            bodies = await read_bodies(self._store, firsts)
        except Exception as error:
            for _, waiting in everyone:
                if not waiting.done():
                    waiting.set_exception(error)
            return
        woken = 0
        for watcher, waiting in everyone:
            new = bodies.get(watcher.match_id, [])[watcher.seen + 1 - firsts[watcher.match_id] :]
            if (new or is_poll) and not waiting.done():
                waiting.set_result(new)
                if (woken := woken + 1) % WATCHERS_PER_SLICE == 0:
                    await self._gate.pause()

    def _mark_absent_as_behind(self, match_id: str, present: set[Watcher]) -> None:
        for watcher in self._watchers(match_id):
            watcher.behind = watcher not in present

    def _watchers(self, match_id: str) -> set[Watcher]:
        return self._watched[match_id].watchers if match_id in self._watched else set()

    def _waiting(self, match_id: str) -> list[tuple[Watcher, asyncio.Future[list[str]]]]:
        return [
            (watcher, watcher.waiting)
            for watcher in self._watchers(match_id)
            if watcher.waiting and not watcher.waiting.done()
        ]
