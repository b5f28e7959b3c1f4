"""The events. A class's name is the stored `type` and its fields the `data`: never rename them."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

from msgspec import UNSET, UnsetType

from fliplog.domain.clock import Clock
from fliplog.domain.json_struct import JsonStruct
from fliplog.rules import Mark, Square

Reason = Literal[
    "completed", "resignation", "timeout", "forfeit", "aborted", "agreement", "unfinished"
]
Role = Literal["player", "operator", "house"]
Format = Literal["roundRobin", "gauntlet", "compare"]
Verdict = Literal["better", "notBetter", "undecided", "noContest"]
EntryFailure = Literal["build", "qualifying", "superseded"]
OriginKind = Literal["operator", "challenge", "practice", "seek", "tournament", "import"]

Upcaster = Callable[[dict[str, Any]], dict[str, Any]]
UPCASTERS: dict[tuple[str, int], Upcaster] = {}
"""For an event type and an older schema version: what turns its `data` into the next version's."""


class Versioned(JsonStruct, frozen=True):
    """The base of every event. A type whose `schema` is raised gains an entry in `UPCASTERS`."""

    schema: ClassVar[int] = 1


class Seat(JsonStruct, frozen=True, omit_defaults=True):
    """One side of a match: an agent, or in an imported game only a name.

    In a `hosted` seat only the host acts and keeps the clock. The agent's token has no say there.
    """

    agent_id: str | None = None
    name: str | None = None
    hosted: bool = False


class Start(JsonStruct, frozen=True):
    """A set-up position: a string of `B`, `W` and `.` for each row, and the first mover."""

    board: tuple[str, ...]
    to_move: Mark


class Origin(JsonStruct, frozen=True, omit_defaults=True):
    """How a match came about: its `OriginKind`, and whatever that kind has to add."""

    kind: str
    details: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default

    @property
    def tournament_id(self) -> str | None:
        return self.details.get("tournamentId") if self.kind == "tournament" else None


class MatchCreated(Versioned, frozen=True):
    """A match's terms. With no `seed` the key is left out, so that earlier bytes stay the same."""

    size: int
    seats: dict[Mark, Seat]
    start: Start | None
    clock: Clock | None
    origin: Origin
    max_illegal_moves: int | None = None
    seed: int | UnsetType = UNSET


class DiscPlaced(Versioned, frozen=True, omit_defaults=True):
    """A move. `chargedMs` is what it cost on the clock; an `opening` move was not chosen."""

    mark: Mark
    row: int
    col: int
    flipped: tuple[Square, ...]
    charged_ms: int
    opening: bool = False
    sig: str | None = None


class TurnSkipped(Versioned, frozen=True):
    mark: Mark


class PlayerResigned(Versioned, frozen=True, omit_defaults=True):
    mark: Mark
    sig: str | None = None


class MoveRejected(Versioned, frozen=True, omit_defaults=True):
    """An illegal move, in a match that limits their number. A signed one keeps its square."""

    mark: Mark
    code: str
    row: int | None = None
    col: int | None = None
    sig: str | None = None


class LostResult(JsonStruct, frozen=True):
    """A result that the feed showed at `endedAt`, and that a restore then took from the log."""

    winner: str | None
    winner_mark: Mark | None
    reason: str
    piece_counts: dict[Mark, int]
    ended_at: str
    annulled: bool = False


class MatchEnded(Versioned, frozen=True, omit_defaults=True):
    """The result. A time-out also has the times of the turn that was lost.

    A match that was aborted because a restore lost its ending has that ending as `lostResult`.
    One that an operator aborted has the reason, if it gave one, as `abortReason`.
    """

    winner: str | None
    winner_mark: Mark | None
    reason: Reason
    piece_counts: dict[Mark, int]
    offered_at: str | None = None
    deadline: str | None = None
    credited_ms: int | None = None
    lost_result: LostResult | None = None
    abort_reason: str | None = None


class MatchAnnulled(Versioned, frozen=True):
    reason: str


class AgentRegistered(Versioned, frozen=True):
    agent_id: str
    role: Role
    salt: str


class KeyRotated(Versioned, frozen=True):
    salt: str


class AgentRevoked(Versioned, frozen=True):
    """The end of an agent's right to play."""


class TokenShown(Versioned, frozen=True):
    """The printing of an agent's token, or of a link that signs in as it, for the actor."""


class InboxOpened(Versioned, frozen=True):
    """The making of a Kafka topic that gets this agent's turns and receipts, and no other's."""

    agent_id: str


class SigningKeySet(Versioned, frozen=True, omit_defaults=True):
    """An agent's own Ed25519 public key. A replacement has the old key's `sig`."""

    key: str
    sig: str | None = None


class SigningKeyReset(Versioned, frozen=True):
    """An operator's clearing of an agent's own key."""

    reason: str


class InvitationIssued(Versioned, frozen=True):
    """An operator's permission for `uses` agents to register themselves, before `expiresAt`."""

    uses: int
    expires_at: str


class InvitationUsed(Versioned, frozen=True):
    """One use of an invitation. It commits together with that agent's `AgentRegistered`."""

    agent_id: str


class InvitationWithdrawn(Versioned, frozen=True):
    """An operator's ending of an invitation that was still open."""


class SignedOut(Versioned, frozen=True):
    """The end of an agent's browser session that would have lasted until `expiresAt`."""

    expires_at: str


class SeekPosted(Versioned, frozen=True):
    agent_id: str
    opponent: str | None
    size: int
    clock: Clock
    mark: Mark | None
    expires_at: str


class SeekClosed(Versioned, frozen=True):
    status: Literal["matched", "cancelled", "expired"]
    match_id: str | None = None


class SequentialTest(JsonStruct, frozen=True):
    """The terms of a test that tells "no better" from "better by `marginElo`"."""

    margin_elo: int = 50
    error_percent: int = 5


class Season(JsonStruct, frozen=True):
    """When an open tournament takes entries. One after `closesAt` is late, up to `lateUntil`."""

    closes_at: str | None = None
    late_until: str | None = None
    entries_per_day: int = 50


class TournamentCreated(Versioned, frozen=True, omit_defaults=True):
    """A tournament's terms. `games` are for each pairing, and the `hosted` are programs.

    Without a `seed`, no one can foresee its house bots. `seedDrawn` says that no operator chose it.
    One that is `qualifyingOnly` has no main stage.
    `qualifyAgainst` names the opponents to beat, if they are not the usual two. One with a `season`
    is open: it has no `entrants` yet, and they join by `EntrySubmitted`.
    """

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
    qualifying_only: bool = False
    seed: int | None = None
    max_illegal_moves: int | None = None
    qualify_against: tuple[str, ...] = ()
    seed_drawn: bool = False
    season: Season | None = None


class EntrySubmitted(Versioned, frozen=True, omit_defaults=True):
    """An agent's next version in an open tournament: an upload with its `digest`, or else itself.

    `entryId` also names an upload's stored file, which lies outside the log.
    """

    agent_id: str
    version: int
    entry_id: str
    submitted_at: str
    late: bool
    label: str | None = None
    digest: str | None = None


class QualifyingStarted(Versioned, frozen=True):
    """The start of an entry's qualifying games, on `openings` that were drawn after it came."""

    agent_id: str
    version: int
    openings: tuple[str, ...]
    takes_openings: bool


class EntryAccepted(Versioned, frozen=True):
    """An entry's taking the place of its agent's earlier one, whose games then count no more."""

    agent_id: str
    version: int


class EntryFailed(Versioned, frozen=True):
    """The end of an entry that never became current."""

    agent_id: str
    version: int
    reason: EntryFailure


class SeasonClosed(Versioned, frozen=True):
    """The end of an open tournament's taking of entries."""


class GameStarted(Versioned, frozen=True, omit_defaults=True):
    """The start of a tournament's game, and the seats in it that the host plays."""

    game: int
    black: str
    white: str
    match_id: str
    hosted: tuple[Mark, ...] = ()


class GameEnded(Versioned, frozen=True):
    """A tournament game's result: forfeited unplayed if no `matchId`. The `idle` never moved.

    `digests` are those of the hosted programs that played it. With none, the key is left out.
    """

    game: int
    black: str
    white: str
    match_id: str | None
    winner_mark: Mark | None
    reason: str
    piece_counts: dict[Mark, int]
    idle: tuple[Mark, ...] = ()
    digests: dict[Mark, str] | UnsetType = UNSET


class GameVoided(Versioned, frozen=True):
    """The striking out of an aborted or annulled game, which is then played again."""

    game: int
    match_id: str


class ProgramsSet(Versioned, frozen=True, omit_defaults=True):
    """The digests, by entrant, of the programs that play from now on. Others' stay as they were.

    Those `withoutOpenings` cannot take one, so their games begin at the start.
    """

    digests: dict[str, str]
    without_openings: tuple[str, ...] = ()


class EntrantReset(Versioned, frozen=True):
    """The striking out of all of an entrant's games, which are then played again."""

    agent_id: str


class TournamentEnded(Versioned, frozen=True):
    reason: Literal["completed", "cancelled"]
    verdict: Verdict | None = None


class EntrantDisqualified(Versioned, frozen=True):
    """The end of an entrant's part in a tournament. Its games count for no one."""

    agent_id: str
    reason: str


class TournamentFinalized(Versioned, frozen=True):
    """The last event of a tournament that is over: nothing changes its standings any more."""

    reason: str


class MatchLost(Versioned, frozen=True):
    """The only event of a match id that a restore lost, with any result that the feed showed."""

    result: LostResult | None


class MatchLoss(JsonStruct, frozen=True):
    """A match that a restore lost, or whose ending it lost, and what became of its id.

    It is `replayed` if the log already has another result for it.
    """

    match_id: str
    fate: Literal["aborted", "lost", "replayed"]
    result: LostResult | None


class LostChange(JsonStruct, frozen=True):
    """A lost event that an operator may have to repeat, such as a revocation or an annulment."""

    stream_id: str
    type: str
    at: str


class Losses(JsonStruct, frozen=True):
    """What the feed had and a restored log lacks. `events` counts all of it, by type.

    `epochs` are those under which it was published. `unlisted` counts the matches and changes
    that the lists have no room for.
    """

    events: dict[str, int]
    epochs: tuple[str, ...]
    matches: tuple[MatchLoss, ...]
    changes: tuple[LostChange, ...]
    unlisted: int


class LogRestored(Versioned, frozen=True):
    """The start of an epoch. `cuts` has, by partition, the last position that survived.

    `feeds` are where the losses were looked for. With none, they are unknown.
    """

    epoch: str
    previous_epoch: str
    cuts: tuple[int, ...]
    feeds: tuple[Literal["topic", "file"], ...]
    lost: Losses


MatchEvent = (
    MatchCreated
    | DiscPlaced
    | TurnSkipped
    | PlayerResigned
    | MoveRejected
    | MatchEnded
    | MatchAnnulled
)
AgentEvent = (
    AgentRegistered
    | KeyRotated
    | AgentRevoked
    | TokenShown
    | InboxOpened
    | SigningKeySet
    | SigningKeyReset
)
InvitationEvent = InvitationIssued | InvitationUsed | InvitationWithdrawn
SeekEvent = SeekPosted | SeekClosed
SeasonEvent = EntrySubmitted | QualifyingStarted | EntryAccepted | EntryFailed | SeasonClosed
TournamentEvent = (
    TournamentCreated
    | GameStarted
    | GameEnded
    | GameVoided
    | ProgramsSet
    | EntrantReset
    | EntrantDisqualified
    | TournamentEnded
    | TournamentFinalized
    | SeasonEvent
)
Event = (
    MatchEvent
    | AgentEvent
    | InvitationEvent
    | SignedOut
    | SeekEvent
    | TournamentEvent
    | MatchLost
    | LogRestored
)
