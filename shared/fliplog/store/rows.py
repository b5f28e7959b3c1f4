"""The rows and batches that the store reads and writes. Fields are in their table's order."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct


class NewEvent(NamedTuple):
    """An event to append. The append gives it a position and a `log_hash`."""

    partition: int
    stream_id: str
    version: int
    type: str
    body: str
    digest: bytes


class LoggedEvent(NamedTuple):
    """An event as read from the log."""

    partition: int
    position: int
    stream_id: str
    version: int
    type: str
    body: str


class ReceiptRow(NamedTuple):
    """A command's receipt. `code` is None if it was accepted; `sent` is its text."""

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
    """A batch to append atomically, if each stream is still as it was `seen`.

    Each of those is a stream's id, its version, and its last event's hash in hex, or "" if none.
    """

    seen: Sequence[tuple[str, int, str]]
    events: Sequence[NewEvent]
    receipts: Sequence[ReceiptRow]


class AgentRow(NamedTuple):
    """A registered agent."""

    agent_id: str
    role: str
    revoked: bool
    registered_at: int


class SeekRow(NamedTuple):
    """A seek, open or closed."""

    seek_id: str
    agent_id: str
    status: str


class TournamentRow(NamedTuple):
    """A tournament's summary."""

    tournament_id: str
    name: str
    format: str
    entrants: int
    status: str
    created_at: int


OtherRow = AgentRow | SeekRow | TournamentRow


class MatchRow(NamedTuple):
    """A match's summary and its board.

    Only an imported game has a `date` and an `event` of its own, and `folded_names` to search.
    """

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
    date: str | None = None
    event: str | None = None
    folded_names: str | None = None
    tournament_id: str | None = None
    both_moved: bool = False
    black_version: int | None = None
    white_version: int | None = None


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
    """A cursor's step, and how far its partition was published before it."""

    partition: int
    start: int
    end: int
    published: int


class Projection(Struct, frozen=True):
    """The changes that some events make to the projections. No two rows share a key."""

    advances: Sequence[Advance]
    matches: Sequence[MatchRow]
    opened: Sequence[TurnRow]
    closed: Sequence[str]
    others: Sequence[OtherRow]
