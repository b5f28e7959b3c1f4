"""The kinds of aggregate, and `evolve`, which applies an event to any of them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

from fliplog.domain import agent, events, invitation, restore, seek, sessions
from fliplog.domain.agent import Agent
from fliplog.domain.invitation import Invitation
from fliplog.domain.match import state as match
from fliplog.domain.match.state import Match
from fliplog.domain.restore import LostMatch, Restores
from fliplog.domain.seek import SeekState
from fliplog.domain.sessions import Sessions
from fliplog.domain.tournament import state as tournament
from fliplog.domain.tournament.state import Tournament

State = Match | Agent | Invitation | Sessions | SeekState | Tournament | LostMatch | Restores
States = Mapping[str, State | None]
"""States by stream id. A stream that is missing, or None, has no events."""

_BEGIN: dict[type[events.Event], Callable[[Any], State]] = {
    events.MatchCreated: match.begin,
    events.AgentRegistered: partial(agent.evolve, None),
    events.InvitationIssued: partial(invitation.evolve, None),
    events.SignedOut: partial(sessions.evolve, Sessions()),
    events.SeekPosted: SeekState,
    events.TournamentCreated: tournament.begin,
    events.MatchLost: restore.begin_lost_match,
    events.LogRestored: partial(restore.evolve, None),
}
"""For each event that can be a stream's first: what makes the first state from it."""

_EVOLVE: dict[type[events.Event], tuple[type[State], Callable[[Any, Any], State]]] = {
    **dict.fromkeys(get_args(events.MatchEvent), (Match, match.evolve)),
    **dict.fromkeys(get_args(events.AgentEvent), (Agent, agent.evolve)),
    **dict.fromkeys(get_args(events.InvitationEvent), (Invitation, invitation.evolve)),
    **dict.fromkeys(get_args(events.SeekEvent), (SeekState, seek.evolve)),
    **dict.fromkeys(get_args(events.TournamentEvent), (Tournament, tournament.evolve)),
    events.SignedOut: (Sessions, sessions.evolve),
    events.LogRestored: (Restores, restore.evolve),
}
"""For each event: the aggregate that it belongs to, and that aggregate's own `evolve`."""


def evolve(state: State | None, event: events.Event) -> State:
    """Apply its next event to any stream. Raises ValueError for an event that cannot be next."""
    if state is None and type(event) in _BEGIN:
        return _BEGIN[type(event)](event)
    if isinstance(event, events.MatchLost):
        raise ValueError("MatchLost can only be the first event of its stream")
    aggregate, apply = _EVOLVE[type(event)]
    if type(state) is not aggregate:
        raise ValueError(f"{type(event).__name__} cannot happen at this point of the stream")
    return apply(state, event)
