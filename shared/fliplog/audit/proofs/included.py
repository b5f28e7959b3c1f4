"""Taking a proof's streams in turn, each checked to be the one due and to be in the signed tree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

from fliplog.audit.proofs.format import ProvenStream, decode_path, needed_streams
from fliplog.audit.report import MAX_FAULTS, Fault
from fliplog.audit.streams import try_read
from fliplog.audit.tree import merkle
from fliplog.audit.tree.tiles import leaf_bytes
from fliplog.audit.tree.tree_head import TreeHead
from fliplog.domain.events import Event
from fliplog.protocol.envelope import Envelope, UnreadableEventError, body_hash

MAX_EVENT_MEMORY_BYTES = 1536 << 20
"""What the events that are held at one time may take once decoded, by a cautious estimate."""
_BYTES_PER_CHARACTER = 4
_BYTES_PER_VALUE = 80


class RefusedError(Exception):
    """Ends a check, since nothing after these faults can be judged."""

    def __init__(self, *faults: Fault) -> None:
        self.faults = list(faults[:MAX_FAULTS])


class IncludedStream(NamedTuple):
    """A stream whose events form one chain up to a leaf of the signed tree."""

    stream_id: str
    events: Sequence[Envelope[Event]]
    texts: Sequence[str]
    digests: Sequence[bytes]


class IncludedStreams:
    """A proof's streams: first `take_subject`, then `take` for each that it needs, and `finish`.

    Each method raises RefusedError.
    """

    def __init__(self, streams: Iterable[ProvenStream], head: TreeHead) -> None:
        self._streams, self._head = iter(streams), head
        self._needed: list[str] = []
        self._taken = self._kept_bytes = 0

    def take_subject(self) -> tuple[IncludedStream, list[str], list[str]]:
        """The first stream, with the ids of the agents' streams and the matches that follow it."""
        subject = self._read(next(self._streams))
        agents, matches = needed_streams([event.data for event in subject.events])
        self._needed, self._taken = [subject.stream_id, *agents, *matches], 1
        return subject, agents, matches

    def take(self) -> IncludedStream:
        stream = next(self._streams, None)
        if stream is None or stream.stream_id != self._needed[self._taken]:
            raise self._wrong_layout(stream)
        self._taken += 1
        return self._read(stream)

    def finish(self) -> None:
        if stream := next(self._streams, None):
            raise self._wrong_layout(stream)

    def keep(self, texts: Sequence[str]) -> None:
        """Count these events as held until the check ends."""
        self._kept_bytes += _decoded_bytes(texts)

    def _read(self, stream: ProvenStream) -> IncludedStream:
        if not _fits(stream.events, MAX_EVENT_MEMORY_BYTES - self._kept_bytes):
            cause = f"its events could take over {MAX_EVENT_MEMORY_BYTES >> 20} MiB of memory"
            raise RefusedError(Fault("proof", cause, stream.stream_id[:200]))
        events, digests = _read_chain(stream)
        _check_inclusion(stream, digests[-1], self._head)
        return IncludedStream(stream.stream_id, events, stream.events, digests)

    def _wrong_layout(self, undue: ProvenStream | None) -> RefusedError:
        """Name all that is wrong with the list of streams, from the ids of those that are left."""
        rest = islice(self._streams, len(self._needed) + MAX_FAULTS)
        found = self._needed[: self._taken]
        if undue:
            found.append(undue.stream_id[:200])
            found += (stream.stream_id[:200] for stream in rest)
        return RefusedError(*_layout_faults(found, self._needed))


def _decoded_bytes(texts: Sequence[str]) -> int:
    values = sum(map(str.count, texts, repeat(",")))
    return _BYTES_PER_CHARACTER * sum(map(len, texts)) + _BYTES_PER_VALUE * values


def _fits(texts: Sequence[str], room: int) -> bool:
    """Whether these events fit in `room` bytes. Short texts do, however many values they have."""
    at_worst = (_BYTES_PER_CHARACTER + _BYTES_PER_VALUE) * sum(map(len, texts))
    return at_worst <= room or _decoded_bytes(texts) <= room


def _read_chain(stream: ProvenStream) -> tuple[list[Envelope[Event]], list[bytes]]:
    """Decode events that must each follow the one before. Gives them, and their hashes."""
    stream_id, events, digests = stream.stream_id, [], list[bytes]()
    for version, body in enumerate(map(str.encode, stream.events), 1):
        event = try_read(body)
        if isinstance(event, UnreadableEventError):
            raise RefusedError(Fault("referee", str(event), stream_id, version))
        if event.stream_id != stream_id or event.version != version:
            cause = f"version {event.version} of {event.stream_id[:200]} stands in its place"
            raise RefusedError(Fault("position", cause, stream_id, version))
        if event.prev_hash != (digests[-1].hex() if digests else None):
            cause = "its prevHash is not the hash of the event before it: one of them was changed"
            raise RefusedError(Fault("hash", cause, stream_id, version))
        events.append(event)
        digests.append(body_hash(body))
    return events, digests


def _check_inclusion(stream: ProvenStream, digest: bytes, head: TreeHead) -> None:
    stream_id, version = stream.stream_id, len(stream.events)
    leaf = merkle.leaf_hash(leaf_bytes(stream_id, version, digest))
    try:
        root = merkle.root_from_path(leaf, stream.index, head.size, decode_path(stream.path))
    except ValueError as error:
        raise RefusedError(Fault("inclusion", str(error), stream_id, version)) from None
    if root != head.root:
        cause = "it is not in the signed tree: the event, its index or its path was changed"
        raise RefusedError(Fault("inclusion", cause, stream_id, version))


def _layout_faults(found: Sequence[str], needed: Sequence[str]) -> Iterator[Fault]:
    """Yield the ways in which a proof's streams are not exactly those needed, in their order."""
    have, want = Counter(found), Counter(needed)
    for stream_id in want - have:
        yield Fault("proof", "it is missing from the proof", stream_id)
    for stream_id in have - want:
        why = "is in the proof more than once" if stream_id in want else "is no part of this result"
        yield Fault("proof", f"it {why}", stream_id)
    if have == want:
        here, due = next(pair for pair in zip(found, needed, strict=True) if pair[0] != pair[1])
        yield Fault("proof", f"it is out of order: {due} belongs in its place", here)
