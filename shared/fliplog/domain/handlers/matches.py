"""The handlers of the commands that create a match or act in one."""

from msgspec.structs import replace

from fliplog.domain import commands, events, signing
from fliplog.domain.agent import HOST, agent_stream, reject_bad_signature
from fliplog.domain.aggregates import State
from fliplog.domain.commands import Command, new_id
from fliplog.domain.decision import Decision, Rejection, accept, reject
from fliplog.domain.handlers.contract import Context, Handler, Handlers, anyone
from fliplog.domain.match.create import create_match, import_match
from fliplog.domain.match.decide import decide_action
from fliplog.domain.match.state import Match
from fliplog.domain.restore import LostMatch
from fliplog.rules.notation import diagram

UNKNOWN_MATCH = reject("unknown_match", "There is no such match; check the matchId.")
_OUT_OF_TURN = ("not_a_player", "match_over", "stale_turn", "not_your_turn")


def named_match(action: object, command: Command) -> str:
    return command.match_id or ""


def _new_match(action: commands.CreateMatch, command: Command) -> str:
    return new_id(command)


def creates_match(action: object, command: Command) -> list[str]:
    return [new_id(command)]


def _imported_match(action: commands.ImportMatch, command: Command) -> str:
    return action.match_id


def _creates_imported_match(action: commands.ImportMatch, command: Command) -> list[str]:
    return [action.match_id]


def seated_agents(action: commands.CreateMatch | commands.StartGame) -> list[str]:
    return [agent_stream(action.black), agent_stream(action.white)]


def _is_host(action: object, context: Context) -> bool:
    return context.command.agent_id == HOST


def _challenges_house_bot(action: commands.CreateMatch, context: Context) -> bool:
    seated = context.agent(action.black), context.agent(action.white)
    others = [each for each in seated if not each or each.agent_id != context.command.agent_id]
    roles = [each.role if each else None for each in others]
    return action.origin is None and roles == ["house"]


def _create(action: commands.CreateMatch, context: Context) -> Decision:
    origin: events.OriginKind = "operator" if context.sender_is_operator else "challenge"
    return create_match(action, context.agent(action.black), context.agent(action.white), origin)


def _import(action: commands.ImportMatch, context: Context) -> Decision:
    return import_match(action)


def _act(action: commands.MatchAction, context: Context) -> Decision:
    match = context.find(context.command.match_id or "", Match)
    return decide_action(match, context.command, context.timing) if match else _no_match(context)


def _play(action: commands.Move | commands.Resign, context: Context) -> Decision:
    """Decide a player's action. If the player has a key, only a signed action has any effect."""
    command, match = context.command, context.find(context.command.match_id or "", Match)
    if match is None:
        return _no_match(context)
    if context.trusts_sender:
        return decide_action(match, command, context.timing)
    sender = context.agent(command.agent_id)
    if sender is None or sender.key is None:
        if action.sig is not None:
            command = replace(command, action=commands.unsigned(action))
        return decide_action(match, command, context.timing)
    decision = decide_action(match, command, context.timing)
    # An action for another position was signed for that one, and keeps the code that says so.
    if decision.rejection and decision.rejection.code in _OUT_OF_TURN and not decision.events:
        return decision
    match_id, rows = command.match_id or "", diagram(match.board)
    text = signing.action_text(
        context.log_id, match_id, sender.agent_id, match.turn_number, rows, action
    )
    return reject_bad_signature(sender, text, action.sig) or decision


def _retire(action: commands.RetireMatch, context: Context) -> Decision:
    match_id = context.command.match_id or ""
    if match_id.isalnum() and context.states.get(match_id) is None:
        return accept(events.MatchLost(action.result))
    return _act(action, context)


def _no_match(context: Context) -> Decision:
    lost = context.find(context.command.match_id or "", LostMatch)
    return reject("unknown_match", lost.explanation) if lost else UNKNOWN_MATCH


def _can_never_be_played(command: Command, rejection: Rejection, match: State | None) -> bool:
    if not isinstance(match, Match):
        return False
    if rejection.code in ("not_a_player", "match_over", "off_board"):
        return True
    # A turn's board and player never change, and a turn that has passed never comes again.
    is_of_a_known_turn = (
        command.turn_number is not None and command.turn_number <= match.turn_number
    )
    by_position = rejection.code in ("stale_turn", "not_your_turn", "occupied", "no_flips")
    return is_of_a_known_turn and by_position


HANDLERS: Handlers = {
    commands.Move: Handler(
        named_match,
        _play,
        players_may=anyone,
        bound="withinOpened",
        needs_timing=True,
        rejection_is_final=_can_never_be_played,
    ),
    commands.Resign: Handler(
        named_match,
        _play,
        players_may=anyone,
        bound="withinOpened",
        rejection_is_final=_can_never_be_played,
    ),
    commands.HostedMove: Handler(named_match, _act, players_may=_is_host, bound="withinOpened"),
    commands.HostedResign: Handler(named_match, _act, players_may=_is_host, bound="withinOpened"),
    commands.HostedTimeOut: Handler(named_match, _act, players_may=_is_host, bound="withinOpened"),
    # A time-out has a fixed id, and one that met an outage's credit may be due after all.
    commands.TimeOut: Handler(named_match, _act, needs_timing=True, stores_system_rejections=False),
    commands.AbortMatch: Handler(named_match, _act),
    commands.AnnulMatch: Handler(named_match, _act),
    commands.RetireMatch: Handler(named_match, _retire),
    commands.CreateMatch: Handler(
        _new_match,
        _create,
        players_may=_challenges_house_bot,
        bound="openings",
        reads=seated_agents,
        creates=creates_match,
        counts_as_open=True,
    ),
    commands.ImportMatch: Handler(_imported_match, _import, creates=_creates_imported_match),
}
