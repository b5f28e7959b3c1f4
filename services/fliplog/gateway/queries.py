"""Reading the current state of matches, agents, seeks and open turns."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from weakref import WeakValueDictionary

from lru import LRU
from msgspec import Raw

from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.match.state import Match
from fliplog.domain.match.view import view_for
from fliplog.domain.restore import LostMatch
from fliplog.features.matches.replay import Frame, frames_of
from fliplog.gateway.http.limits import MAX_WAIT_SECONDS, MIN_WORK_RATE, RateLimiter
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.reading.throttled_streams import TOURNAMENT_PREFIX
from fliplog.ledger.execute import Ledger
from fliplog.ledger.streams import CAPACITY, EMPTY, Stream, fold, read_bodies, steps
from fliplog.projections.rows import final_turns, open_turn
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import Turn, encode
from fliplog.rules import Mark
from fliplog.runtime.batcher import Batcher
from fliplog.runtime.pacing import Gate
from fliplog.runtime.stalls import Stalls
from fliplog.store.contract import P, Query, T
from fliplog.store.queries import turns
from fliplog.store.rows import TurnRow

TURNS_PER_SLICE = 25


class Queries:
    """A reader of current state, from the log. Concurrent requests share a round trip.

    Play waits for every read but `events`, so a slow or failed one is recorded in `stalls`.
    An agent's turns are listed for one request at a time, at `listing_rate` turns a second.
    """

    def __init__(self, ledger: Ledger, stalls: Stalls, listing_rate: int = MIN_WORK_RATE) -> None:
        self._ledger, self._store, self._stalls = ledger, ledger.store, stalls
        self._streams = Batcher(self._read_streams)
        self._bodies = Batcher(self._read_bodies)
        self._creations = Batcher(self._read_creations)
        self._turns_of_agents = Batcher(self._read_turns_of_agents)
        self._turns_of_matches = Batcher(self._read_turns_of_matches)
        self._seats: LRU[str, dict[str, Mark]] = LRU(CAPACITY)
        self._listing = RateLimiter(listing_rate)
        self._listing_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def stream(self, stream_id: str) -> Stream:
        """Any stream but a tournament's, which is too long to share a round trip with play."""
        if not is_id(stream_id) or stream_id.startswith(TOURNAMENT_PREFIX):
            return EMPTY
        return (await self._streams([stream_id]))[stream_id]

    async def match(self, match_id: str) -> tuple[Stream, Match]:
        """A match's stream and state, even if the projector is behind. Raises a 404."""
        stream = await self.stream(match_id)
        return stream, _as_match(stream)

    async def seats(self, match_id: str) -> dict[str, Mark]:
        """The agents that may act in a match. Only its first event is read, however long it is."""
        if (seats := self._seats.get(match_id)) is None:
            is_match_id = is_id(match_id) and ":" not in match_id
            first = (await self._creations(match_id)).get(match_id) if is_match_id else None
            match = _as_match(fold([first] if first else []))
            seats = {name: mark for mark, name in match.players.items() if match.own_mark(name)}
            self._seats[match_id] = seats
        return seats

    async def agent(self, agent_id: str) -> Agent:
        agent = (await self.stream(agent_stream(agent_id))).state
        if not isinstance(agent, Agent):
            raise ProblemError("not_found", "There is no such agent.")
        return agent

    async def events(self, stream_id: str, after: int) -> list[str]:
        """A stream's stored events past a version."""
        firsts, bodies = await self._bodies((stream_id, after + 1))
        return bodies.get(stream_id, [])[after + 1 - firsts[stream_id] :]

    async def frames(self, match_id: str, gate: Gate) -> list[Frame]:
        """Replay a match, in slices, within a gate that the caller has entered."""
        return frames_of(await gate.collect(steps(await self.events(match_id, 0))))

    async def open_turn(self, match_id: str) -> Turn[Raw] | None:
        """The turn that is offered in a match, unless the log shows it to be answered."""
        row = (await self._turns_of_matches(match_id)).get(match_id)
        return next(iter(await self._unanswered([row])), None) if row else None

    async def open_turns(self, agent_id: str) -> list[Turn[Raw]]:
        """The turns offered to an agent, less those that the log shows to be answered."""
        lock = self._listing_locks.setdefault(agent_id, asyncio.Lock())
        try:
            async with asyncio.timeout(MAX_WAIT_SECONDS):
                await lock.acquire()
        except TimeoutError:
            advice = "Too many of your requests for turns are waiting; use one connection."
            raise ProblemError("overloaded", advice) from None
        try:
            rows, found = (await self._turns_of_agents(agent_id)).get(agent_id, []), []
            for first in range(0, len(rows), TURNS_PER_SLICE):
                some = rows[first : first + TURNS_PER_SLICE]
                await self._listing.wait(agent_id, len(some))
                found += await self._unanswered(some)
            return found
        finally:
            lock.release()

    async def final_turns(self, agent_id: str, match_ids: Sequence[str]) -> list[Turn[Raw]]:
        """An agent's final turns in those of these matches that are over."""
        found = []
        for first in range(0, len(match_ids), TURNS_PER_SLICE):
            some = match_ids[first : first + TURNS_PER_SLICE]
            await self._listing.wait(agent_id, len(some))
            streams = await self._streams(some)
            for match_id in some:
                if isinstance(match := streams[match_id].state, Match) and match.result:
                    found += [t for t in final_turns(match_id, match) if t.agent_id == agent_id]
        return found

    async def _unanswered(self, rows: Sequence[TurnRow]) -> list[Turn[Raw]]:
        streams = await self._streams([row.match_id for row in rows])
        with self._stalls.waiting():
            uptime, found = await self._ledger.recent_uptime(), []
        for row in rows:
            match = streams[row.match_id].state
            if isinstance(match, Match) and match.to_move and match.turn_number == row.turn_number:
                found.append(open_turn(row, encode(view_for(match, match.to_move)), uptime))
        return found

    async def _read_streams(self, wanted: list[Collection[str]]) -> dict[str, Stream]:
        with self._stalls.waiting():
            return await self._ledger.streams.fresh(set(chain.from_iterable(wanted)))

    async def _read(self, query: Query[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._stalls.waiting():
            return await self._store.read(query, *args, **kwargs)

    async def _read_bodies(
        self, wanted: list[tuple[str, int]]
    ) -> tuple[dict[str, int], dict[str, list[str]]]:
        firsts = dict(sorted(wanted, reverse=True))
        return firsts, await read_bodies(self._store, firsts)

    async def _read_creations(self, match_ids: list[str]) -> dict[str, str]:
        return dict(await self._read(turns.creations, set(match_ids)))

    async def _read_turns_of_matches(self, match_ids: list[str]) -> dict[str, TurnRow]:
        rows = await self._read(turns.of_matches, set(match_ids))
        return {row.match_id: row for row in rows}

    async def _read_turns_of_agents(self, agent_ids: list[str]) -> dict[str, list[TurnRow]]:
        by_agent = defaultdict(list)
        for row in await self._read(turns.of_agents, set(agent_ids)):
            by_agent[row.agent_id].append(row)
        return by_agent


def _as_match(stream: Stream) -> Match:
    if isinstance(stream.state, LostMatch):
        raise ProblemError("unknown_match", stream.state.explanation)
    if not isinstance(stream.state, Match):
        raise ProblemError("unknown_match", "There is no such match; check its id.")
    return stream.state
