"""The dispatch table: for each kind of command, who may send it, its streams and its decider.

`decide` and `evolve` here are the two pure functions that play, replay and audit share.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Literal, TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from fliplog.domain import agent, commands, events, invitation, restore, seek, sessions, signing
from fliplog.domain.agent import HOST, Agent, agent_stream, is_system, unknown_agent
from fliplog.domain.commands import Command, derived_id
from fliplog.domain.decision import Decision, accept, refuse
from fliplog.domain.invitation import Invitation, invitation_stream
from fliplog.domain.match import state as match
from fliplog.domain.match.create import create_match, import_match
from fliplog.domain.match.decide import decide_action
from fliplog.domain.match.state import Match
from fliplog.domain.match.timing import Timing
from fliplog.domain.restore import RESTORES_STREAM, LostMatch, Restores
from fliplog.domain.seek import SeekState, seek_stream
from fliplog.domain.sessions import Sessions, sessions_stream
from fliplog.domain.tournament import state as tournament
from fliplog.domain.tournament.create import create_tournament
from fliplog.domain.tournament.decide import (
    disqualify,
    end_tournament,
    finalize,
    record_game,
    rerun_entrant,
    set_programs,
    start_game,
)
from fliplog.domain.tournament.schedule import players
from fliplog.domain.tournament.state import Tournament, tournament_stream

State = Match | Agent | Invitation | Sessions | SeekState | Tournament | LostMatch | Restores
States = Mapping[str, State | None]
Bound = Literal["openings", "rotations", "keys", "signOuts", "withinOpened", "neverAccepted"]
"""What bounds the events of a player's action. Each of the first four is an allowance that the
ledger charges. An action that is `withinOpened` only advances or ends a match or a seek."""
_Action = TypeVar("_Action")
_State = TypeVar("_State", bound=State)

ID_REUSED = refuse(
    "command_id_reused", "That commandId was used for another command; use a new one."
)
_UNKNOWN_MATCH = refuse("unknown_match", "There is no such match; check the matchId.")
_UNKNOWN_TOURNAMENT = refuse("unknown_tournament", "There is no such tournament; check its id.")
_FORBIDDEN = refuse(
    "forbidden",
    "Only an operator may do that. You may seat yourself against a house bot, "
    "or send a seek to meet another agent.",
)
_TOO_MANY = refuse(
    "too_many_matches",
    "You have all the open matches and seeks that an agent may have. "
    "Finish or cancel one, and ask again with a new commandId.",
)
_OUT_OF_TURN = ("not_a_player", "match_over", "stale_turn", "not_your_turn")
_INTERNAL = refuse(
    "internal",
    "The arena failed on this command, and changed nothing; its log says why. "
    "To try again, use a new commandId.",
)


class Context(Struct, gc=False):
    """All that a decision may depend on: the command, its streams, and what no stream holds.

    `timing` is that of the match's open turn. `at_limit` says that the sender has all the open
    matches and seeks that an agent may have. `log_id` is part of what an agent's key signs.
    """

    command: Command
    states: States
    timing: Timing | None = None
    now: int = 0
    new_salt: Callable[[], str] = str
    at_limit: bool = False
    log_id: str = ""

    def find(self, stream_id: str, kind: type[_State]) -> _State | None:
        state = self.states.get(stream_id)
        return state if isinstance(state, kind) else None

    def agent(self, agent_id: str) -> Agent | None:
        return self.find(agent_stream(agent_id), Agent)

    def seek(self, seek_id: str) -> SeekState | None:
        return self.find(seek_stream(seek_id), SeekState)


def no_player(action: object, context: Context) -> bool:
    return False


@dataclass(frozen=True, kw_only=True)
class Handler(Generic[_Action]):
    """One row of the dispatch table."""

    subject: Callable[[_Action, Command], str]
    """The stream that the command is about, and to which its events go; empty if it names none."""
    decide: Callable[[_Action, Context], Decision]
    players_may: Callable[[_Action, Context], bool] = no_player
    """Whether a sender who is no operator may send it."""
    bound: Bound | None = None
    """What keeps such a sender from filling the log with it."""
    reads: Callable[[_Action], Iterable[str]] = lambda action: ()
    """The other streams that `decide` looks at or adds to. The sender's own is always read."""
    creates: Callable[[_Action, Command], Iterable[str]] = lambda action, command: ()
    """The streams that it may begin. If one exists already, the command is rejected."""
    opens: bool = False
    """Whether it counts toward the sender's limit on open matches and seeks."""
    timed: bool = False
    """Whether `decide` needs the `timing` of the match's open turn."""


def decide(context: Context) -> Decision:
    """Decide what an authenticated command does."""
    command, action = context.command, context.command.action
    handler = HANDLERS[type(action)]
    if not (handler.players_may(action, context) or is_operator(context)):
        return _FORBIDDEN
    for taken in filter(None, map(context.states.get, handler.creates(action, command))):
        if isinstance(taken, LostMatch):
            return refuse("command_id_reused", f"{taken.explanation} Use a new commandId.")
        return ID_REUSED
    if handler.opens and context.at_limit and not is_operator(context):
        return _TOO_MANY
    return handler.decide(action, context)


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


def subject(command: Command) -> str:
    """The stream that a command is about; empty if it names none."""
    return HANDLERS[type(command.action)].subject(command.action, command)


def streams_read(command: Command) -> list[str]:
    """Every stream whose state `decide` may look at, or to which it may add."""
    action = command.action
    handler = HANDLERS[type(action)]
    always = handler.subject(action, command), agent_stream(command.agent_id)
    return [*always, *handler.reads(action), *handler.creates(action, command)]


def new_id(command: Command) -> str:
    """The id of the match, seek or tournament that a command creates."""
    return derived_id(command.agent_id, command.command_id)


# Who may send a command.


def is_operator(context: Context) -> bool:
    sender = context.agent(context.command.agent_id)
    if sender is None:
        return is_system(context.command.agent_id)
    return sender.role == "operator" and not sender.revoked


def _anyone(action: object, context: Context) -> bool:
    return True


def _is_host(action: object, context: Context) -> bool:
    return context.command.agent_id == HOST


def _is_about_sender(action: commands.AgentAction, context: Context) -> bool:
    return agent_stream(action.agent_id) == agent_stream(context.command.agent_id)


def _owns_seek(action: commands.CancelSeek, context: Context) -> bool:
    found = context.seek(action.seek_id)
    return found is None or found.terms.agent_id == context.command.agent_id


def _challenges_house_bot(action: commands.CreateMatch, context: Context) -> bool:
    seated = context.agent(action.black), context.agent(action.white)
    others = [each for each in seated if not each or each.agent_id != context.command.agent_id]
    roles = [each.role if each else None for each in others]
    return action.origin is None and roles == ["house"]


# Deciders: each finds its aggregates among the states, and hands over to their rules.


def _retire_match(action: commands.RetireMatch, context: Context) -> Decision:
    match_id = context.command.match_id or ""
    if match_id.isalnum() and context.states.get(match_id) is None:
        return accept(events.MatchLost(action.result))
    return _act_in_match(action, context)


def _act_in_match(action: commands.MatchAction, context: Context) -> Decision:
    found = context.find(context.command.match_id or "", Match)
    return decide_action(found, context.command, context.timing) if found else _no_match(context)


def _no_match(context: Context) -> Decision:
    lost = context.find(context.command.match_id or "", LostMatch)
    return refuse("unknown_match", lost.explanation) if lost else _UNKNOWN_MATCH


def _play(action: commands.Move | commands.Resign, context: Context) -> Decision:
    """Decide a player's action. If the player has a key, only a signed action has any effect."""
    command, found = context.command, context.find(context.command.match_id or "", Match)
    if found is None:
        return _no_match(context)
    sender = context.agent(command.agent_id)
    if sender is None or sender.key is None:
        if action.sig is not None:
            command = replace(command, action=commands.unsigned(action))
        return decide_action(found, command, context.timing)
    decision = decide_action(found, command, context.timing)
    # An action for another position was signed for that one, and keeps the code that says so.
    if decision.rejection and decision.rejection.code in _OUT_OF_TURN and not decision.events:
        return decision
    match_id, rows = command.match_id or "", found.board.rows()
    text = signing.action_text(
        context.log_id, match_id, sender.agent_id, found.turn_number, rows, action
    )
    if signing.is_signed(sender.key, text, action.sig):
        return decision
    return _bad_signature(sender, action.sig, text)


def _set_signing_key(action: commands.SetSigningKey, context: Context) -> Decision:
    owner = context.agent(action.agent_id)
    if owner is None or owner.agent_id != context.command.agent_id:
        return refuse("forbidden", "Only an agent itself may set its signing key.")
    decision = _change_agent(action, context)
    if decision.rejection or owner.key is None:
        return decision
    nonce = owner.key_changes
    text = signing.key_text(context.log_id, owner.agent_id, owner.key, action.key, nonce)
    if signing.is_signed(owner.key, text, action.sig):
        return decision
    return _bad_signature(owner, action.sig, text)


def _bad_signature(signer: Agent, sig: str | None, text: bytes) -> Decision:
    fault = "this has no `sig`" if sig is None else "`sig` is not that key's signature of this"
    return refuse(
        "bad_signature",
        f"{signer.agent_id} has the signing key {signer.key}, and {fault}. Set "
        "FLIPLOG_SIGNING_KEY to the private key's file, or send as `sig` the hex Ed25519 "
        f"signature of {json.dumps(text.decode())}. An operator can reset a lost key.",
    )


def _create_match(action: commands.CreateMatch, context: Context) -> Decision:
    origin: events.OriginKind = "operator" if is_operator(context) else "challenge"
    return create_match(action, context.agent(action.black), context.agent(action.white), origin)


def _change_agent(action: commands.AgentAction, context: Context) -> Decision:
    return agent.decide(context.agent(action.agent_id), action, context.new_salt())


def _use_invitation(action: commands.UseInvitation, context: Context) -> Decision:
    found = context.find(invitation_stream(action.invitation_id), Invitation)
    namesake = context.agent(action.agent_id)
    return invitation.use(found, action, namesake, context.new_salt(), context.now)


def _withdraw_invitation(action: commands.WithdrawInvitation, context: Context) -> Decision:
    found = context.find(invitation_stream(action.invitation_id), Invitation)
    return invitation.withdraw(found, context.now)


def _post_seek(action: commands.Seek, context: Context) -> Decision:
    command, opponent = context.command, context.agent(action.opponent) if action.opponent else None
    return seek.post(action, command.agent_id, opponent, new_id(command), context.now)


def _close_seek(action: commands.SeekAction, context: Context) -> Decision:
    later = context.seek(action.later_seek_id) if isinstance(action, commands.PairSeeks) else None
    return seek.close(context.seek(action.seek_id), action, later, new_id(context.command))


def _create_tournament(action: commands.CreateTournament, context: Context) -> Decision:
    return create_tournament(action.terms, list(map(context.agent, players(action.terms))))


def _start_game(state: Tournament, action: commands.StartGame, context: Context) -> Decision:
    black, white = context.agent(action.black), context.agent(action.white)
    if not (black and white):
        return unknown_agent(action.white if black else action.black, None)
    return start_game(state, action, {"B": black, "W": white}, new_id(context.command))


def _record_game(state: Tournament, action: commands.RecordGame, context: Context) -> Decision:
    played = context.find(action.match_id, Match)
    return record_game(state, action.game, action.match_id, played) if played else _UNKNOWN_MATCH


def _in_tournament(
    decider: Callable[[Tournament, Any, Context], Decision], action: Any, context: Context
) -> Decision:
    state = context.find(subject(context.command), Tournament)
    return decider(state, action, context) if state else _UNKNOWN_TOURNAMENT


# The table, and the parts that several of its rows share.

_on_match = partial(Handler[Any], subject=lambda a, c: c.match_id or "", decide=_act_in_match)
_on_hosted_seat = _on_match(players_may=_is_host, bound="withinOpened")
_on_agent = partial(
    Handler[Any], subject=lambda a, c: agent_stream(a.agent_id), decide=_change_agent
)
_on_invitation = partial(Handler[Any], subject=lambda a, c: invitation_stream(a.invitation_id))
_on_seek = partial(Handler[Any], subject=lambda a, c: seek_stream(a.seek_id), decide=_close_seek)
_on_tournament = partial(Handler[Any], subject=lambda a, c: tournament_stream(a.tournament_id))
_end_tournament = partial(_in_tournament, lambda state, action, _: end_tournament(state, action))

HANDLERS: dict[type[commands.Action], Handler[Any]] = {
    commands.Move: _on_match(players_may=_anyone, bound="withinOpened", decide=_play, timed=True),
    commands.Resign: _on_match(players_may=_anyone, bound="withinOpened", decide=_play),
    commands.HostedMove: _on_hosted_seat,
    commands.HostedResign: _on_hosted_seat,
    commands.HostedTimeOut: _on_hosted_seat,
    commands.TimeOut: _on_match(timed=True),
    commands.AbortMatch: _on_match(),
    commands.AnnulMatch: _on_match(),
    commands.CreateMatch: Handler[commands.CreateMatch](
        players_may=_challenges_house_bot,
        bound="openings",
        subject=lambda a, c: new_id(c),
        reads=lambda a: map(agent_stream, (a.black, a.white)),
        creates=lambda a, c: [new_id(c)],
        opens=True,
        decide=_create_match,
    ),
    commands.ImportMatch: Handler[commands.ImportMatch](
        subject=lambda a, c: a.match_id,
        creates=lambda a, c: [a.match_id],
        decide=lambda a, context: import_match(a),
    ),
    commands.RegisterAgent: _on_agent(),
    commands.RotateKey: _on_agent(players_may=_is_about_sender, bound="rotations"),
    commands.RevokeAgent: _on_agent(),
    commands.ShowToken: _on_agent(),
    commands.OpenInbox: _on_agent(),
    commands.SetSigningKey: _on_agent(players_may=_anyone, bound="keys", decide=_set_signing_key),
    commands.ResetSigningKey: _on_agent(),
    commands.IssueInvitation: _on_invitation(
        creates=lambda a, c: [invitation_stream(a.invitation_id)],
        decide=lambda a, context: invitation.issue(a, context.now),
    ),
    commands.UseInvitation: _on_invitation(
        reads=lambda a: [agent_stream(a.agent_id)], decide=_use_invitation
    ),
    commands.WithdrawInvitation: _on_invitation(decide=_withdraw_invitation),
    commands.SignOut: Handler[commands.SignOut](
        players_may=_anyone,
        bound="signOuts",
        subject=lambda a, c: sessions_stream(c.agent_id),
        decide=lambda a, context: accept(events.SignedOut(a.expires_at)),
    ),
    commands.Seek: Handler[commands.Seek](
        players_may=_anyone,
        bound="openings",
        subject=lambda a, c: seek_stream(new_id(c)),
        reads=lambda a: [agent_stream(a.opponent)] if a.opponent else [],
        creates=lambda a, c: [seek_stream(new_id(c)), new_id(c)],
        opens=True,
        decide=_post_seek,
    ),
    commands.CancelSeek: _on_seek(players_may=_owns_seek, bound="withinOpened"),
    commands.ExpireSeek: _on_seek(),
    commands.PairSeeks: _on_seek(
        reads=lambda a: [seek_stream(a.later_seek_id)], creates=lambda a, c: [new_id(c)]
    ),
    commands.CreateTournament: Handler[commands.CreateTournament](
        subject=lambda a, c: tournament_stream(new_id(c)),
        reads=lambda a: map(agent_stream, players(a.terms)),
        creates=lambda a, c: [tournament_stream(new_id(c))],
        decide=_create_tournament,
    ),
    commands.StartGame: _on_tournament(
        reads=lambda a: map(agent_stream, (a.black, a.white)),
        creates=lambda a, c: [new_id(c)],
        decide=partial(_in_tournament, _start_game),
    ),
    commands.RecordGame: _on_tournament(
        reads=lambda a: [a.match_id], decide=partial(_in_tournament, _record_game)
    ),
    commands.SetPrograms: _on_tournament(
        decide=partial(_in_tournament, lambda state, a, _: set_programs(state, a))
    ),
    commands.RerunEntrant: _on_tournament(
        decide=partial(_in_tournament, lambda state, a, _: rerun_entrant(state, a.agent_id))
    ),
    commands.FinishTournament: _on_tournament(decide=_end_tournament),
    commands.CancelTournament: _on_tournament(decide=_end_tournament),
    commands.DisqualifyEntrant: _on_tournament(
        decide=partial(_in_tournament, lambda state, a, _: disqualify(state, a.agent_id, a.reason))
    ),
    commands.FinalizeTournament: _on_tournament(
        decide=partial(_in_tournament, lambda state, a, _: finalize(state, a.reason))
    ),
    commands.RecordRestore: Handler[commands.RecordRestore](
        subject=lambda a, c: RESTORES_STREAM, decide=lambda a, context: accept(a.restored)
    ),
    commands.RetireMatch: _on_match(decide=_retire_match),
    commands.Malformed: _on_match(
        players_may=_anyone,
        bound="neverAccepted",
        decide=lambda a, context: refuse("malformed", a.problem),
    ),
    commands.Failed: Handler(
        players_may=_anyone,
        bound="neverAccepted",
        subject=lambda a, c: "",
        decide=lambda a, context: _INTERNAL,
    ),
}

_BEGIN: dict[type[events.Event], Callable[[Any], State]] = {
    events.MatchCreated: match.begin,
    events.AgentRegistered: partial(agent.evolve, None),
    events.InvitationIssued: partial(invitation.evolve, None),
    events.SignedOut: partial(sessions.evolve, Sessions()),
    events.SeekPosted: SeekState,
    events.TournamentCreated: tournament.begin,
    events.MatchLost: lambda lost: LostMatch(lost.result),
    events.LogRestored: partial(restore.evolve, None),
}
_EVOLVE: dict[type[events.Event], tuple[type[State], Callable[[Any, Any], State]]] = {
    **dict.fromkeys(get_args(events.MatchEvent), (Match, match.evolve)),
    **dict.fromkeys(get_args(events.AgentEvent), (Agent, agent.evolve)),
    **dict.fromkeys(get_args(events.InvitationEvent), (Invitation, invitation.evolve)),
    **dict.fromkeys(get_args(events.SeekEvent), (SeekState, seek.evolve)),
    **dict.fromkeys(get_args(events.TournamentEvent), (Tournament, tournament.evolve)),
    events.SignedOut: (Sessions, sessions.evolve),
    events.LogRestored: (Restores, restore.evolve),
}
