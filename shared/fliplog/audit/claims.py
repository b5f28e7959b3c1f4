"""What a receipt says was asked for, and whether the events behind it are that."""

from collections.abc import Sequence

from msgspec.structs import replace

from fliplog.audit.report import FaultError
from fliplog.domain import dispatch
from fliplog.domain.agent import Agent
from fliplog.domain.commands import (
    Command,
    CreateMatch,
    ImportMatch,
    PairSeeks,
    Seek,
    StartGame,
)
from fliplog.domain.events import DiscPlaced, Event, MatchCreated, MatchEnded
from fliplog.domain.match.create import create_match, import_match
from fliplog.protocol.commands import read_stored_command
from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import without_tokens
from fliplog.rules import parse_transcript
from fliplog.store.rows import ReceiptRow


def command_of(receipt: ReceiptRow) -> Command:
    agent_id, command_id = receipt.agent_id, receipt.command_id
    try:
        sent = read_stored_command(receipt.sent)
    except (ValueError, TypeError, RecursionError) as error:
        raise FaultError("receipt", f"its receipt holds no command: {error}") from None
    named = sent.agent_id, sent.command_id
    if named != (agent_id, command_id) and not alike(named, (agent_id, command_id)):
        raise FaultError("receipt", "its receipt holds another sender's command")
    return Command(command_id, agent_id, sent.match_id, sent.turn_number, sent.action)


def alike(one: object, another: object) -> bool:
    """Equal but for tokens, which a receipt withholds."""
    return one == another or _withheld(one) == _withheld(another)


def creates(command: Command, match_id: str, events: Sequence[Event]) -> bool:
    """Whether a command asks for the match that begins with these refereed events."""
    action, created = command.action, events[0]
    assert isinstance(created, MatchCreated)
    if isinstance(action, ImportMatch):
        return action.match_id == match_id and _imports(action, events)
    if dispatch.new_id(command) != match_id:
        return False
    black, white = (created.seats[mark].agent_id or "" for mark in ("B", "W"))
    if isinstance(action, CreateMatch):
        agents = Agent(black, "player", ""), Agent(white, "player", "")
        made = create_match(action, *agents, created.origin.kind).events
        asked = action.black.lower(), action.white.lower()
        return asked == (black.lower(), white.lower()) and alike(made, tuple(events))
    if isinstance(action, StartGame):
        # The size, clock and opening are the tournament's, whose own audit holds them against it.
        game = {"tournamentId": action.tournament_id, "game": str(action.game)}
        return (action.black, action.white, game) == (black, white, created.origin.details)
    if isinstance(action, Seek):
        asking = {command.agent_id.lower(), (action.opponent or "").lower()}
        if asking != {black.lower(), white.lower()} or action.size != created.size:
            return False
    return (
        isinstance(action, Seek | PairSeeks) and created.origin.kind == "seek" and len(events) == 1
    )


def _imports(game: ImportMatch, events: Sequence[Event]) -> bool:
    """The moves are refereed already, so the domain is asked only for the first and last event."""
    bare, end = import_match(replace(game, moves="")).events, events[-1]
    placed = [(event.row, event.col) for event in events if type(event) is DiscPlaced]
    if not (bare and alike(bare[0], events[0]) and placed == list(parse_transcript(game.moves))):
        return False
    stated = bare[-1]
    assert isinstance(stated, MatchEnded)
    return isinstance(end, MatchEnded) and (
        end.reason == "completed"
        or (end.reason, end.winner_mark) == (stated.reason, stated.winner_mark)
    )


def _withheld(value: object) -> str:
    return without_tokens(encode(value).decode())
