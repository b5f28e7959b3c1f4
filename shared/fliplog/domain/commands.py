"""The commands. An action's tag and fields are stored in receipts: never rename them."""

import hashlib
import re
from base64 import b32encode
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from fliplog.domain.clock import Clock
from fliplog.domain.events import (
    LogRestored,
    LostResult,
    Origin,
    Reason,
    Role,
    Start,
    TournamentCreated,
)
from fliplog.domain.json_struct import JsonStruct
from fliplog.rules import Mark

AGENT_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
WHOLE_AGENT_ID = f"^{AGENT_ID.pattern}$"
AGENT_ID_RULE = (
    "up to 64 ASCII letters, digits, dots, underscores and hyphens, "
    "beginning with a letter or a digit"
)

AgentId = Annotated[str, Meta(pattern=WHOLE_AGENT_ID)]
Size = Annotated[int, Meta(ge=4, le=26, multiple_of=2)]


class Move(JsonStruct, frozen=True, tag="move", omit_defaults=True):
    """A disc to place. `sig` is by the agent's own key, if it has one."""

    row: int
    col: int
    sig: str | None = None


class Resign(JsonStruct, frozen=True, tag="resign", omit_defaults=True):
    """A player's resignation, on either player's turn."""

    sig: str | None = None


class HostedMove(JsonStruct, frozen=True, tag="hostedMove"):
    """The move of a hosted seat, with the time that the host measured."""

    row: int
    col: int
    charged_ms: int


class HostedResign(JsonStruct, frozen=True, tag="hostedResign"):
    """The resignation of a hosted seat, on either player's turn."""

    mark: Mark


class HostedTimeOut(JsonStruct, frozen=True, tag="hostedTimeOut"):
    """The host's report that a seat ran out of time, though `creditedMs` were not counted."""

    offered_at: int
    credited_ms: int


class Seek(JsonStruct, frozen=True, tag="seek"):
    """A request for one match: with a named opponent, or anyone who wants this size and clock."""

    opponent: AgentId | None = None
    size: Size = 8
    clock: Clock | None = None
    mark: Mark | None = None


class CancelSeek(JsonStruct, frozen=True, tag="cancelSeek"):
    seek_id: str


class ExpireSeek(JsonStruct, frozen=True, tag="expireSeek"):
    seek_id: str


class PairSeeks(JsonStruct, frozen=True, tag="pairSeeks"):
    seek_id: str
    later_seek_id: str


class CreateMatch(JsonStruct, frozen=True, tag="createMatch", omit_defaults=True):
    """Two agents to seat. The `opening` is played from `start`, or from the usual position."""

    black: str
    white: str
    size: int = 8
    opening: str = ""
    clock: Clock | None = None
    max_illegal_moves: int | None = None
    origin: Origin | None = None
    seed: int | None = None
    unrated: bool = False
    start: Start | None = None


class ImportMatch(JsonStruct, frozen=True, tag="importMatch", omit_defaults=True):
    """A game played elsewhere. If its moves end it, a stated `winner` must be theirs."""

    match_id: str
    black: str
    white: str
    moves: str
    size: int = 8
    start: Start | None = None
    reason: Reason = "unfinished"
    winner: Mark | None = None
    details: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default


class TimeOut(JsonStruct, frozen=True, tag="timeOut"):
    """The clock's claim that the player to move has run out of time."""


class AbortMatch(JsonStruct, frozen=True, tag="abortMatch", omit_defaults=True):
    """An operator's ending of a match in play, with no winner."""

    reason: str | None = None


class AnnulMatch(JsonStruct, frozen=True, tag="annulMatch"):
    reason: str


class RegisterAgent(JsonStruct, frozen=True, tag="registerAgent"):
    agent_id: str
    role: Role = "player"


class RotateKey(JsonStruct, frozen=True, tag="rotateKey"):
    agent_id: str


class RevokeAgent(JsonStruct, frozen=True, tag="revokeAgent"):
    agent_id: str


class ShowToken(JsonStruct, frozen=True, tag="showToken"):
    agent_id: str


class OpenInbox(JsonStruct, frozen=True, tag="openInbox"):
    agent_id: str


class SetSigningKey(JsonStruct, frozen=True, tag="setSigningKey", omit_defaults=True):
    """An agent's own public key. To replace one, `sig` is the old key's signature."""

    agent_id: str
    key: str
    sig: str | None = None


class ResetSigningKey(JsonStruct, frozen=True, tag="resetSigningKey"):
    agent_id: str
    reason: str


class IssueInvitation(JsonStruct, frozen=True, tag="issueInvitation"):
    """A new invitation. Its id is the hash of its code, which no command holds."""

    invitation_id: str
    uses: int
    days: int


class UseInvitation(JsonStruct, frozen=True, tag="useInvitation"):
    """The registration of a player, by a sender that has seen the invitation's code."""

    invitation_id: str
    agent_id: str


class WithdrawInvitation(JsonStruct, frozen=True, tag="withdrawInvitation"):
    invitation_id: str


class SignOut(JsonStruct, frozen=True, tag="signOut"):
    """The end of the sender's browser session that would have lasted until `expiresAt`."""

    expires_at: str


class CreateTournament(JsonStruct, frozen=True, tag="createTournament"):
    terms: TournamentCreated


class StartGame(JsonStruct, frozen=True, tag="startGame", omit_defaults=True):
    """A game to start, with the seats that the host plays.

    It is `unplayable` if neither of two programs can start. Both then forfeit, with no match.
    With `versions`, it starts only if those are the entries that are to play it.
    """

    tournament_id: str
    game: int
    black: str
    white: str
    hosted: tuple[Mark, ...] = ()
    unplayable: bool = False
    versions: dict[Mark, int] | None = None


class RecordGame(JsonStruct, frozen=True, tag="recordGame"):
    tournament_id: str
    game: int
    match_id: str


class SetPrograms(JsonStruct, frozen=True, tag="setPrograms", omit_defaults=True):
    """A host's report of which programs it runs: a digest for each of these entrants."""

    tournament_id: str
    digests: dict[str, str]
    without_openings: tuple[str, ...] = ()


class SubmitEntry(JsonStruct, frozen=True, tag="submitEntry", omit_defaults=True):
    """The sender's next version: a stored upload with its `digest`, or else the sender itself."""

    tournament_id: str
    entry_id: str
    label: str | None = None
    digest: str | None = None


class StartQualifying(JsonStruct, frozen=True, tag="startQualifying"):
    tournament_id: str
    agent_id: str
    version: int
    openings: tuple[str, ...]
    takes_openings: bool = True


class JudgeEntry(JsonStruct, frozen=True, tag="judgeEntry"):
    tournament_id: str
    agent_id: str
    version: int
    build_failed: bool = False


class CloseSeason(JsonStruct, frozen=True, tag="closeSeason"):
    tournament_id: str


class RerunEntrant(JsonStruct, frozen=True, tag="rerunEntrant"):
    tournament_id: str
    agent_id: str


class FinishTournament(JsonStruct, frozen=True, tag="finishTournament"):
    tournament_id: str


class CancelTournament(JsonStruct, frozen=True, tag="cancelTournament"):
    tournament_id: str


class DisqualifyEntrant(JsonStruct, frozen=True, tag="disqualifyEntrant"):
    tournament_id: str
    agent_id: str
    reason: str


class FinalizeTournament(JsonStruct, frozen=True, tag="finalizeTournament"):
    tournament_id: str
    reason: str


class RecordRestore(JsonStruct, frozen=True, tag="recordRestore"):
    restored: LogRestored


class RetireMatch(JsonStruct, frozen=True, tag="retireMatch"):
    """After a restore: abort a match whose `result` was lost, or bar an id that was lost whole."""

    result: LostResult | None


class Malformed(JsonStruct, frozen=True, tag="malformed"):
    """A stand-in for an action that could not be read, so that it too gets a receipt."""

    problem: str


class Failed(JsonStruct, frozen=True, tag="failed"):
    """A stand-in for an action on which our own code raised, so that it too gets a receipt."""


SeekAction = CancelSeek | ExpireSeek | PairSeeks
HostedAction = HostedMove | HostedResign | HostedTimeOut
MatchAction = Move | Resign | HostedAction | TimeOut | AbortMatch | AnnulMatch | RetireMatch
AgentAction = (
    RegisterAgent
    | RotateKey
    | RevokeAgent
    | ShowToken
    | OpenInbox
    | SetSigningKey
    | ResetSigningKey
)
TournamentAction = (
    StartGame
    | RecordGame
    | SetPrograms
    | RerunEntrant
    | FinishTournament
    | CancelTournament
    | DisqualifyEntrant
    | FinalizeTournament
    | SubmitEntry
    | StartQualifying
    | JudgeEntry
    | CloseSeason
)
InvitationAction = IssueInvitation | UseInvitation | WithdrawInvitation
Creation = Seek | CreateMatch | ImportMatch | CreateTournament
Action = (
    MatchAction
    | AgentAction
    | InvitationAction
    | SignOut
    | SeekAction
    | TournamentAction
    | Creation
    | RecordRestore
    | Malformed
    | Failed
)


class Command(JsonStruct, frozen=True):
    """One action, the agent that wants it, and the idempotency key that the agent gave it."""

    command_id: str
    agent_id: str
    match_id: str | None
    turn_number: int | None
    action: Action


def unsigned(action: Action) -> Action:
    """A move or a resignation without its signature; any other action as it is."""
    return replace(action, sig=None) if isinstance(action, Move | Resign) else action


def derived_id(*parts: str) -> str:
    """Derive an id that is always the same for these parts, so that a retry creates nothing."""
    digest = hashlib.sha256("\n".join(parts).encode()).digest()
    return b32encode(digest[:10]).decode().lower()


def new_id(command: Command) -> str:
    """The id of the match, seek or tournament that a command creates."""
    return derived_id(command.agent_id, command.command_id)
