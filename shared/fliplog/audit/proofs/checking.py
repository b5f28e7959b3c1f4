"""Checking a proof with nothing but the log's public key."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from fliplog.audit.proofs.format import Proof, ProvenStream, decode_path, needed_streams
from fliplog.audit.proofs.players import KnownKeys, key_faults, player_of
from fliplog.audit.proofs.report import Annulment, ProofReport, ProvenHead, ProvenMatch
from fliplog.audit.referee import Referee
from fliplog.audit.report import MAX_FAULTS, Fault, Report
from fliplog.audit.signatures import Authorship, SignatureError, check_actions, key_history
from fliplog.audit.streams import try_read
from fliplog.audit.tournaments import replay_tournament
from fliplog.audit.tree import merkle
from fliplog.audit.tree.tiles import leaf_bytes
from fliplog.audit.tree.tree_head import TreeHead, TreeHeadError, log_id_of, read_signed_head
from fliplog.audit.verify import OnProgress, no_progress
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.events import (
    DiscPlaced,
    EntrySubmitted,
    Event,
    MatchAnnulled,
    MatchEnded,
    TournamentCreated,
)
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import versions_of
from fliplog.domain.tournament.state import tournament_stream
from fliplog.features.tournaments.standings.history import RULINGS, history
from fliplog.features.tournaments.standings.repeats import MoveDigests, move_digest
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.features.tournaments.standings.report import report as report_tournament
from fliplog.features.tournaments.standings.season import PublicEntry, public_entry
from fliplog.protocol.envelope import Envelope, UnreadableEventError, body_hash

_Events = Sequence[Envelope[Event]]
_State = TypeVar("_State", Match, Agent)
_TOURNAMENTS = tournament_stream("")

MAX_STREAM_MEMORY_BYTES = 512 << 20
"""What one stream's events may take once they are decoded, by a cautious estimate."""


class Subject(NamedTuple):
    """What a reader expects a proof to be of: a kind, and an id or its beginning."""

    kind: Literal["match", "tournament"]
    prefix: str


class _RefusedError(Exception):
    """Ends a check, since nothing after these faults can be judged."""

    def __init__(self, *faults: Fault) -> None:
        self.faults = list(faults[:MAX_FAULTS])


def check_proof(
    proof: Proof,
    public_key: bytes,
    expected: Subject | None = None,
    known: KnownKeys | None = None,
    progress: OnProgress = no_progress,
) -> ProofReport:
    """Check a proof, and report what it shows; or else only the first thing that is wrong."""
    try:
        return _check(proof, public_key, expected, known or {}, progress)
    except TreeHeadError as error:
        faults = [Fault("checkpoint", str(error))]
    except SignatureError as error:
        faults = [Fault(error.check, str(error), error.stream_id, error.version)]
    except _RefusedError as refused:
        faults = refused.faults
    return ProofReport(False, faults)


def _check(
    proof: Proof,
    public_key: bytes,
    expected: Subject | None,
    known: KnownKeys,
    progress: OnProgress,
) -> ProofReport:
    head, subject = read_signed_head(proof.checkpoint, public_key), proof.streams[0]
    log_id, subject_events = log_id_of(head.origin), _read_included(subject, head)
    is_tournament = isinstance(subject_events[0].data, TournamentCreated)
    if not is_tournament:
        _referee(subject, subject_events, Match)
    _check_subject(subject.stream_id, is_tournament, expected)
    agent_streams, match_ids = needed_streams([event.data for event in subject_events])
    needed = [subject.stream_id, *agent_streams, *match_ids]
    if faults := list(_layout_faults([stream.stream_id for stream in proof.streams], needed)):
        raise _RefusedError(*faults)
    streams = {stream.stream_id: stream for stream in proof.streams}

    agents, histories, endings = {}, {}, {}
    for stream_id in agent_streams:
        events = _read_included(streams[stream_id], head)
        agents[stream_id] = _referee(streams[stream_id], events, Agent)
        if agent_stream(agents[stream_id].agent_id) != stream_id:
            raise _RefusedError(Fault("referee", "it registers another agent", stream_id, 1))
        histories[stream_id] = key_history(log_id, events)
        endings[stream_id] = events[-1]

    matches, parts = [], defaultdict[str, list[Authorship]](list)
    digests = {}
    submitted = (event.data for event in subject_events if isinstance(event.data, EntrySubmitted))
    entries = {(each.agent_id, each.version): public_entry(each) for each in submitted}
    games = match_ids if is_tournament else [subject.stream_id]
    for match_id in games:
        events = _read_included(streams[match_id], head)
        matches.append(_result_of(events, _referee(streams[match_id], events, Match), entries))
        endings[match_id] = events[-1]
        digests[match_id] = move_digest(matches[-1].size, (event.data for event in events))
        if not histories.keys() >= set(needed_streams([events[0].data])[0]):
            raise _RefusedError(Fault("referee", "it seats a stranger", match_id, 1))
        for part in check_actions(log_id, events, histories):
            parts[agent_stream(part.agent_id)].append(part)
        progress("Games", 1, len(games))

    tournament = (
        _standings(subject_events, agents, proof, endings, digests) if is_tournament else None
    )
    players = [
        player_of(a.agent_id, parts[id_], histories[id_], known) for id_, a in agents.items()
    ]
    if faults := list(key_faults(players, known)):
        raise _RefusedError(*faults)
    signed = ProvenHead(head.origin, head.size, head.root.hex(), public_key.hex())
    return ProofReport(True, [], signed, matches, tournament, players)


def _read_included(stream: ProvenStream, head: TreeHead) -> _Events:
    """Read a stream, whose events must form one chain up to a leaf of the signed tree."""
    stream_id, events, digest = stream.stream_id, [], b""
    # A character takes four bytes at most, and each value of the JSON about eighty besides.
    if (
        sum(4 * len(text) + 80 * text.count(",") for text in stream.events)
        > MAX_STREAM_MEMORY_BYTES
    ):
        cause = f"its events could take over {MAX_STREAM_MEMORY_BYTES >> 20} MiB of memory"
        raise _RefusedError(Fault("proof", cause, stream_id[:200]))
    for version, text in enumerate(stream.events, 1):
        event = try_read(body := text.encode())
        if isinstance(event, UnreadableEventError):
            raise _RefusedError(Fault("referee", str(event), stream_id, version))
        if (event.stream_id, event.version) != (stream_id, version):
            cause = f"version {event.version} of {event.stream_id[:200]} stands in its place"
            raise _RefusedError(Fault("position", cause, stream_id, version))
        if event.prev_hash != (digest.hex() or None):
            cause = "its prevHash is not the hash of the event before it: one of them was changed"
            raise _RefusedError(Fault("hash", cause, stream_id, version))
        events.append(event)
        digest = body_hash(body)
    leaf = merkle.leaf_hash(leaf_bytes(stream_id, len(events), digest))
    try:
        root = merkle.root_from_path(leaf, stream.index, head.size, decode_path(stream.path))
    except ValueError as error:
        raise _RefusedError(Fault("inclusion", str(error), stream_id, len(events))) from None
    if root != head.root:
        cause = "it is not in the signed tree: the event, its index or its path was changed"
        raise _RefusedError(Fault("inclusion", cause, stream_id, len(events)))
    return events


def _check_subject(stream_id: str, is_tournament: bool, expected: Subject | None) -> None:
    kind = "tournament" if is_tournament else "match"
    found = stream_id.removeprefix(_TOURNAMENTS)
    if expected and not (expected.kind == kind and found.startswith(expected.prefix)):
        cause = f"the proof is of {kind} {found}, not of {expected.kind} {expected.prefix}"
        raise _RefusedError(Fault("proof", cause))


def _layout_faults(found: Sequence[str], needed: Sequence[str]) -> Iterator[Fault]:
    """Yield the ways in which a proof's streams are not exactly those needed, in their order."""
    if found == needed:
        return
    have, want = Counter(found), Counter(needed)
    for stream_id in want - have:
        yield Fault("proof", "it is missing from the proof", stream_id)
    for stream_id in have - want:
        why = "is in the proof more than once" if stream_id in want else "is no part of this result"
        yield Fault("proof", f"it {why}", stream_id[:200])
    if have == want:
        here, due = next(pair for pair in zip(found, needed, strict=True) if pair[0] != pair[1])
        yield Fault("proof", f"it is out of order: {due} belongs in its place", here)


def _referee(stream: ProvenStream, events: _Events, kind: type[_State]) -> _State:
    referee, report = Referee(stream.stream_id), Report()
    for event, text in zip(events, stream.events, strict=True):
        referee.follow(event, text.encode())
    referee.finish(report)
    if not report.ok:
        raise _RefusedError(*report.faults)
    if not isinstance(state := referee.stream.state, kind):
        cause = f"it stands where a result's {kind.__name__.lower()} belongs, and is none"
        raise _RefusedError(Fault("proof", cause, stream.stream_id))
    return state


def _result_of(
    events: _Events, match: Match, entries: Mapping[tuple[str, int], PublicEntry]
) -> ProvenMatch:
    last, setup = events[-1], match.setup
    ended = next((event for event in events if isinstance(event.data, MatchEnded)), None)
    if not (match.result and ended and isinstance(ended.data, MatchEnded)):
        raise _RefusedError(Fault("proof", "the match has not ended", last.stream_id, last.version))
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
    return ProvenMatch(
        match_id=last.stream_id,
        black=black,
        white=white,
        size=setup.size,
        origin=setup.origin.kind,
        set_up=setup.start is not None,
        opening_moves=sum(isinstance(e.data, DiscPlaced) and e.data.opening for e in events),
        ended_at=ended.at,
        result=match.result,
        lost_result=ended.data.lost_result,
        annulment=annulment,
        entries={mark: entries[key] for mark, key in played.items() if key in entries} or None,
    )


def _standings(
    events: _Events,
    agents: dict[str, Agent],
    proof: Proof,
    endings: dict[str, Envelope[Event]],
    digests: MoveDigests,
) -> TournamentReport:
    """Decide every step of a tournament again, and work out its standings."""
    report, last = Report(), events[-1]
    bodies = {stream.stream_id: stream.events for stream in proof.streams}
    state = replay_tournament(events, agents, bodies, report)
    if state is None:
        raise _RefusedError(*report.faults)
    if not state.ended:
        cause = "the tournament is not over at this event"
        raise _RefusedError(Fault("proof", cause, last.stream_id, last.version))
    changes = history(state, [each for each in events if isinstance(each.data, RULINGS)], endings)
    tournament_id = last.stream_id.removeprefix(_TOURNAMENTS)
    return report_tournament(tournament_id, events[0].at, state, changes, digests)
