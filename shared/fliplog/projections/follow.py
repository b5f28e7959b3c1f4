"""Reading the log past the cursors, and storing what it does to the projections."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from fliplog.domain.match.state import Match
from fliplog.ledger.streams import CAPACITY, EMPTY, Stream, fold, read_bodies
from fliplog.projections.rows import match_row, other_rows, turn_row
from fliplog.runtime.logs import log
from fliplog.runtime.wallclock import now
from fliplog.store.contract import Store
from fliplog.store.queries import instances, projections
from fliplog.store.rows import Advance, LoggedEvent, MatchRow, OtherRow, Projection, TurnRow


async def catch_up(store: Store) -> None:
    """Return once the projections show all that the log holds now.

    A running projector is waited for. Without one we do its work, but publish nothing.
    """
    target = {p: at.appended for p, at in (await store.read(projections.progress)).items()}
    while True:
        progress = await store.read(projections.progress)
        behind = {p: at.projected for p, at in progress.items() if at.projected < target[p]}
        if not behind:
            return
        if await store.read(instances.alive, "projector", now()):
            await asyncio.sleep(0.02)
            continue
        projecting, published = (
            LogFollower(store, behind),
            {p: progress[p].published for p in behind},
        )
        with suppress(OvertakenError):
            while (await projecting.step(published)).more:
                pass


PAGE = 1000
"""Events read from one partition at a time. No command puts as many in one stream."""


class OvertakenError(Exception):
    """Another projector has moved a cursor, so what we remember is of no use."""


class Step(Struct):
    """What one stretch of the log held, and what there is to tell the players."""

    events: list[LoggedEvent]
    more: bool
    offers: list[tuple[TurnRow, str]] = []
    endings: dict[str, Match] = {}


class LogFollower:
    """Follows some partitions from their stored cursors. After any error, make a new one."""

    def __init__(self, store: Store, projected: Mapping[int, int]) -> None:
        self._store, self.projected = store, dict(projected)
        self._streams: OrderedDict[str, Stream] = OrderedDict()

    async def step(self, published: Mapping[int, int]) -> Step:
        """Project the next stretch. `published` is stored with it, to save a round trip."""
        step = _whole_commands(await self._store.log(self.projected, PAGE))
        if step.events:
            by_stream: dict[str, list[LoggedEvent]] = defaultdict(list)
            for event in step.events:
                by_stream[event.stream_id].append(event)
            before = await self._before(by_stream)
            ends = {event.partition: event.position for event in step.events}
            advances = [Advance(p, self.projected[p], end, published[p]) for p, end in ends.items()]
            if not await self._store.project(self._fold(step, advances, by_stream, before)):
                raise OvertakenError
            self.projected |= ends
        return step

    async def _before(self, by_stream: Mapping[str, Sequence[LoggedEvent]]) -> dict[str, Stream]:
        """Each stream just before these events: from memory or the log, never a projection."""
        before = {id_: seen for id_ in by_stream if (seen := self._streams.pop(id_, None))}
        unseen = {id_: events[0].version for id_, events in by_stream.items() if id_ not in before}
        bodies = await read_bodies(
            self._store, {id_: 1 for id_, first in unseen.items() if first > 1}
        )
        return before | {id_: fold(bodies.get(id_, [])[: v - 1]) for id_, v in unseen.items()}

    def _fold(
        self,
        step: Step,
        advances: Sequence[Advance],
        by_stream: Mapping[str, Sequence[LoggedEvent]],
        before: Mapping[str, Stream],
    ) -> Projection:
        matches: list[MatchRow] = []
        others: list[OtherRow] = []
        offered_at = now()
        for stream_id, events in by_stream.items():
            was = before.get(stream_id, EMPTY)
            stream = was if was.damage else fold([event.body for event in events], was)
            state, partition = stream.state, events[0].partition
            if stream.damage:
                log.error("damaged stream left out", streamId=stream_id, cause=stream.damage)
            elif isinstance(state, Match):
                matches.append(row := match_row(stream_id, partition, stream, state))
                if state.to_move is None and not was.ended:
                    step.endings[stream_id] = state
                elif state.to_move and _turn_number(was) != state.turn_number:
                    view = row.black_view if state.to_move == "B" else row.white_view
                    step.offers.append((turn_row(stream_id, partition, state, offered_at), view))
            elif (rows := other_rows(stream_id, stream)) != other_rows(stream_id, was):
                others += rows
            if not stream.ended:
                self._streams[stream_id] = stream
        while len(self._streams) > CAPACITY:
            self._streams.popitem(last=False)
        opened = [turn for turn, _ in step.offers]
        return Projection(advances, matches, opened, list(step.endings), others)


def _turn_number(stream: Stream) -> int | None:
    return stream.state.turn_number if isinstance(stream.state, Match) else None


def _whole_commands(events: Sequence[LoggedEvent]) -> Step:
    """A full page may end between a disc and its skip, so its last stream waits for the next."""
    step = Step([], more=False)
    for _, group in groupby(events, attrgetter("partition")):
        page = list(group)
        if len(page) == PAGE:
            step.more, last = True, page[-1].stream_id
            cut = next((n for n in range(PAGE, 0, -1) if page[n - 1].stream_id != last), PAGE)
            del page[cut:]
        step.events += page
    return step
