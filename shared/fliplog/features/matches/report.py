"""One match's report, and the explanation of its ending, for `match show` and the gateway."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec.structs import asdict, replace

from fliplog.domain import instants
from fliplog.domain.clock import Clock
from fliplog.domain.events import Event, LostResult, MatchAnnulled, MatchEnded
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match
from fliplog.errors import UsageError
from fliplog.features.command_history import queries as command_history
from fliplog.features.command_history.queries import HistoryFilter, Refusal, SentCommand
from fliplog.features.matches.search import MatchSummary, summary_fields
from fliplog.features.notes.reading import MatchFault, read_fault
from fliplog.ledger.streams import Stream, fold, read_bodies
from fliplog.projections.rows import match_row
from fliplog.protocol.envelope import Envelope, read_event
from fliplog.rules import Mark, other
from fliplog.store.contract import Store

MAX_TRIES = 50


class MatchReport(MatchSummary, frozen=True):
    """A match as it stands. `board` has a string of `B`, `W` and `.` for each row."""

    board: list[str]
    current_player: str | None
    clock: Clock | None
    banks_ms: dict[Mark, int] | None
    max_illegal_moves: int | None
    seed: int | None
    lost_result: LostResult | None
    fault: MatchFault | None


async def report(store: Store, match_id: str, stream: Stream, match: Match) -> MatchReport:
    row, clock = match_row(match_id, 0, stream, match), match.setup.clock
    return MatchReport(
        **summary_fields(row),
        board=row.board.split("/"),
        current_player=match.players[match.to_move] if match.to_move else None,
        clock=clock,
        banks_ms=match.banks_ms if clock and clock.initial_ms else None,
        max_illegal_moves=match.setup.max_illegal_moves,
        seed=match.seed,
        lost_result=match.lost_result,
        fault=await read_fault(store, match_id, match),
    )


class RejectedCommand(SentCommand, frozen=True):
    """A rejected command. It entered `lateMs` after the deadline: 0 or less if in time."""

    late_ms: int


class Try(NamedTuple):
    """Something that was sent for a turn and did not become a move, and its `fate`, in words."""

    at: str
    late_ms: int
    fate: str
    sent: str

    @property
    def when(self) -> str:
        late = self.late_ms
        return f"{late} ms late" if late > 0 else f"{-late} ms before the deadline"


class Timeout(JsonStruct, frozen=True):
    """A turn that was lost on time, with the loser's first rejected and refused tries at it."""

    agent_id: str
    turn_number: int
    offered_at: str
    deadline: str
    credited_ms: int
    commands: list[RejectedCommand]
    refusals: list[Refusal]

    @property
    def allowed_ms(self) -> int:
        """How long the turn could take, without the credit for outages."""
        return -self._late_ms(self.offered_at) - self.credited_ms

    @property
    def tries(self) -> list[Try]:
        """The commands and the refusals together, oldest first."""
        rejected = [
            Try(each.entered_at, each.late_ms, f"rejected as {each.code}", each.sent)
            for each in self.commands
        ]
        return sorted([*rejected, *map(self._refused, self.refusals)])

    @property
    def is_cut(self) -> bool:
        """Whether there may be more tries than are listed."""
        return MAX_TRIES in (len(self.commands), len(self.refusals))

    def _refused(self, refusal: Refusal) -> Try:
        fate = f"refused by the {refusal.source} as {refusal.code}"
        if not refusal.proven:
            fate += " (sender unproven)"
        return Try(refusal.refused_at, self._late_ms(refusal.refused_at), fate, refusal.sent)

    def _late_ms(self, at: str) -> int:
        return instants.from_text(at) - instants.from_text(self.deadline)


class Ruling(JsonStruct, frozen=True):
    """Who annulled or aborted a match, when and why."""

    reason: str
    actor: str
    at: str


class MatchAccount(MatchReport, frozen=True):
    """A report that explains the ending too. `details` are the origin's, such as a date."""

    details: dict[str, str]
    timeout: Timeout | None
    annulment: Ruling | None
    abort: Ruling | None


async def account(store: Store, match_id: str) -> tuple[Match, MatchAccount]:
    """Read a match and its explained report from the log. Raises UsageError if it is damaged."""
    bodies = (await read_bodies(store, {match_id: 1})).get(match_id, [])
    stream = fold(bodies)
    if not isinstance(match := stream.state, Match):
        raise UsageError(f"The log of {match_id} is damaged at {stream.damage}.")
    ending = await explain_ending(
        store, match_id, match, map(read_event, bodies), match.players.values()
    )
    return match, MatchAccount(
        **asdict(await report(store, match_id, stream, match)),
        details=match.setup.origin.details,
        **ending._asdict(),
    )


class Ending(NamedTuple):
    """What explains a match's ending. An abort is explained only if it was given a reason."""

    timeout: Timeout | None
    annulment: Ruling | None
    abort: Ruling | None


async def explain_ending(
    store: Store,
    match_id: str,
    match: Match,
    events: Iterable[Envelope[Event]],
    shown_for: Collection[str],
) -> Ending:
    """Explain an ending from the match's last events.

    A time-out quotes what the loser sent, so it is explained only if the loser is in `shown_for`.
    """
    timeout = annulment = abort = None
    for event in events:
        match event.data:
            case MatchEnded(abort_reason=str(reason)):
                abort = Ruling(reason, event.actor, event.at)
            case MatchEnded() as ended:
                timeout = await _timeout(store, match_id, match, ended, shown_for)
            case MatchAnnulled(reason):
                annulment = Ruling(reason, event.actor, event.at)
    return Ending(timeout, annulment, abort)


async def _timeout(
    store: Store, match_id: str, match: Match, ended: MatchEnded, shown_for: Collection[str]
) -> Timeout | None:
    """Explain a time-out. None for any other ending, and for an import, which has no times."""
    if not (ended.offered_at and ended.deadline and ended.winner_mark):
        return None
    loser, due = match.players[other(ended.winner_mark)], instants.from_text(ended.deadline)
    if loser not in shown_for:
        return None
    theirs = HistoryFilter(match_id, loser)
    in_turn = replace(theirs, status="rejected", turn_number=match.turn_number)
    since_offer = replace(theirs, since=instants.from_text(ended.offered_at))
    return Timeout(
        agent_id=loser,
        turn_number=match.turn_number,
        offered_at=ended.offered_at,
        deadline=ended.deadline,
        credited_ms=ended.credited_ms or 0,
        commands=[
            RejectedCommand(**asdict(sent), late_ms=instants.from_text(sent.entered_at) - due)
            for sent in await store.read(command_history.commands, in_turn, MAX_TRIES)
        ],
        refusals=await store.read(command_history.refused, since_offer, MAX_TRIES),
    )
