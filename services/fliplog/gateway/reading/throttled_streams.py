"""The gateway's stream cache, which reads what is long or numerous in throttled slices."""

from collections.abc import Iterable

from fliplog.domain.tournament.state import tournament_stream
from fliplog.ledger.streams import Stream, StreamCache, fold_on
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

    _events_at_first = EVENTS_PER_SLICE

    def __init__(self, store: Store, gate: Gate) -> None:
        super().__init__(store)
        self._gate = gate

    async def get(self, stream_ids: Iterable[str]) -> dict[str, Stream]:
        wanted = list(stream_ids)
        missing = [each for each in wanted if each not in self]
        if len(missing) <= STREAMS_PER_SLICE:
            return await super().get(wanted)
        found: dict[str, Stream] = {}
        for first in range(0, len(wanted), STREAMS_PER_SLICE):
            async with self._gate.enter(_CALLER):
                found |= await super().get(wanted[first : first + STREAMS_PER_SLICE])
        return found

    async def _fold_rest(self, stream_id: str, stream: Stream) -> Stream:
        if not stream_id.startswith(TOURNAMENT_PREFIX):
            return await super()._fold_rest(stream_id, stream)
        while True:
            async with self._gate.enter(_CALLER):
                stream = self._furthest(stream_id, stream)
                last = stream.version + EVENTS_PER_SLICE
                stream = await fold_on(self._store, stream_id, stream, last)
                self.keep({stream_id: self._furthest(stream_id, stream)})
            if stream.version < last:
                return stream

    def _furthest(self, stream_id: str, ours: Stream) -> Stream:
        """Our stream, or the cached one if another reader has got further."""
        cached = self._streams.get(stream_id)
        return cached if cached and cached.version > ours.version else ours
