"""The handlers of a restore's record, and of the two stand-ins for a command that has no action."""

from fliplog.domain import commands
from fliplog.domain.aggregates import State
from fliplog.domain.commands import Command
from fliplog.domain.decision import Decision, Rejection, accept, reject
from fliplog.domain.handlers.contract import Context, Handler, Handlers, anyone
from fliplog.domain.handlers.matches import named_match
from fliplog.domain.restore import RESTORES_STREAM


def _restores(action: commands.RecordRestore, command: Command) -> str:
    return RESTORES_STREAM


def _no_stream(action: commands.Failed, command: Command) -> str:
    return ""


def _record_restore(action: commands.RecordRestore, context: Context) -> Decision:
    return accept(action.restored)


def _reject_malformed(action: commands.Malformed, context: Context) -> Decision:
    return reject("malformed", action.problem)


def _reject_failed(action: commands.Failed, context: Context) -> Decision:
    return reject(
        "internal",
        "The arena failed on this command, and changed nothing; its log says why. "
        "To try again, use a new commandId.",
    )


def _always_final(command: Command, rejection: Rejection, subject: State | None) -> bool:
    return True


HANDLERS: Handlers = {
    commands.RecordRestore: Handler(_restores, _record_restore),
    commands.Malformed: Handler(
        named_match,
        _reject_malformed,
        players_may=anyone,
        bound="neverAccepted",
        rejection_is_final=_always_final,
    ),
    # Our own commands may have fixed ids, and must be free to succeed once the bug is mended.
    commands.Failed: Handler(
        _no_stream,
        _reject_failed,
        players_may=anyone,
        bound="neverAccepted",
        stores_system_rejections=False,
    ),
}
