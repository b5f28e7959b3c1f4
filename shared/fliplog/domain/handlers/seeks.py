"""The handlers of the commands that post, close and pair seeks."""

from fliplog.domain import commands, seek
from fliplog.domain.agent import agent_stream
from fliplog.domain.commands import Command, new_id
from fliplog.domain.decision import Decision
from fliplog.domain.handlers.contract import Context, Handler, Handlers, anyone
from fliplog.domain.handlers.matches import creates_match
from fliplog.domain.seek import SeekState, seek_stream


def _new_seek(action: commands.Seek, command: Command) -> str:
    return seek_stream(new_id(command))


def _creates_seek_and_match(action: commands.Seek, command: Command) -> list[str]:
    return [seek_stream(new_id(command)), new_id(command)]


def _named_seek(action: commands.SeekAction, command: Command) -> str:
    return seek_stream(action.seek_id)


def _named_opponent(action: commands.Seek) -> list[str]:
    return [agent_stream(action.opponent)] if action.opponent else []


def _later_seek(action: commands.PairSeeks) -> list[str]:
    return [seek_stream(action.later_seek_id)]


def _find(context: Context, seek_id: str) -> SeekState | None:
    return context.find(seek_stream(seek_id), SeekState)


def _owns_seek(action: commands.CancelSeek, context: Context) -> bool:
    found = _find(context, action.seek_id)
    return found is None or found.terms.agent_id == context.command.agent_id


def _post(action: commands.Seek, context: Context) -> Decision:
    command, opponent = context.command, context.agent(action.opponent) if action.opponent else None
    return seek.post(action, command.agent_id, opponent, new_id(command), context.now)


def _close(action: commands.SeekAction, context: Context) -> Decision:
    later = _find(context, action.later_seek_id) if isinstance(action, commands.PairSeeks) else None
    return seek.close(_find(context, action.seek_id), action, later, new_id(context.command))


HANDLERS: Handlers = {
    commands.Seek: Handler(
        _new_seek,
        _post,
        players_may=anyone,
        bound="openings",
        reads=_named_opponent,
        creates=_creates_seek_and_match,
        counts_as_open=True,
    ),
    commands.CancelSeek: Handler(_named_seek, _close, players_may=_owns_seek, bound="withinOpened"),
    commands.ExpireSeek: Handler(_named_seek, _close),
    commands.PairSeeks: Handler(_named_seek, _close, reads=_later_seek, creates=creates_match),
}
