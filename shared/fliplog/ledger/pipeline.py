"""Commands that are decided at once, each on top of those before it, and committed afterwards."""

import asyncio
import itertools
import secrets
from collections.abc import Awaitable, Callable, Collection
from typing import NamedTuple

from fliplog.domain.aggregates import State
from fliplog.domain.commands import Action, Command
from fliplog.domain.dispatch import streams_read
from fliplog.domain.match.state import Match
from fliplog.errors import UnavailableError
from fliplog.ledger.execute import MAX_ATTEMPTS, Ledger
from fliplog.ledger.streams import EMPTY, Stream
from fliplog.ledger.unit_of_work import Answered, Incoming, UnitOfWork
from fliplog.protocol.messages import Receipt, encode
from fliplog.runtime.clock import now


class _Submitted(NamedTuple):
    """A command that is not committed yet, and the state of its match when it was decided."""

    incoming: Incoming
    match: State | None


class Pipeline:
    """A writer for one trusted actor that does not wait for its commits.

    `state` shows the log as it will be once all is committed. If another writer gets there first,
    the uncommitted commands are decided again on what the log holds. A command in a match is then
    kept only if the match is just as it was, so that no move answers another position than its own.
    A rejection leaves no receipt.

    A stream is *held* while its state is kept here between commits.
    `before_commit` stores whatever must not be missing once the commands so far are in the log.
    """

    def __init__(
        self, ledger: Ledger, actor: str, before_commit: Callable[[], Awaitable[object]]
    ) -> None:
        self._ledger, self._actor, self._before_commit = ledger, actor, before_commit
        self._command_ids = map(f"{secrets.token_hex(6)}-{{:x}}".format, itertools.count())
        self._streams: dict[str, Stream] = {}
        self._held: set[str] = set()
        self._submitted: list[_Submitted] = []
        self._filling: UnitOfWork | None = None
        self._committing: tuple[UnitOfWork, int] | None = None
        self._lock = asyncio.Lock()

    @property
    def uncommitted(self) -> int:
        return len(self._submitted)

    def state(self, stream_id: str) -> State | None:
        """The state of a stream that is held."""
        return self._streams.get(stream_id, EMPTY).state

    async def load(self, stream_ids: Collection[str]) -> None:
        """Hold these streams, reading those that are not held yet."""
        if missing := [each for each in stream_ids if each not in self._held]:
            read = await self._ledger.streams.fresh(missing)
            self._streams = read | self._streams
            self._held.update(missing)

    def hold(self, stream_id: str) -> None:
        """Hold a stream that a command has just begun."""
        self._held.add(stream_id)

    def release(self, stream_id: str) -> None:
        self._held.discard(stream_id)

    def submit(self, action: Action, match_id: str | None = None) -> Receipt:
        """Decide a command. A stream that it reads and that is not held is taken to be empty."""
        command = Command(next(self._command_ids), self._actor, match_id, None, action)
        return self._decide(Incoming(command, encode(command).decode(), now()))

    async def commit(self) -> None:
        """Commit all that was submitted. After an UnavailableError it is safe to call again."""
        async with self._lock:
            if self._committing:
                await self._commit_batch()
            await self._commit_batch()

    async def refresh(self, stream_ids: Collection[str]) -> bool:
        """Commit, and take in what others have added to these streams. True if there was any."""
        await self.commit()
        async with self._lock:
            if self._committing:
                return False
            read = await self._ledger.streams.fresh(stream_ids)
            committed = self._streams | (self._filling.streams if self._filling else {})
            if all(committed.get(id_, EMPTY).last_hash == read[id_].last_hash for id_ in read):
                return False
            await self._decide_again(stream_ids)
            return True

    def _decide(self, incoming: Incoming) -> Receipt:
        work = self._filling = self._filling or self._ledger.begin_work()
        read, streams = streams_read(incoming.command), self._streams
        for stream_id in read:
            if stream_id not in work.streams:
                work.include(stream_id, streams.get(stream_id, EMPTY))
        match, events = self.state(read[0]), len(work.events)
        outcome = work.add(incoming)
        assert isinstance(outcome, Answered), "a trusted command is always answered"
        if len(work.events) > events:
            self._submitted.append(_Submitted(incoming, match))
            for stream_id in read:
                if changed := work.changed.get(stream_id):
                    streams[stream_id] = changed
        return outcome.receipt

    async def _commit_batch(self) -> None:
        for _ in range(MAX_ATTEMPTS):
            if not self._committing:
                if not (self._filling and self._submitted):
                    self._filling = None
                    return
                self._committing, self._filling = (self._filling, len(self._submitted)), None
            work, count = self._committing
            await self._before_commit()
            if await self._ledger.append(work):
                self._committing = None
                del self._submitted[:count]
                needed = self._held.union(self._filling.streams if self._filling else ())
                self._streams = {id_: each for id_, each in self._streams.items() if id_ in needed}
                return
            await self._decide_again(())
        raise UnavailableError("other writers keep changing the same streams")

    async def _decide_again(self, also: Collection[str]) -> None:
        """Go back to what the log holds, and decide the uncommitted commands on top of that.

        One that was committed after all, though its commit seemed to fail, no longer fits.
        """
        read: dict[str, Stream] = {}
        # More commands may come while we read.
        while missing := self._streams_in_work().union(also).difference(read):
            read |= await self._ledger.streams.fresh(missing)
        self._streams |= read
        submitted, self._submitted, self._filling, self._committing = (
            self._submitted,
            [],
            None,
            None,
        )
        for incoming, match in submitted:
            if not isinstance(match, Match) or match == self.state(incoming.command.match_id or ""):
                self._decide(incoming)

    def _streams_in_work(self) -> set[str]:
        works = self._committing and self._committing[0], self._filling
        return {stream_id for work in works if work for stream_id in work.streams}
