"""What can happen. An event's class name is its `type`, and its fields are its `data`."""

from typing import Literal

from fliplog.domain.clock import Clock
from fliplog.domain.json_struct import JsonStruct
from fliplog.rules import Mark, Square

Reason = Literal[
    "completed", "resignation", "timeout", "forfeit", "aborted", "agreement", "unfinished"
]
Role = Literal["player", "operator", "house"]
Format = Literal["roundRobin", "gauntlet", "compare"]
Verdict = Literal["better", "notBetter", "undecided", "noContest"]


class Seat(JsonStruct, frozen=True, omit_defaults=True):
    """An agent, or in an imported game a mere name."""

    agent_id: str | None = None
    name: str | None = None


class Start(JsonStruct, frozen=True):
    """A set-up position: a string of `B`, `W` and `.` for each row, and the first mover."""

    board: tuple[str, ...]
    to_move: Mark


class Origin(JsonStruct, frozen=True, omit_defaults=True):
    """How a match came about: its `kind`, and whatever that kind has to add."""

    kind: str
    details: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default


class MatchCreated(JsonStruct, frozen=True):
    size: int
    seats: dict[Mark, Seat]
    start: Start | None
    clock: Clock | None
    origin: Origin
    max_illegal_moves: int | None = None


class DiscPlaced(JsonStruct, frozen=True, omit_defaults=True):
    mark: Mark
    row: int
    col: int
    flipped: tuple[Square, ...]
    charged_ms: int
    opening: bool = False


class TurnSkipped(JsonStruct, frozen=True):
    mark: Mark


class PlayerResigned(JsonStruct, frozen=True):
    mark: Mark


class MoveRejected(JsonStruct, frozen=True):
    mark: Mark
    code: str


class MatchEnded(JsonStruct, frozen=True, omit_defaults=True):
    winner: str | None
    winner_mark: Mark | None
    reason: Reason
    piece_counts: dict[Mark, int]
    offered_at: str | None = None
    deadline: str | None = None
    credited_ms: int | None = None


class MatchAnnulled(JsonStruct, frozen=True):
    reason: str


class AgentRegistered(JsonStruct, frozen=True):
    agent_id: str
    role: Role
    salt: str


class KeyRotated(JsonStruct, frozen=True):
    salt: str


class AgentRevoked(JsonStruct, frozen=True):
    pass


class SeekPosted(JsonStruct, frozen=True):
    agent_id: str
    opponent: str | None
    size: int
    clock: Clock
    mark: Mark | None
    expires_at: str


class SeekClosed(JsonStruct, frozen=True):
    status: Literal["matched", "cancelled", "expired"]
    match_id: str | None = None


class SequentialTest(JsonStruct, frozen=True):
    """Tells "no better" from "better by `marginElo`", and errs either way at most so often."""

    margin_elo: int = 50
    error_percent: int = 5


class TournamentCreated(JsonStruct, frozen=True):
    """`games` are for each pairing. The `hosted` are programs that `tournament run` starts."""

    name: str
    format: Format
    entrants: tuple[str, ...]
    games: int
    size: int
    clock: Clock
    openings: tuple[str, ...]
    qualify: bool
    concurrency: int
    hosted: tuple[str, ...]
    test: SequentialTest | None


class GameStarted(JsonStruct, frozen=True):
    game: int
    black: str
    white: str
    match_id: str


class GameEnded(JsonStruct, frozen=True):
    """With no `matchId` it was forfeited unplayed. The `idle` made no move of their own."""

    game: int
    black: str
    white: str
    match_id: str | None
    winner_mark: Mark | None
    reason: str
    piece_counts: dict[Mark, int]
    idle: tuple[Mark, ...] = ()


class GameVoided(JsonStruct, frozen=True):
    game: int
    match_id: str


class TournamentEnded(JsonStruct, frozen=True):
    reason: Literal["completed", "cancelled"]
    verdict: Verdict | None = None


MatchEvent = (
    MatchCreated
    | DiscPlaced
    | TurnSkipped
    | PlayerResigned
    | MoveRejected
    | MatchEnded
    | MatchAnnulled
)
AgentEvent = AgentRegistered | KeyRotated | AgentRevoked
SeekEvent = SeekPosted | SeekClosed
TournamentEvent = TournamentCreated | GameStarted | GameEnded | GameVoided | TournamentEnded
Event = MatchEvent | AgentEvent | SeekEvent | TournamentEvent
