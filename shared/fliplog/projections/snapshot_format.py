"""A tournament's stream as bytes: its state at one version, in MessagePack and compressed."""

import dataclasses
import zlib
from functools import partial
from typing import Any, get_args

from msgspec import Raw, Struct, msgpack
from msgspec.structs import asdict, fields, replace

from fliplog.domain.events import GameEnded, TournamentCreated
from fliplog.domain.tournament.schedule import Schedule
from fliplog.domain.tournament.state import (
    AmendingEvent,
    Amendment,
    ResultSheet,
    StruckMatch,
    Tournament,
)
from fliplog.ledger.streams import Stream

FORMAT = 1
"""Raise this when a tournament's state or its `evolve` changes. Older snapshots are then unused."""

_GAME_SETS = ("unplayed", "barred", "hosted", "replays")
_AMENDING_EVENTS = {kind.__name__: kind for kind in get_args(AmendingEvent)}
_read_page = msgpack.Decoder(tuple[GameEnded | None, ...]).decode


class _Place(Struct):
    """The rest of a tournament's `Stream`: where it stands, and when it began."""

    version: int
    last_hash: str | None
    began: str


class _Snapshot(Struct):
    """A stream, with the parts of its state that need a form of their own beside the `rest`.

    The `pages` of results are read one by one, so that no call keeps other threads waiting.
    """

    stream: _Place
    pages: list[Raw]
    amendments: list[tuple[str, Raw, tuple[StruckMatch, ...]]]
    game_sets: dict[str, str]
    rest: dict[str, Raw]


def encode(stream: Stream) -> bytes:
    assert isinstance(stream.state, Tournament)
    parts = asdict(stream.state)
    snapshot = _Snapshot(
        _Place(stream.version, stream.last_hash, stream.began),
        [_raw(page) for page in parts.pop("sheet").pages],
        [(type(it.event).__name__, _raw(it.event), it.struck) for it in parts.pop("amendments")],
        {name: hex(parts.pop(name)) for name in _GAME_SETS},
        {name: _raw(part) for name, part in parts.items()},
    )
    return zlib.compress(msgpack.encode(snapshot), level=1)


def decode(stored: bytes) -> Stream:
    """Raises zlib.error or ValueError for damaged bytes, or a state with other fields."""
    snapshot = msgpack.decode(zlib.decompress(stored), type=_Snapshot)
    kinds = {field.name: field.type for field in fields(Tournament)}
    if {*snapshot.rest, *snapshot.game_sets, "sheet", "amendments"} != kinds.keys():
        raise ValueError("the snapshot's fields are not a tournament's")
    schedule = Schedule(msgpack.decode(snapshot.rest["terms"], type=TournamentCreated))
    read = partial(msgpack.decode, dec_hook=lambda *_: schedule)
    parts: dict[str, Any] = {
        name: read(raw, type=kinds[name]) for name, raw in snapshot.rest.items()
    }
    parts |= {name: int(games, 16) for name, games in snapshot.game_sets.items()}
    amendments = tuple(
        Amendment(read(event, type=_AMENDING_EVENTS[kind]), struck)
        for kind, event, struck in snapshot.amendments
    )
    sheet = ResultSheet(tuple(_read_page(page) for page in snapshot.pages))
    state = Tournament(sheet=sheet, amendments=amendments, **parts)
    return Stream(state, **asdict(snapshot.stream))


def is_same(decoded: Stream, folded: Stream) -> bool:
    """Whether a snapshot's stream equals one from the log. A schedule follows from the terms."""
    state = decoded.state
    if not (isinstance(state, Tournament) and isinstance(folded.state, Tournament)):
        return False
    schedule = folded.state.schedule
    entries = state.entries and dataclasses.replace(state.entries, schedule=schedule)
    return replace(decoded, state=replace(state, schedule=schedule, entries=entries)) == folded


def _raw(value: object) -> Raw:
    return Raw(msgpack.encode(value, enc_hook=_without_schedule))


def _without_schedule(value: object) -> None:
    """A schedule follows from the terms, and is not stored."""
    if not isinstance(value, Schedule):
        raise NotImplementedError(f"a snapshot has no form for {type(value)}")
