"""Deciding any command, by the handler of its action. Play, the host and the audit share this."""

from fliplog.domain.agent import agent_stream
from fliplog.domain.commands import Command
from fliplog.domain.decision import Decision, reject
from fliplog.domain.handlers import accounts, matches, seeks, system, tournaments
from fliplog.domain.handlers.contract import Context, Handlers
from fliplog.domain.restore import LostMatch

HANDLERS: Handlers = (
    matches.HANDLERS | accounts.HANDLERS | seeks.HANDLERS | tournaments.HANDLERS | system.HANDLERS
)

ID_REUSED = reject(
    "command_id_reused", "That commandId was used for another command; use a new one."
)
_FORBIDDEN = reject(
    "forbidden",
    "Only an operator may do that. You may seat yourself against a house bot, "
    "or send a seek to meet another agent.",
)
_TOO_MANY = reject(
    "too_many_matches",
    "You have all the open matches and seeks that an agent may have. "
    "Finish or cancel one, and ask again with a new commandId.",
)


def decide(context: Context) -> Decision:
    """Decide what an authenticated command does."""
    command, action = context.command, context.command.action
    handler = HANDLERS[type(action)]
    if not (
        context.trusts_sender or handler.players_may(action, context) or context.sender_is_operator
    ):
        return _FORBIDDEN
    for stream_id in handler.creates(action, command):
        taken = context.states.get(stream_id)
        if isinstance(taken, LostMatch):
            return reject("command_id_reused", f"{taken.explanation} Use a new commandId.")
        if taken:
            return ID_REUSED
    if handler.counts_as_open and context.at_limit and not context.sender_is_operator:
        return _TOO_MANY
    return handler.decide(action, context)


def subject(command: Command) -> str:
    """The stream that a command is about; empty if it names none."""
    return HANDLERS[type(command.action)].subject(command.action, command)


def streams_read(command: Command) -> list[str]:
    """Every stream whose state `decide` may look at, or to which it may add. The subject leads."""
    action = command.action
    handler = HANDLERS[type(action)]
    always = handler.subject(action, command), agent_stream(command.agent_id)
    return [*always, *handler.reads(action), *handler.creates(action, command)]
