"""Checking the events of the command that created a match: its terms, an opening or an import."""

from collections.abc import Sequence

from msgspec.structs import replace

from fliplog.audit.commands import alike, describe, events_in
from fliplog.audit.report import FaultError
from fliplog.domain import dispatch
from fliplog.domain.agent import Agent, agent_stream
from fliplog.domain.aggregates import States
from fliplog.domain.commands import Command, ImportMatch, PairSeeks, StartGame, new_id
from fliplog.domain.decision import Decision, accept
from fliplog.domain.events import DiscPlaced, Event, MatchCreated, MatchEnded, Role
from fliplog.domain.handlers.contract import Context
from fliplog.domain.match.decide import ending, place_disc
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.decide import DIGEST_KEYS, VERSION_KEYS
from fliplog.rules import parse_transcript
from fliplog.rules.squares import MARKS


def decide_next(match: Match, data: Event) -> Decision:
    """Decide a later event of the creating command: part of an opening or an imported game."""
    imported = match.setup.origin.kind == "import"
    if match.to_move and type(data) is DiscPlaced:
        return place_disc(match, match.to_move, (data.row, data.col), opening=not imported)
    if match.to_move and imported and type(data) is MatchEnded and data.reason != "completed":
        return accept(ending(match, data.reason, data.winner_mark))
    raise FaultError("referee", f"the rules do not lead to {describe(data)} here")


def asks_for(command: Command, match_id: str, events: Sequence[Event]) -> bool:
    """Whether a command asks for the match that begins with these refereed events."""
    action, created = command.action, events[0]
    assert isinstance(created, MatchCreated)
    if isinstance(action, ImportMatch):
        return action.match_id == match_id and _imports(command, action, events)
    if new_id(command) != match_id:
        return False
    if isinstance(action, StartGame):
        # The terms and the programs are the tournament's, whose own audit checks them.
        black, white = (created.seats[mark].agent_id for mark in MARKS)
        game = {"tournamentId": action.tournament_id, "game": str(action.game)}
        of_programs = *DIGEST_KEYS.values(), *VERSION_KEYS.values()
        details = {k: v for k, v in created.origin.details.items() if k not in of_programs}
        return (action.black, action.white, game) == (black, white, details)
    if isinstance(action, PairSeeks):
        return created.origin.kind == "seek" and len(events) == 1
    context = Context(command, _assumed_agents(command, created), trusts_sender=True)
    return alike(events_in(match_id, command, dispatch.decide(context)), events)


def _assumed_agents(command: Command, created: MatchCreated) -> States:
    """The sender and the seated agents, in the roles that such a match calls for.

    Only a house bot accepts a seek at once, and only an operator's match has that origin.
    """
    seated = (seat.agent_id or "" for seat in created.seats.values())
    agents = {agent_stream(agent_id): Agent(agent_id, "house", "") for agent_id in seated}
    role: Role = "operator" if created.origin.kind == "operator" else "player"
    own_stream = agent_stream(command.agent_id)
    sender = agents.get(own_stream) or Agent(command.agent_id, role, "")
    return agents | {own_stream: replace(sender, role=role)}


def _imports(command: Command, game: ImportMatch, events: Sequence[Event]) -> bool:
    """Whether the events are this import. Its moves were refereed, so only its ends are decided."""
    without_moves = replace(command, action=replace(game, moves=""))
    bare, end = dispatch.decide(Context(without_moves, {}, trusts_sender=True)).events, events[-1]
    placed = [(event.row, event.col) for event in events if type(event) is DiscPlaced]
    if not (bare and alike(bare[0], events[0]) and placed == list(parse_transcript(game.moves))):
        return False
    stated = bare[-1]
    assert isinstance(stated, MatchEnded)
    return isinstance(end, MatchEnded) and (
        end.reason == "completed"
        or (end.reason, end.winner_mark) == (stated.reason, stated.winner_mark)
    )
