"""An event's stored bytes: the envelope around its data, its schema version and its hashes."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar, get_args

import msgspec

from fliplog.domain.events import UPCASTERS, Event, Upcaster
from fliplog.errors import NewerEventError

_Data = TypeVar("_Data")
_Readers = dict[tuple[str, int], Callable[[msgspec.Raw], Event]]

FIRST_LOG_HASH = bytes(32)
EVENT_TYPES: dict[str, type[Event]] = {kind.__name__: kind for kind in get_args(Event)}


class Envelope(msgspec.Struct, Generic[_Data], frozen=True, gc=False, rename="camel"):
    """One event. `prevHash` is the SHA-256 of the stored bytes of the stream's previous one."""

    stream_id: str
    version: int
    type: str
    schema: int
    at: str
    actor: str
    command_id: str
    data: _Data
    prev_hash: str | None


class UnreadableEventError(ValueError):
    """Stored bytes that are no event of any release: damage."""


def make_readers(
    types: Iterable[type[Event]], upcasters: Mapping[tuple[str, int], Upcaster]
) -> _Readers:
    """Make a reader for every schema version of each type. All give the type's current class."""
    found: _Readers = {}
    for kind in types:
        name = kind.__name__
        found[name, kind.schema] = msgspec.json.Decoder(kind).decode
        for oldest in range(1, kind.schema):
            steps = [upcasters[name, version] for version in range(oldest, kind.schema)]
            found[name, oldest] = partial(_upcast, kind, steps)
    return found


def _upcast(kind: type[Event], steps: Iterable[Upcaster], stored: msgspec.Raw) -> Event:
    data = msgspec.json.decode(stored, type=dict[str, Any])
    for step in steps:
        data = step(data)
    return msgspec.convert(data, kind)


READERS = make_readers(EVENT_TYPES.values(), UPCASTERS)
_read_envelope = msgspec.json.Decoder(Envelope[msgspec.Raw]).decode


def read_event(body: str | bytes, readers: _Readers = READERS) -> Envelope[Event]:
    """Decode a stored event, upcasting it if it is of an older schema.

    Raises NewerEventError for a type or schema from a newer release, or UnreadableEventError.
    """
    try:
        envelope: Envelope[Any] = _read_envelope(body)
        if read := readers.get((envelope.type, envelope.schema)):
            return msgspec.structs.replace(envelope, data=read(envelope.data))
    except (ValueError, KeyError, RecursionError) as error:
        raise UnreadableEventError(f"not an event: {error}") from None
    if envelope.schema < 1:
        raise UnreadableEventError(f"not an event: there is no schema {envelope.schema}")
    raise NewerEventError(
        f"event {envelope.version} of {envelope.stream_id[:200]!r} is {envelope.type[:64]!r} with "
        f"schema {envelope.schema}, which only a newer release can read; upgrade Fliplog"
    )


def body_hash(body: bytes) -> bytes:
    """The SHA-256 of an event's stored bytes."""
    return hashlib.sha256(body).digest()


def log_hash(previous: bytes, digest: bytes) -> bytes:
    """The partition's running hash after an event whose `body_hash` is `digest`."""
    return hashlib.sha256(previous + digest).digest()
