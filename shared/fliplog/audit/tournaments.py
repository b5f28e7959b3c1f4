"""Verifying a tournament: each command is decided again, against its matches in the log."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from fliplog.audit import commands
from fliplog.audit.inference import tournament_action
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.domain import dispatch, instants
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.aggregates import State, States, evolve
from fliplog.domain.commands import (
    Command,
)
from fliplog.domain.events import (
    EntrySubmitted,
    Event,
    GameEnded,
    GameStarted,
    GameVoided,
    TournamentCreated,
)
from fliplog.domain.handlers.contract import Context
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.schedule import players_in
from fliplog.domain.tournament.state import points
from fliplog.ledger.streams import DAMAGE, fold, read_bodies
from fliplog.protocol.envelope import Envelope, read_event
from fliplog.store.contract import Store
from fliplog.store.queries.receipts import ReceiptKey
from fliplog.store.rows import ReceiptRow

EVENTS_PER_READ = 200


class ReplayedMatch(NamedTuple):
    """A tournament's match: its last state, and the stored events by which its start is judged."""

    state: State | None = None
    bodies: Sequence[str] = ()


Matches = Mapping[str, ReplayedMatch]


async def check_tournament(
    store: Store,
    events: Sequence[Envelope[Event]],
    receipts: Mapping[ReceiptKey, ReceiptRow] | None,
    report: Report,
) -> None:
    """Check a whole stream whose chain and any receipts are sound, stopping at the first fault."""
    stream_id = events[0].stream_id
    seated = dict.fromkeys(map(agent_stream, players_in(event.data for event in events)), 1)
    known = {id_: fold(bodies).state for id_, bodies in (await read_bodies(store, seated)).items()}
    agents = {id_: agent for id_, agent in known.items() if isinstance(agent, Agent)}
    state: State | None = None
    for first in range(0, len(events), EVENTS_PER_READ):
        some = events[first : first + EVENTS_PER_READ]
        named = {match_id for event in some if (match_id := getattr(event.data, "match_id", None))}
        stored = await read_bodies(store, dict.fromkeys(named, 1))
        matches = {id_: ReplayedMatch(fold(each).state, each) for id_, each in stored.items()}
        for event in some:
            try:
                if receipts is None:
                    command = _inferred(event)
                else:
                    command = commands.command_of(receipts[event.actor, event.command_id])
                state = _follow(state, event, command, agents, matches)
            except (FaultError, *DAMAGE) as error:
                check = error.check if isinstance(error, FaultError) else "referee"
                report.add(Fault(check, str(error), stream_id, event.version))
                return


def replay_event(
    state: State | None, event: Envelope[Event], agents: Mapping[str, Agent], matches: Matches
) -> State:
    """Check and apply a tournament's event without a receipt. Raises FaultError or `DAMAGE`."""
    return _follow(state, event, _inferred(event), agents, matches)


def _inferred(event: Envelope[Event]) -> Command:
    return Command(event.command_id, event.actor, None, None, tournament_action(event))


def _follow(
    state: State | None,
    event: Envelope[Event],
    command: Command,
    agents: Mapping[str, Agent],
    matches: Matches,
) -> State:
    """Decide a command again, and apply its event if that is what the rules give."""
    if dispatch.subject(command) != event.stream_id:
        raise FaultError("receipt", "its command was sent for another tournament")
    states = {event.stream_id: state, **_states_at_the_time(event.data, agents, matches)}
    _judge(event.data, command, states, matches)
    return evolve(state, event.data)


def _states_at_the_time(data: Event, agents: Mapping[str, Agent], matches: Matches) -> States:
    """The states that an event was decided on, without later revocations and annulments."""
    if isinstance(data, GameEnded | GameVoided) and data.match_id:
        match = matches.get(data.match_id, ReplayedMatch()).state
        if isinstance(match, Match) and isinstance(data, GameEnded):
            match = replace(match, annulled=False)
        return {data.match_id: match}
    if isinstance(data, GameEnded | GameStarted):
        both = data.black, data.white
        lost = []
        if isinstance(data, GameEnded) and not data.idle:
            lost = [player for player in both if not points(data, player)]
        seated = (agents[agent_stream(player)] for player in both)
        return {
            agent_stream(a.agent_id): replace(a, revoked=a.revoked and a.agent_id in lost)
            for a in seated
        }
    if isinstance(data, EntrySubmitted):
        entrant = agent_stream(data.agent_id)
        return {entrant: replace(agents[entrant], revoked=False, key=None)}
    if isinstance(data, TournamentCreated):
        return {id_: replace(agent, revoked=False) for id_, agent in agents.items()}
    return {}


def _judge(data: Event, command: Command, states: States, matches: Matches) -> None:
    arrived_at = instants.from_text(data.submitted_at) if isinstance(data, EntrySubmitted) else 0
    decision = dispatch.decide(Context(command, states, entered_at=arrived_at, trusts_sender=True))
    if decision.rejection or not commands.alike(decision.events[0], data):
        raise commands.fault_of(data, decision)
    if isinstance(data, GameStarted):
        due = [event for _, event in decision.elsewhere]
        bodies = matches.get(data.match_id, ReplayedMatch()).bodies
        stored = [read_event(body).data for body in bodies[: len(due)]]
        if stored != due:
            raise FaultError("referee", f"match {data.match_id} does not begin as its game must")
