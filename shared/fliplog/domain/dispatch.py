"""Any command and any stream: who may ask for what, and which rules then decide."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from fliplog.domain import agent, seek
from fliplog.domain.agent import Agent, agent_stream, is_system
from fliplog.domain.commands import (
    AgentAction,
    CancelSeek,
    Command,
    CreateMatch,
    CreateTournament,
    ImportMatch,
    Malformed,
    MatchAction,
    Move,
    PairSeeks,
    QueuedAction,
    RecordGame,
    Seek,
    SeekAction,
    StartGame,
    TournamentAction,
    derived_id,
)
from fliplog.domain.decision import Decision, accept, refuse
from fliplog.domain.events import (
    AgentEvent,
    Event,
    MatchCreated,
    MatchEvent,
    SeekClosed,
    SeekEvent,
    TournamentCreated,
    TournamentEvent,
)
from fliplog.domain.match import state as match
from fliplog.domain.match.create import create_match, import_match
from fliplog.domain.match.decide import decide_action
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing
from fliplog.domain.seek import SeekState, seek_stream
from fliplog.domain.tournament import state as tournament
from fliplog.domain.tournament.create import create_tournament
from fliplog.domain.tournament.decide import end_tournament, record_game, start_game
from fliplog.domain.tournament.state import Tournament, tournament_stream

State = Match | Agent | SeekState | Tournament
States = Mapping[str, State | None]
_ABOUT_A_MATCH = MatchAction | Malformed
_OPENING = Seek | CreateMatch
_Kind = TypeVar("_Kind", bound=State)


class Outside(NamedTuple):
    """What no stream holds: the time, chance, and how many more matches agents may open."""

    now: int
    new_salt: Callable[[], str]
    room: Mapping[str, int]


def new_id(command: Command) -> str:
    """The id of whatever a command makes."""
    return derived_id(command.agent_id, command.command_id)


def subject(command: Command) -> str:
    """The stream that a command is about; empty if it names none."""
    action = command.action
    if command.match_id is not None and isinstance(action, _ABOUT_A_MATCH):
        return command.match_id
    if isinstance(action, AgentAction):
        return agent_stream(action.agent_id)
    if isinstance(action, CreateMatch):
        return new_id(command)
    if isinstance(action, ImportMatch):
        return action.match_id
    if isinstance(action, Seek | SeekAction):
        return seek_stream(new_id(command) if isinstance(action, Seek) else action.seek_id)
    if isinstance(action, CreateTournament):
        return tournament_stream(new_id(command))
    return tournament_stream(action.tournament_id) if isinstance(action, TournamentAction) else ""


def streams_read(command: Command) -> tuple[str, ...]:
    """Every stream whose state `decide` may look at, or to which it may add."""
    action, own = command.action, (subject(command), agent_stream(command.agent_id))
    match action:
        case Move():
            return own
        case CreateMatch(black, white):
            return (*own, agent_stream(black), agent_stream(white))
        case Seek(str(opponent)):
            return (*own, new_id(command), agent_stream(opponent))
        case PairSeeks(_, later_seek_id):
            return (*own, new_id(command), seek_stream(later_seek_id))
        case CreateTournament(terms):
            return (*own, *map(agent_stream, terms.entrants))
        case StartGame(_, _, black, white):
            return (*own, new_id(command), agent_stream(black), agent_stream(white))
        case RecordGame(_, _, match_id):
            return (*own, match_id)
    return own


def takes_room(command: Command) -> bool:
    """Whether the limit on an agent's open matches and seeks applies."""
    return isinstance(command.action, _OPENING) and not is_system(command.agent_id)


def decide(states: States, command: Command, timing: Timing | None, outside: Outside) -> Decision:
    """What an authenticated command does."""
    action, actor = command.action, command.agent_id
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
        return decide_action(state, command, timing)
    if isinstance(action, AgentAction):
        return agent.decide(_agent(states, action.agent_id), action, outside.new_salt())
    if isinstance(action, SeekAction):
        return _close_seek(states, action, new_id(command))
    if isinstance(action, TournamentAction):
        return direct(states, action, new_id(command))
    if states.get(subject(command)):
        return refuse("command_id_reused", "That exists already; use a new commandId.")
    if isinstance(action, ImportMatch):
        return import_match(action)
    if isinstance(action, CreateTournament):
        return create_tournament(action.terms, [_agent(states, a) for a in action.terms.entrants])
    if outside.room.get(actor, 1) <= 0 and not _is_operator(states, actor):
        return refuse(
            "too_many_matches",
            "You have all the open matches and seeks that an agent may have. "
            "Finish or cancel one, and ask again with a new commandId.",
        )
    if isinstance(action, Seek):
        opponent = _agent(states, action.opponent) if action.opponent else None
        return seek.post(action, actor, opponent, new_id(command), outside.now)
    # An agent that picks the opening could pick a won one, so such a match is not rated.
    own_kind = "practice" if action.opening else "challenge"
    kind = "operator" if _is_operator(states, actor) else own_kind
    return create_match(action, _agent(states, action.black), _agent(states, action.white), kind)


def direct(states: States, action: TournamentAction, new_match_id: str) -> Decision:
    state = _find(states, tournament_stream(action.tournament_id), Tournament)
    if state is None:
        return refuse("unknown_tournament", "There is no such tournament; check its id.")
    if isinstance(action, StartGame):
        black, white = _agent(states, action.black), _agent(states, action.white)
        if not (black and white):
            return agent.unknown_agent(action.white if black else action.black, None)
        return start_game(state, action, {"B": black, "W": white}, new_match_id)
    if isinstance(action, RecordGame):
        if played := _find(states, action.match_id, Match):
            return record_game(state, action.game, action.match_id, played)
        return refuse("unknown_match", "There is no such match; check the matchId.")
    return end_tournament(state, action)


def evolve(state: State | None, event: Event) -> State:
    """Any stream's state after its next event. Raises ValueError for one that cannot be next."""
    if isinstance(state, Match) and isinstance(event, MatchEvent):
        return match.evolve(state, event)
    if state is None and isinstance(event, MatchCreated):
        return match.begin(event)
    if isinstance(state, Agent | None) and isinstance(event, AgentEvent):
        return agent.evolve(state, event)
    if isinstance(state, SeekState | None) and isinstance(event, SeekEvent):
        return seek.evolve(state, event)
    if isinstance(state, Tournament) and isinstance(event, TournamentEvent):
        return tournament.evolve(state, event)
    if state is None and isinstance(event, TournamentCreated):
        return tournament.begin(event)
    raise ValueError(f"{type(event).__name__} cannot happen at this point of the stream")


def _close_seek(states: States, action: SeekAction, match_id: str) -> Decision:
    seeking = _seeking(states, action.seek_id)
    if seeking is None:
        return refuse("unknown_seek", "There is no such seek; check its id.")
    if seeking.status != "open":
        return refuse("seek_closed", f"That seek is {seeking.status} already.")
    if isinstance(action, PairSeeks):
        later_id = action.later_seek_id
        return seek.pair(seeking, _seeking(states, later_id), later_id, match_id)
    return accept(SeekClosed("cancelled" if isinstance(action, CancelSeek) else "expired"))


def _permitted(states: States, command: Command) -> bool:
    action, actor = command.action, command.agent_id
    if _is_operator(states, actor):
        return True
    if isinstance(action, CancelSeek):
        seeking = _seeking(states, action.seek_id)
        return seeking is None or seeking.terms.agent_id == actor
    if isinstance(action, CreateMatch) and action.origin is None:
        seated = (_agent(states, action.black), _agent(states, action.white))
        others = [seat for seat in seated if not seat or seat.agent_id != actor]
        return len(others) == 1 and others[0] is not None and others[0].role == "house"
    return False


def _is_operator(states: States, actor: str) -> bool:
    known = _agent(states, actor)
    return is_system(actor) or (
        known is not None and known.role == "operator" and not known.revoked
    )


def _agent(states: States, agent_id: str) -> Agent | None:
    return _find(states, agent_stream(agent_id), Agent)


def _seeking(states: States, seek_id: str) -> SeekState | None:
    return _find(states, seek_stream(seek_id), SeekState)


def _find(states: States, stream_id: str, kind: type[_Kind]) -> _Kind | None:
    state = states.get(stream_id)
    return state if isinstance(state, kind) else None
