"""Streams: an aggregate's state, folded from its stored events, and the cache of those in use."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from lru import LRU
from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain.aggregates import State, evolve
from fliplog.domain.events import Event, MatchEnded
from fliplog.domain.match.state import Match
from fliplog.protocol.envelope import Envelope, body_hash, read_event
from fliplog.store.contract import WHOLE_STREAM, Store

# What `evolve` may raise for an event that was tampered with.
DAMAGE = (ValueError, LookupError, OverflowError, MemoryError)


class Stream(Struct, frozen=True, gc=False):
    """A stream at one version. `last_hash` is the next `prevHash`; a damaged one has no state."""

    state: State | None = None
    version: int = 0
    last_hash: str | None = None
    began: str = ""
    ended: str | None = None
    damage: str | None = None


EMPTY = Stream()


def advance(stream: Stream, event: Envelope[Event], digest: bytes) -> Stream:
    """Apply a stream's next event, whose stored bytes have the hash `digest`."""
    if event.version != stream.version + 1 or event.prev_hash != stream.last_hash:
        raise ValueError("it does not follow from the event before it")
    return Stream(
        evolve(stream.state, event.data),
        event.version,
        digest.hex(),
        stream.began or event.at,
        event.at if type(event.data) is MatchEnded else stream.ended,
    )


def steps(
    bodies: Iterable[str], stream: Stream = EMPTY
) -> Iterator[tuple[Envelope[Event], Stream]]:
    """Yield each stored event with the stream after it. Raises one of `DAMAGE`."""
    for body in bodies:
        stored = body.encode()
        event = read_event(stored)
        stream = advance(stream, event, body_hash(stored))
        yield event, stream


def fold(bodies: Iterable[str], stream: Stream = EMPTY) -> Stream:
    """Apply stored events to a stream. Damage is noted, not raised, so that it spoils no batch.

    An event from a newer release is no damage: it raises NewerEventError.
    """
    try:
        for _, stream in steps(bodies, stream):  # noqa: B007, B020 - the last step is the answer
            pass
    except DAMAGE as error:
        return replace(stream, state=None, damage=f"version {stream.version + 1}: {error}")
    return stream


EVENTS_PER_READ = 2000
"""How much of a stream is read and folded at a time. A term's tournament has far more."""
CAPACITY = 25_000
"""How many streams a cache remembers, unless it is told otherwise."""
LIVE_MATCHES = 125_000
"""How many live matches are remembered by the services that every move passes through."""


class RecentStreams:
    """A bounded memory of streams. Live matches have an LRU of their own, until they end.

    So memory grows with the matches in play, and nothing else can push one of them out.
    """

    def __init__(self, capacity: int, live_matches: int) -> None:
        self._live: LRU[str, Stream] = LRU(live_matches)
        self._others: LRU[str, Stream] = LRU(capacity)

    def get(self, stream_id: str) -> Stream | None:
        return self._live.get(stream_id) or self._others.get(stream_id)

    def put(self, stream_id: str, stream: Stream) -> None:
        if type(stream.state) is Match and not stream.ended:
            self._live[stream_id] = stream
        else:
            self._live.pop(stream_id, None)
            self._others[stream_id] = stream

    def forget(self, stream_id: str) -> None:
        self._live.pop(stream_id, None)
        self._others.pop(stream_id, None)


class StreamCache:
    """The streams used lately. They may be stale: an append checks, and `fresh` asks the log."""

    _events_at_first = EVENTS_PER_READ

    def __init__(
        self, store: Store, capacity: int = CAPACITY, live_matches: int = CAPACITY
    ) -> None:
        self._store = store
        self._streams = RecentStreams(capacity, live_matches)

    def __contains__(self, stream_id: str) -> bool:
        return self._streams.get(stream_id) is not None

    async def get(self, stream_ids: Iterable[str]) -> dict[str, Stream]:
        """Each stream as last seen, reading only those never seen."""
        cached, found, missing = self._streams, {}, []
        for stream_id in stream_ids:
            if stream := cached.get(stream_id):
                found[stream_id] = stream
            else:
                missing.append(stream_id)
        return found | await self.fresh(missing) if missing else found

    async def fresh(self, stream_ids: Collection[str]) -> dict[str, Stream]:
        """Each stream as the log has it now."""
        known = {stream_id: self._streams.get(stream_id) or EMPTY for stream_id in stream_ids}
        # Reading from the last known event shows whether the log still holds it.
        firsts = {id_: seen.version for id_, seen in known.items()}
        bodies = await read_bodies(self._store, firsts, self._events_at_first)
        streams, lost = {}, []
        for stream_id, seen in known.items():
            read = bodies.get(stream_id, [])
            if not seen.version:
                streams[stream_id] = fold(read)
            elif read and body_hash(read[0].encode()).hex() == seen.last_hash:
                streams[stream_id] = fold(read[1:], seen)
            else:
                lost.append(stream_id)
                self._streams.forget(stream_id)
                continue
            if len(read) == self._events_at_first:
                streams[stream_id] = await self._fold_rest(stream_id, streams[stream_id])
        self.keep(streams)
        return streams | await self.fresh(lost) if lost else streams

    async def latest(self, stream_id: str) -> Stream:
        """One stream as the log has it now."""
        return (await self.fresh([stream_id]))[stream_id]

    def forget(self, stream_ids: Iterable[str]) -> None:
        """Drop streams that no command is likely to need again, such as imported matches."""
        for stream_id in stream_ids:
            self._streams.forget(stream_id)

    def keep(self, streams: Mapping[str, Stream]) -> None:
        """Cache streams, but no id that names nothing, so that no stranger can flush the cache."""
        cached = self._streams
        for stream_id, stream in streams.items():
            if stream.state is not None:
                cached.put(stream_id, stream)

    async def _fold_rest(self, stream_id: str, stream: Stream) -> Stream:
        return await fold_on(self._store, stream_id, stream)


async def fold_on(store: Store, stream_id: str, stream: Stream, last: int = WHOLE_STREAM) -> Stream:
    """Read and apply the rest of a long stream, up to a `last` version, a part at a time."""
    while not stream.damage and (count := min(EVENTS_PER_READ, last - stream.version)) > 0:
        rows = await store.streams({stream_id: stream.version + 1}, count)
        stream = fold((body for _, body in rows), stream)
        if len(rows) < count:
            break
    return stream


async def read_bodies(
    store: Store, first_versions: Mapping[str, int], limit: int = WHOLE_STREAM
) -> dict[str, list[str]]:
    """Read each stream's stored events from a version on. Streams without any are left out."""
    bodies: dict[str, list[str]] = defaultdict(list)
    if first_versions:
        for stream_id, body in await store.streams(first_versions, limit):
            bodies[stream_id].append(body)
    return bodies
