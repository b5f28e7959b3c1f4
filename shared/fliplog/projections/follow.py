"""Following the log: reading past the cursors, and storing what it does to the projections."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.match.state import Match
from fliplog.errors import NewerEventError, UnavailableError
from fliplog.ledger.handover import receive_from
from fliplog.ledger.streams import (
    CAPACITY,
    EVENTS_PER_READ,
    LIVE_MATCHES,
    RecentStreams,
    Stream,
    fold,
    fold_on,
    read_bodies,
)
from fliplog.projections import left_out, snapshots
from fliplog.projections.rows import match_row, movers_view, other_rows, turn_row
from fliplog.runtime.clock import now
from fliplog.runtime.isolation import isolated, run_isolating
from fliplog.runtime.logs import log
from fliplog.store.contract import Store
from fliplog.store.queries import instances, projections
from fliplog.store.rows import Advance, LoggedEvent, MatchRow, OtherRow, Projection, TurnRow

EVENTS_PER_PAGE = 1000
"""Events read from one partition at a time. No command puts as many in one stream."""

_Run = list[LoggedEvent]
"""Events of one stream that lie together in the log, and so hold whole commands."""


class OvertakenError(UnavailableError):
    """Another projector has moved a cursor, so what this follower remembers is of no use."""


class Step(Struct):
    """One stretch of the log: its events, the turns that it opened and the matches that it ended.

    Each of the `offers` comes with the mover's view. `more` says that the log goes on.
    `seeds` are those of the seeded matches in which a house bot is offered the turn.
    """

    events: list[LoggedEvent]
    more: bool
    offers: list[tuple[TurnRow, bytes]] = []
    endings: dict[str, Match] = {}
    seeds: dict[str, int] = {}


class LogFollower:
    """The writer of the projections, for some partitions. After any error, make a new one."""

    def __init__(
        self, store: Store, projected: Mapping[int, int], page_size: int = EVENTS_PER_PAGE
    ) -> None:
        self._store, self.projected, self._page_size = store, dict(projected), page_size
        self._streams = RecentStreams(CAPACITY, LIVE_MATCHES)
        self._handover = receive_from(store)
        self._snapshots_due: dict[str, Stream] = {}

    async def step(self, published: Mapping[int, int]) -> Step:
        """Project the next stretch. The feed's cursors are stored with it, to save a round trip.

        A stream that is damaged, or on which our own code raises, is left out and noted as such.
        """
        step = _whole_commands(
            await self._store.log(self.projected, self._page_size), self._page_size
        )
        if runs := [list(run) for _, run in groupby(step.events, attrgetter("stream_id"))]:
            project, leave_out = partial(self._project, published), partial(self._skip, published)
            for part in await run_isolating(runs, project, leave_out):
                step.offers += part.offers
                step.endings |= part.endings
                step.seeds |= part.seeds
        return step

    async def save_snapshots(self) -> None:
        """Store the snapshots that are due. It takes a while, so announce a step's turns first."""
        due, self._snapshots_due = self._snapshots_due, {}
        await snapshots.save(self._store, due)

    async def with_views(self, turns: Sequence[TurnRow]) -> list[tuple[TurnRow, bytes]]:
        """Give stored turns their views. One that the log shows to be answered is left out."""
        known = {
            turn.match_id: _match_at_turn(turn, self._streams.get(turn.match_id)) for turn in turns
        }
        bodies = await read_bodies(self._store, {id_: 1 for id_, at in known.items() if not at})
        offers = []
        for turn in turns:
            # A newer event stops us once the cursor comes to it, and no sooner.
            with isolated("turn left out", streamId=turn.match_id), suppress(NewerEventError):
                if not (match := known[turn.match_id]):
                    stream = fold(bodies.get(turn.match_id, []))
                    if (match := _match_at_turn(turn, stream)) and turn.partition in self.projected:
                        self._streams.put(turn.match_id, stream)
                    await asyncio.sleep(0)
                if match:
                    offers.append((turn, movers_view(match)))
        return offers

    async def _project(self, published: Mapping[int, int], runs: Sequence[_Run]) -> list[Step]:
        by_stream: dict[str, _Run] = defaultdict(list)
        for run in runs:
            by_stream[run[0].stream_id] += run
        before, offered_at = await self._before(by_stream), now()
        part, after = Step([], more=False), {}
        matches: list[MatchRow] = []
        others: list[OtherRow] = []
        hosted_to_move: list[str] = []
        for stream_id, events in by_stream.items():
            was = before[stream_id]
            stream = was if was.damage else self._after(was, events)
            state, partition = stream.state, events[0].partition
            if stream.damage:
                log.error("stream left out", streamId=stream_id, cause=f"damaged: {stream.damage}")
                await self._store.write(left_out.add, [stream_id])
            elif isinstance(state, Match):
                matches.append(row := match_row(stream_id, partition, stream, state))
                turn_before = was.state.turn_number if isinstance(was.state, Match) else None
                if state.to_move is None and not was.ended:
                    part.endings[stream_id] = state
                elif state.to_move and state.is_hosted(state.to_move):
                    hosted_to_move.append(stream_id)
                elif state.to_move and turn_before != state.turn_number:
                    view = movers_view(state, row.board)
                    part.offers.append((turn_row(stream_id, partition, state, offered_at), view))
                    if state.seed is not None and state.players[state.to_move] in HOUSE_BOTS:
                        part.seeds[stream_id] = state.seed
            else:
                if (rows := other_rows(stream_id, stream)) != other_rows(stream_id, was):
                    others += rows
                if snapshots.is_due(was, stream):
                    self._snapshots_due[stream_id] = stream
            after[stream_id] = stream
        advances, opened = self._advances(runs, published), [turn for turn, _ in part.offers]
        closed = [*part.endings, *hosted_to_move]
        await self._save(Projection(advances, matches, opened, closed, others))
        for stream_id, stream in after.items():
            if stream.ended:
                self._streams.forget(stream_id)
            else:
                self._streams.put(stream_id, stream)
        return [part]

    def _after(self, before: Stream, events: _Run) -> Stream:
        """A stream after these events: as this process decided it, or else folded from them."""
        return self._handover.take(events[-1]) or fold([event.body for event in events], before)

    async def _skip(self, published: Mapping[int, int], run: _Run, error: Exception) -> list[Step]:
        log.error("stream left out", streamId=run[0].stream_id, exc_info=error)
        self._streams.forget(run[0].stream_id)
        await self._store.write(left_out.add, [run[0].stream_id])
        await self._save(Projection(self._advances([run], published), [], [], [], []))
        return []

    async def _before(self, by_stream: Mapping[str, _Run]) -> dict[str, Stream]:
        """Each stream just before these events: from memory or the log, never a projection."""
        before, unseen = {}, {}
        for stream_id, events in by_stream.items():
            seen, version = self._streams.get(stream_id), events[0].version
            if seen and (seen.version == version - 1 or (seen.damage and seen.version < version)):
                before[stream_id] = seen
            else:
                unseen[stream_id] = version
        begun = {stream_id: 1 for stream_id, version in unseen.items() if version > 1}
        bodies = await read_bodies(self._store, begun, EVENTS_PER_READ)
        for stream_id, version in unseen.items():
            before[stream_id] = stream = fold(bodies.get(stream_id, [])[: version - 1])
            if stream.version == EVENTS_PER_READ:
                before[stream_id] = await fold_on(self._store, stream_id, stream, version - 1)
        return before

    def _advances(self, runs: Sequence[_Run], published: Mapping[int, int]) -> list[Advance]:
        ends = {run[-1].partition: run[-1].position for run in runs}
        return [Advance(p, self.projected[p], end, published[p]) for p, end in ends.items()]

    async def _save(self, projection: Projection) -> None:
        if not await self._store.project(projection):
            raise OvertakenError("another projector has moved a cursor")
        self.projected |= {step.partition: step.end for step in projection.advances}


class StandIn:
    """Keeps the projections up to date for a CLI command, whether or not a projector runs."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._follower: LogFollower | None = None

    async def catch_up(self) -> None:
        """Wait until the projections show all that the log holds now.

        A running projector is waited for. Without one we do its work, but publish nothing.
        """
        store = self._store
        target = {p: at.appended for p, at in (await store.read(projections.progress)).items()}
        while True:
            progress = await store.read(projections.progress)
            projected = {p: at.projected for p, at in progress.items()}
            if all(projected[p] >= target[p] for p in target):
                return
            if await store.read(instances.alive, "projector", now()):
                await asyncio.sleep(0.02)
                continue
            follower, self._follower = self._follower, None
            if not follower or follower.projected != projected:
                follower = LogFollower(store, projected)
            with suppress(OvertakenError):
                while (await follower.step({p: at.published for p, at in progress.items()})).more:
                    pass
                await follower.save_snapshots()
                self._follower = follower


async def catch_up(store: Store) -> None:
    """Bring the projections up to date once."""
    await StandIn(store).catch_up()


def _match_at_turn(turn: TurnRow, stream: Stream | None) -> Match | None:
    """A stream's match, if this is its open turn."""
    match = stream.state if stream else None
    if isinstance(match, Match) and match.to_move and match.turn_number == turn.turn_number:
        return match
    return None


def _whole_commands(events: Sequence[LoggedEvent], page_size: int) -> Step:
    """Cut each full page before its last stream: it may end between a disc and its skip."""
    step = Step([], more=False)
    for _, group in groupby(events, attrgetter("partition")):
        page = list(group)
        if len(page) == page_size:
            step.more, last = True, page[-1].stream_id
            ends = (n for n in range(page_size, 0, -1) if page[n - 1].stream_id != last)
            cut = next(ends, page_size)
            del page[cut:]
        step.events += page
    return step
