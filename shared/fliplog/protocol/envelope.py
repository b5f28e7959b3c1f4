"""An event's stored bytes: the envelope around its data, and the hashes that chain it."""

import hashlib
from collections.abc import Callable
from typing import Any, Generic, TypeVar, get_args

import msgspec

from fliplog.domain.events import Event

_Data = TypeVar("_Data")

SCHEMA = 1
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
    """Stored bytes that are no event that this release knows."""


_read_envelope = msgspec.json.Decoder(Envelope[msgspec.Raw]).decode

# A type's later schema gets a reader of its own here, and the earlier ones become functions
# that upcast to it. Stored bytes never change.
_READERS: dict[tuple[str, int], Callable[[Any], Event]] = {
    (name, SCHEMA): msgspec.json.Decoder(kind).decode for name, kind in EVENT_TYPES.items()
}


def read_event(body: str | bytes) -> Envelope[Event]:
    try:
        sealed = _read_envelope(body)
        data = _READERS[sealed.type, sealed.schema](sealed.data)
    except KeyError as unknown:
        raise UnreadableEventError(f"unknown event type and schema {unknown}") from None
    except (ValueError, RecursionError) as error:
        raise UnreadableEventError(f"not an event: {error}") from None
    envelope: Envelope[Any] = sealed
    return msgspec.structs.replace(envelope, data=data)


def body_hash(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()


def log_hash(previous: bytes, digest: bytes) -> bytes:
    """The partition's running hash after an event whose `body_hash` is `digest`."""
    return hashlib.sha256(previous + digest).digest()
