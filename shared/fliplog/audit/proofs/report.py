"""What a proof shows, and what it does not."""

from typing import Literal

from msgspec import Struct

from fliplog.audit.report import Fault
from fliplog.audit.signatures import Reset
from fliplog.domain.events import LostResult
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Result
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.features.tournaments.standings.season import PublicEntry
from fliplog.rules import Mark

NOT_PROVEN = (
    "That nothing came later: an annulment, or a change or reset of a key.",
    "That everyone is shown this same history. `fliplog audit watch` checks that.",
    "Time: dates, clocks and time-outs are the operator's word, as are aborts and revocations.",
    "That a key is its agent's, unless you give it with --agent-key.",
)

Authority = Literal["ownKey", "resetKey", "operator", "noActions"]


class ProvenHead(JsonStruct, frozen=True):
    """The signed head of the tree that holds the result. The `root` and the `key` are in hex."""

    origin: str
    size: int
    root: str
    key: str


class Annulment(JsonStruct, frozen=True):
    """Who struck out a result, when and why."""

    at: str
    actor: str
    reason: str


class ProvenMatch(JsonStruct, frozen=True):
    """A refereed match. Its `openingMoves`, and a `setUp` position, were no player's choice.

    In an open tournament's proof it has the `entries` that played it.
    """

    match_id: str
    black: str
    white: str
    size: int
    origin: str
    set_up: bool
    opening_moves: int
    ended_at: str
    result: Result
    lost_result: LostResult | None
    annulment: Annulment | None
    entries: dict[Mark, PublicEntry] | None = None


class ProvenPlayer(JsonStruct, frozen=True):
    """A player in a proof, and who vouches for its actions. `authority` is the weakest of those.

    `unsigned` includes repeats of a signed illegal move, which anyone could have copied.
    `key_given` says that the reader named the agent's keys, and so vouches for them.
    """

    agent_id: str
    authority: Authority
    signed: int
    unsigned: int
    keys: tuple[str, ...]
    key_given: bool
    resets: tuple[Reset, ...]


class ProofReport(Struct, rename="camel"):
    """The verdict on a proof. With any fault it has nothing else: no result is half proven."""

    ok: bool
    faults: list[Fault]
    checkpoint: ProvenHead | None = None
    matches: list[ProvenMatch] = []
    tournament: TournamentReport | None = None
    players: list[ProvenPlayer] = []
    not_proven: tuple[str, ...] = NOT_PROVEN
