"""A proof as a file: its JSON, and which streams it holds."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import msgspec

from fliplog.domain.agent import agent_stream
from fliplog.domain.events import Event, GameStarted, MatchCreated, TournamentCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.schedule import players_in
from fliplog.rules.squares import MARKS

MAX_PROOF_BYTES = 4 << 30
CLOSING = b"\n]}\n"


class ProvenStream(JsonStruct, frozen=True, forbid_unknown_fields=True):
    """A stream's stored events from its first. The last is leaf `index`, and `path` proves it."""

    stream_id: str
    events: Annotated[list[str], msgspec.Meta(min_length=1)]
    index: Annotated[int, msgspec.Meta(ge=0)]
    path: list[str]


class ProofHeading(JsonStruct, frozen=True, forbid_unknown_fields=True):
    """What a proof has besides its streams."""

    format: Literal["fliplog-proof-1"]
    checkpoint: str


class Proof(ProofHeading, frozen=True):
    """A signed tree head, as `checkpoint`, and streams in that tree: first the subject's."""

    streams: Annotated[list[ProvenStream], msgspec.Meta(min_length=1)]


def needed_streams(subject: Sequence[Event]) -> tuple[list[str], list[str]]:
    """The agents' streams and the matches that follow a subject with these events, in order."""
    first = subject[0]
    names: Iterable[str | None] = ()
    if isinstance(first, MatchCreated):
        names = (first.seats[mark].agent_id for mark in MARKS)
    elif isinstance(first, TournamentCreated):
        names = players_in(subject)
    agents = dict.fromkeys(agent_stream(name) for name in names if name)
    return list(agents), [data.match_id for data in subject if isinstance(data, GameStarted)]


def opening(signed_head: str) -> bytes:
    """A proof's text before its first stream. All of it is ASCII, which no shell can spoil."""
    text = f'{{"format":"fliplog-proof-1","checkpoint":{json.dumps(signed_head)},"streams":[\n'
    return text.encode()


def stream_opening(stream_id: str, is_first: bool) -> bytes:
    """A stream's text before its first event. Each stream has a line of its own."""
    separator = "" if is_first else ",\n"
    return f'{separator}{{"streamId":{json.dumps(stream_id)},"events":['.encode()


def event_texts(array: bytes) -> bytes:
    """The items of a JSON array of stored events, with all that is not ASCII escaped."""
    if not array.isascii():
        array = json.dumps(json.loads(array), separators=(",", ":")).encode()
    return array[1:-1]


def stream_closing(index: int, path: Iterable[bytes]) -> bytes:
    # JSON has bytes in base64.
    return b'],"index":%d,"path":%b}' % (index, msgspec.json.encode(list(path)))


def encode_path(hashes: Iterable[bytes]) -> list[str]:
    return [b64encode(each).decode() for each in hashes]


def decode_path(path: list[str]) -> list[bytes]:
    """Decode a path. Raises ValueError unless each hash has base64's one canonical spelling."""
    try:
        hashes = [b64decode(each, validate=True) for each in path]
    except ValueError:
        raise ValueError("its path is not base64") from None
    if encode_path(hashes) != path:
        raise ValueError("its path is not canonical base64")
    return hashes
