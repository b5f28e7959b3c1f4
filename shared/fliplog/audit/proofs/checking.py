"""Checking a proof with nothing but the log's public key, a match at a time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple, TypeVar

from fliplog.audit.proofs.format import ProvenStream, needed_streams
from fliplog.audit.proofs.included import IncludedStream, IncludedStreams, RefusedError
from fliplog.audit.proofs.players import KnownKeys, key_faults, player_of
from fliplog.audit.proofs.report import (
    Annulment,
    ProofReport,
    ProvenHead,
    ProvenMatch,
    ProvenPlayer,
)
from fliplog.audit.referee import Referee
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.audit.signatures import (
    Authorship,
    KeyPeriod,
    SignatureError,
    check_actions,
    key_history,
)
from fliplog.audit.tournaments import ReplayedMatch, replay_event
from fliplog.audit.tree.tree_head import TreeHeadError, log_id_of, read_signed_head
from fliplog.audit.verify import OnProgress, no_progress
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.aggregates import State
from fliplog.domain.events import (
    DiscPlaced,
    EntrySubmitted,
    Event,
    GameStarted,
    MatchAnnulled,
    MatchEnded,
    TournamentCreated,
)
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import versions_of
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.features.tournaments.standings.history import RULINGS, history
from fliplog.features.tournaments.standings.repeats import move_digest
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.features.tournaments.standings.report import report as report_tournament
from fliplog.features.tournaments.standings.season import PublicEntry, public_entry
from fliplog.ledger.streams import DAMAGE
from fliplog.protocol.envelope import Envelope

_Events = Sequence[Envelope[Event]]
_State = TypeVar("_State", Match, Agent)
_TOURNAMENTS = tournament_stream("")


class Subject(NamedTuple):
    """What a reader expects a proof to be of: a kind, and an id or its beginning."""

    kind: Literal["match", "tournament"]
    prefix: str


def check_proof(
    signed_head: str,
    streams: Iterable[ProvenStream],
    public_key: bytes,
    expected: Subject | None = None,
    known: KnownKeys | None = None,
    progress: OnProgress = no_progress,
) -> ProofReport:
    """Check a proof, and report what it shows; or else only the first thing that is wrong.

    There must be at least one stream. Each is taken when its turn comes, and is not kept.
    """
    try:
        head = read_signed_head(signed_head, public_key)
        checker = _Checker(log_id_of(head.origin), IncludedStreams(streams, head), progress)
        tournament = checker.check(expected)
        players = checker.players(known or {})
    except TreeHeadError as error:
        return ProofReport(False, [Fault("checkpoint", str(error))])
    except SignatureError as error:
        return ProofReport(False, [Fault(error.check, str(error), error.stream_id, error.version)])
    except RefusedError as refused:
        return ProofReport(False, refused.faults)
    signed = ProvenHead(head.origin, head.size, head.root.hex(), public_key.hex())
    return ProofReport(True, [], signed, checker.matches, tournament, players)


class _Checker:
    """What a proof's streams have shown so far. Agents are kept by their streams' ids.

    `_endings` are the last events of the agents, and of the matches that were struck out.
    """

    def __init__(self, log_id: str, streams: IncludedStreams, progress: OnProgress) -> None:
        self._log_id, self._streams, self._progress = log_id, streams, progress
        self.matches: list[ProvenMatch] = []
        self._agents: dict[str, Agent] = {}
        self._histories: dict[str, Sequence[KeyPeriod]] = {}
        self._parts = defaultdict[str, list[Authorship]](list)
        self._entries: dict[tuple[str, int], PublicEntry] = {}
        self._endings: dict[str, Envelope[Event]] = {}
        self._move_digests: dict[str, bytes] = {}

    def check(self, expected: Subject | None) -> TournamentReport | None:
        """Check every stream. Gives the standings, if the proof is of a tournament."""
        subject, agent_streams, match_ids = self._streams.take_subject()
        self._streams.keep(subject.texts)
        is_tournament = isinstance(subject.events[0].data, TournamentCreated)
        match = None if is_tournament else _referee(subject, Match)
        _check_subject(subject.stream_id, is_tournament, expected)
        for _ in agent_streams:
            self._add_agent(self._streams.take())
        standings = None
        if match:
            self._add_match(subject, match)
        else:
            events = subject.events
            del subject  # A large tournament's texts take tens of megabytes.
            standings = self._standings(events, self._replay(events, len(match_ids)))
        self._streams.finish()
        return standings

    def players(self, known: KnownKeys) -> list[ProvenPlayer]:
        players = [
            player_of(agent.agent_id, self._parts[id_], self._histories[id_], known)
            for id_, agent in self._agents.items()
        ]
        if faults := list(key_faults(players, known)):
            raise RefusedError(*faults)
        return players

    def _add_agent(self, stream: IncludedStream) -> None:
        stream_id, agent = stream.stream_id, _referee(stream, Agent)
        if agent_stream(agent.agent_id) != stream_id:
            raise RefusedError(Fault("referee", "it registers another agent", stream_id, 1))
        self._agents[stream_id] = agent
        self._histories[stream_id] = key_history(self._log_id, stream.events)
        self._endings[stream_id] = stream.events[-1]
        self._streams.keep(stream.texts)

    def _add_match(self, stream: IncludedStream, match: Match) -> None:
        match_id, events = stream.stream_id, stream.events
        proven = _result_of(events, match, self._entries)
        if not all(each in self._agents for each in needed_streams([match.setup])[0]):
            raise RefusedError(Fault("referee", "it seats a stranger", match_id, 1))
        for part in check_actions(self._log_id, events, self._histories):
            self._parts[agent_stream(part.agent_id)].append(part)
        self.matches.append(proven)
        if proven.annulment or proven.result.reason == "aborted":
            self._endings[match_id] = events[-1]
        # Its state and its result hold parts of its creation, its ending and any annulment.
        self._streams.keep([stream.texts[0], *stream.texts[-2:]])

    def _replay(self, events: _Events, games: int) -> State | None:
        """Decide every step of a tournament again.

        A match is checked at its game's start, and forgotten after the last event that names it.
        """
        submitted = (event.data for event in events if isinstance(event.data, EntrySubmitted))
        self._entries = {(each.agent_id, each.version): public_entry(each) for each in submitted}
        last_named = {_match_named(event): event.version for event in events}
        state: State | None = None
        matches: dict[str, ReplayedMatch] = {}
        for event in events:
            match_id = _match_named(event)
            if isinstance(event.data, GameStarted):
                is_compared = isinstance(state, Tournament) and state.terms.test is not None
                matches[match_id] = self._take_game(is_compared)
                self._progress("Games", 1, games)
            try:
                state = replay_event(state, event, self._agents, matches)
            except (FaultError, *DAMAGE) as error:
                fault = Fault("referee", str(error), event.stream_id, event.version)
                raise RefusedError(fault) from None
            named = matches.pop(match_id, None)
            if named and event.version < last_named[match_id]:
                matches[match_id] = ReplayedMatch(named.state)
        return state

    def _take_game(self, is_compared: bool) -> ReplayedMatch:
        """Check a tournament's next match. Only a comparison looks for repeats of its moves."""
        stream = self._streams.take()
        match = _referee(stream, Match)
        self._add_match(stream, match)
        if is_compared:
            moves = (event.data for event in stream.events)
            self._move_digests[stream.stream_id] = move_digest(match.setup.size, moves)
        return ReplayedMatch(match, stream.texts)

    def _standings(self, events: _Events, state: State | None) -> TournamentReport:
        last = events[-1]
        if not (isinstance(state, Tournament) and state.ended):
            cause = "the tournament is not over at this event"
            raise RefusedError(Fault("proof", cause, last.stream_id, last.version))
        rulings = [each for each in events if isinstance(each.data, RULINGS)]
        changes = history(state, rulings, self._endings)
        tournament_id = last.stream_id.removeprefix(_TOURNAMENTS)
        return report_tournament(tournament_id, events[0].at, state, changes, self._move_digests)


def _match_named(event: Envelope[Event]) -> str:
    """The id of the match that a tournament's event is about; empty if there is none."""
    return getattr(event.data, "match_id", None) or ""


def _check_subject(stream_id: str, is_tournament: bool, expected: Subject | None) -> None:
    kind = "tournament" if is_tournament else "match"
    found = stream_id.removeprefix(_TOURNAMENTS)
    if expected and not (expected.kind == kind and found.startswith(expected.prefix)):
        cause = f"the proof is of {kind} {found}, not of {expected.kind} {expected.prefix}"
        raise RefusedError(Fault("proof", cause))


def _referee(stream: IncludedStream, kind: type[_State]) -> _State:
    referee, report = Referee(stream.stream_id), Report()
    referee.follow_all(stream.events, stream.digests)
    referee.finish(report)
    if not report.ok:
        raise RefusedError(*report.faults)
    if not isinstance(state := referee.stream.state, kind):
        cause = f"it stands where a result's {kind.__name__.lower()} belongs, and is none"
        raise RefusedError(Fault("proof", cause, stream.stream_id))
    return state


def _result_of(
    events: _Events, match: Match, entries: Mapping[tuple[str, int], PublicEntry]
) -> ProvenMatch:
    last, setup = events[-1], match.setup
    ended = next((event for event in reversed(events) if isinstance(event.data, MatchEnded)), None)
    if not (match.result and ended and isinstance(ended.data, MatchEnded)):
        raise RefusedError(Fault("proof", "the match has not ended", last.stream_id, last.version))
    annulment = None
    if isinstance(last.data, MatchAnnulled):
        annulment = Annulment(last.at, last.actor, last.data.reason)
    black, white = (
        seat.agent_id or seat.name or "" for seat in (setup.seats["B"], setup.seats["W"])
    )
    played = (
        {mark: (match.players[mark], n) for mark, n in versions_of(match).items()}
        if entries
        else {}
    )
    moves = (event.data for event in events if isinstance(event.data, DiscPlaced))
    return ProvenMatch(
        match_id=last.stream_id,
        black=black,
        white=white,
        size=setup.size,
        origin=setup.origin.kind,
        set_up=setup.start is not None,
        opening_moves=len(list(takewhile(lambda move: move.opening, moves))),
        ended_at=ended.at,
        result=match.result,
        lost_result=ended.data.lost_result,
        annulment=annulment,
        entries={mark: entries[key] for mark, key in played.items() if key in entries} or None,
    )
