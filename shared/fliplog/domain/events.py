"""What can happen. An event's class name is its `type`, and its fields are its `data`."""

from typing import Literal

from fliplog.domain.clock import Clock
from fliplog.domain.shape import Shape
from fliplog.rules import Mark, Square

Reason = Literal[
    "completed", "resignation", "timeout", "forfeit", "aborted", "agreement", "unfinished"
]
Role = Literal["player", "operator", "house"]
Format = Literal["roundRobin", "gauntlet", "compare"]
Verdict = Literal["better", "notBetter", "undecided", "noContest"]


class Seat(Shape, frozen=True, omit_defaults=True):
    """An agent, or in an imported game a mere name."""

    agent_id: str | None = None
    name: str | None = None


class Start(Shape, frozen=True):
    """A set-up position: a string of `B`, `W` and `.` for each row, and the first mover."""

    board: tuple[str, ...]
    to_move: Mark


class Origin(Shape, frozen=True, omit_defaults=True):
    """How a match came about: its `kind`, and whatever that kind has to add."""

    kind: str
    details: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default


class MatchCreated(Shape, frozen=True):
    size: int
    seats: dict[Mark, Seat]
    start: Start | None
    clock: Clock | None
    origin: Origin
    max_illegal_moves: int | None = None


class DiscPlaced(Shape, frozen=True, omit_defaults=True):
    mark: Mark
    row: int
    col: int
    flipped: tuple[Square, ...]
    charged_ms: int
    opening: bool = False


class TurnSkipped(Shape, frozen=True):
    mark: Mark


class PlayerResigned(Shape, frozen=True):
    mark: Mark


class MoveRejected(Shape, frozen=True):
    mark: Mark
    code: str


class MatchEnded(Shape, frozen=True, omit_defaults=True):
    winner: str | None
    winner_mark: Mark | None
    reason: Reason
    piece_counts: dict[Mark, int]
    offered_at: str | None = None
    deadline: str | None = None
    credited_ms: int | None = None


class MatchAnnulled(Shape, frozen=True):
    reason: str


class AgentRegistered(Shape, frozen=True):
    agent_id: str
    role: Role
    salt: str


class KeyRotated(Shape, frozen=True):
    salt: str


class AgentRevoked(Shape, frozen=True):
    pass


class SeekPosted(Shape, frozen=True):
    agent_id: str
    opponent: str | None
    size: int
    clock: Clock
    mark: Mark | None
    expires_at: str


class SeekClosed(Shape, frozen=True):
    status: Literal["matched", "cancelled", "expired"]
    match_id: str | None = None


class SequentialTest(Shape, frozen=True):
    """Tells "no better" from "better by `marginElo`", and errs either way at most so often."""

    margin_elo: int = 50
    error_percent: int = 5


class TournamentCreated(Shape, frozen=True):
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


class GameStarted(Shape, frozen=True):
    game: int
    black: str
    white: str
    match_id: str


class GameEnded(Shape, frozen=True):
    """With no `matchId` it was forfeited unplayed. The `idle` made no move of their own."""

    game: int
    black: str
    white: str
    match_id: str | None
    winner_mark: Mark | None
    reason: str
    piece_counts: dict[Mark, int]
    idle: tuple[Mark, ...] = ()


class GameVoided(Shape, frozen=True):
    game: int
    match_id: str


class TournamentEnded(Shape, frozen=True):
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
