"""Any command and any stream: who may ask for what, and which rules then decide."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from fliplog.domain import agent, match, play, seating
from fliplog.domain.agent import Agent, agent_stream, is_system
from fliplog.domain.clock import Timing
from fliplog.domain.commands import (
    AgentAction,
    Command,
    CreateMatch,
    Malformed,
    MatchAction,
    QueuedAction,
    derived_id,
)
from fliplog.domain.decision import Decision, refuse
from fliplog.domain.events import AgentEvent, Event, MatchCreated, MatchEvent
from fliplog.domain.match import Match

State = Match | Agent
States = Mapping[str, State | None]
_Kind = TypeVar("_Kind", bound=State)


def subject(command: Command) -> str:
    """The stream that a command is about; empty if it names none."""
    action = command.action
    if command.match_id is not None:
        return command.match_id
    if isinstance(action, AgentAction):
        return agent_stream(action.agent_id)
    if isinstance(action, CreateMatch):
        return derived_id(command.agent_id, command.command_id)
    return ""


def streams_read(command: Command) -> tuple[str, ...]:
    """Every stream whose state `decide` may look at."""
    action, own = command.action, (subject(command), agent_stream(command.agent_id))
    if isinstance(action, CreateMatch):
        return (*own, agent_stream(action.black), agent_stream(action.white))
    return own


def decide(
    states: States, command: Command, timing: Timing | None, new_salt: Callable[[], str]
) -> Decision:
    """What an authenticated command does. Time and chance come in as arguments."""
    action = command.action
    if isinstance(action, Malformed):
        return refuse("malformed", action.problem)
    if not isinstance(action, QueuedAction) and not _permitted(states, command):
        return refuse(
            "forbidden",
            "Only an operator may do that. You may seat yourself against a house bot, "
            "or send a seek to meet another agent.",
        )
    if isinstance(action, MatchAction):
        state = states.get(command.match_id or "")
        if not isinstance(state, Match):
            return refuse("unknown_match", "There is no such match; check the matchId.")
        return play.decide(state, command, timing)
    if isinstance(action, AgentAction):
        return agent.decide(_agent(states, action.agent_id), action, new_salt())
    if states.get(subject(command)):
        return refuse("command_id_reused", "That match exists already; use a new commandId.")
    kind = "operator" if _is_operator(states, command.agent_id) else "challenge"
    return seating.decide(action, _agent(states, action.black), _agent(states, action.white), kind)


def evolve(state: State | None, event: Event) -> State:
    """Any stream's state after its next event. Raises ValueError for one that cannot be next."""
    if isinstance(state, Match) and isinstance(event, MatchEvent):
        return match.evolve(state, event)
    if state is None and isinstance(event, MatchCreated):
        return match.begin(event)
    if isinstance(state, Agent | None) and isinstance(event, AgentEvent):
        return agent.evolve(state, event)
    raise ValueError(f"{type(event).__name__} cannot happen at this point of the stream")


def _permitted(states: States, command: Command) -> bool:
    action = command.action
    if _is_operator(states, command.agent_id):
        return True
    if isinstance(action, CreateMatch) and action.origin is None:
        seated = (_agent(states, action.black), _agent(states, action.white))
        others = [seat for seat in seated if not seat or seat.agent_id != command.agent_id]
        return len(others) == 1 and others[0] is not None and others[0].role == "house"
    return False


def _is_operator(states: States, actor: str) -> bool:
    known = _agent(states, actor)
    return is_system(actor) or (
        known is not None and known.role == "operator" and not known.revoked
    )


def _agent(states: States, agent_id: str) -> Agent | None:
    return _find(states, agent_stream(agent_id), Agent)


def _find(states: States, stream_id: str, kind: type[_Kind]) -> _Kind | None:
    state = states.get(stream_id)
    return state if isinstance(state, kind) else None
