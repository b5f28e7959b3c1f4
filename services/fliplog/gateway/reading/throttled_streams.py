"""The gateway's stream cache, which reads what is long or numerous in throttled slices."""

from collections.abc import Collection, Iterable

from fliplog.domain.tournament.state import tournament_stream
from fliplog.features.tournaments.queries import events_of
from fliplog.ledger.streams import EMPTY, Stream, StreamCache, fold
from fliplog.runtime.pacing import Gate
from fliplog.store.contract import Store

TOURNAMENT_PREFIX = tournament_stream("")
EVENTS_PER_SLICE = 250
STREAMS_PER_SLICE = 100
_CALLER = "@streams"


class ThrottledStreamCache(StreamCache):
    """A stream cache that never blocks the event loop for long, whoever asks it.

    A tournament's stream may have 200,000 events. Each slice of it is folded into the cache, so
    readers who ask at once share the work.
    """

    def __init__(self, store: Store, gate: Gate) -> None:
        super().__init__(store)
        self._gate = gate

    async def get(self, stream_ids: Iterable[str]) -> dict[str, Stream]:
        wanted = list(stream_ids)
        missing = [each for each in wanted if not self._streams.get(each)]
        if len(missing) <= STREAMS_PER_SLICE:
            return await super().get(wanted)
        found: dict[str, Stream] = {}
        for first in range(0, len(wanted), STREAMS_PER_SLICE):
            async with self._gate.enter(_CALLER):
                found |= await super().get(wanted[first : first + STREAMS_PER_SLICE])
        return found

    async def fresh(self, stream_ids: Collection[str]) -> dict[str, Stream]:
        for stream_id in stream_ids:
            if stream_id.startswith(TOURNAMENT_PREFIX):
                await self._catch_up(stream_id)
        return await super().fresh(stream_ids)

    async def _catch_up(self, stream_id: str) -> None:
        """Bring a cached tournament to within a slice of its stream's end."""
        is_behind = await self._fold_slice(stream_id)
        while is_behind:
            async with self._gate.enter(_CALLER):
                is_behind = await self._fold_slice(stream_id)

    async def _fold_slice(self, stream_id: str) -> bool:
        """Fold a whole slice into the cache. False if there is less, or if it does not follow."""
        known = self._streams.get(stream_id) or EMPTY
        tournament_id = stream_id.removeprefix(TOURNAMENT_PREFIX)
        bodies = await self._store.read(events_of, tournament_id, known.version, EVENTS_PER_SLICE)
        if len(bodies) < EVENTS_PER_SLICE:
            return False
        stream = fold(bodies, known)
        if stream.version > (self._streams.get(stream_id) or EMPTY).version:
            self.keep({stream_id: stream})
        return stream.state is not None
