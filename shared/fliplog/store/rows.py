"""What goes into the store and comes out of it, in bulk. Fields are in their table's order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct


class NewEvent(NamedTuple):
    """An event on its way in. The append gives it a position and a `log_hash`."""

    partition: int
    stream_id: str
    version: int
    type: str
    body: str
    digest: bytes


class LoggedEvent(NamedTuple):
    partition: int
    position: int
    stream_id: str
    version: int
    type: str
    body: str


class ReceiptRow(NamedTuple):
    """`code` is None for an accepted command; `sent` is the command as it was sent."""

    agent_id: str
    command_id: str
    match_id: str | None
    code: str | None
    message: str | None
    turn_number: int | None
    result: str | None
    entered_at: int
    sent: str


class Append(Struct, frozen=True):
    """To be written whole, and only if each stream in `versions` still has that version."""

    versions: Mapping[str, int]
    events: Sequence[NewEvent]
    receipts: Sequence[ReceiptRow]


class AgentRow(NamedTuple):
    agent_id: str
    role: str
    revoked: bool
    registered_at: int


class SeekRow(NamedTuple):
    seek_id: str
    agent_id: str
    status: str


class TournamentRow(NamedTuple):
    tournament_id: str
    name: str
    format: str
    entrants: int
    status: str
    created_at: int


OtherRow = AgentRow | SeekRow | TournamentRow


class MatchRow(NamedTuple):
    match_id: str
    partition: int
    black: str
    white: str
    size: int
    origin: str
    created_at: int
    version: int
    turn_number: int
    black_discs: int
    white_discs: int
    winner_mark: str | None
    reason: str | None
    ended_at: int | None
    annulled: bool
    board: str
    black_view: str
    white_view: str


class TurnRow(NamedTuple):
    """An open turn, and when it was first offered."""

    match_id: str
    partition: int
    agent_id: str
    turn_number: int
    offered_at: int
    allowance_ms: int
    bank_ms: int | None


class Advance(NamedTuple):
    """A cursor's step, and how far the feed had come before it."""

    partition: int
    start: int
    end: int
    published: int


class Projection(Struct, frozen=True):
    """What a stretch of the log does to the projections."""

    advances: Sequence[Advance]
    matches: Sequence[MatchRow]
    opened: Sequence[TurnRow]
    closed: Sequence[str]
    others: Sequence[OtherRow]
