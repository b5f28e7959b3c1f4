"""Making a match: two agents, a board, a clock and perhaps an opening."""

from msgspec.structs import replace

from fliplog.domain import play
from fliplog.domain.agent import Agent, unknown_agent
from fliplog.domain.clock import DEFAULT_CLOCK
from fliplog.domain.commands import CreateMatch
from fliplog.domain.decision import Decision, accept, refuse
from fliplog.domain.events import Event, MatchCreated, MatchEvent, Origin, Seat
from fliplog.domain.match import begin, evolve
from fliplog.rules import SIZES, NotationError, parse_transcript

MOST_ILLEGAL_MOVES = 100


def decide(action: CreateMatch, black: Agent | None, white: Agent | None, kind: str) -> Decision:
    """`kind` is the match's origin, unless the action brings its own."""
    limit = action.max_illegal_moves
    if action.size not in SIZES:
        return refuse("malformed", "The size must be an even number from 4 to 26.")
    if limit is not None and not 1 <= limit <= MOST_ILLEGAL_MOVES:
        return refuse("malformed", f"maxIllegalMoves runs from 1 to {MOST_ILLEGAL_MOVES}.")
    if black is None or black.revoked:
        return unknown_agent(action.black, black)
    if white is None or white.revoked:
        return unknown_agent(action.white, white)
    if black.agent_id == white.agent_id:
        return refuse("malformed", f"{black.agent_id} cannot play itself; seat two agents.")
    created = MatchCreated(
        size=action.size,
        seats={"B": Seat(black.agent_id), "W": Seat(white.agent_id)},
        start=None,
        clock=action.clock or DEFAULT_CLOCK,
        origin=action.origin or Origin(kind),
        max_illegal_moves=limit,
    )
    return _open(created, action.opening)


def _open(created: MatchCreated, opening: str) -> Decision:
    try:
        squares = parse_transcript(opening)
    except NotationError as error:
        return refuse("malformed", f"In the opening, {error}.")
    match = begin(replace(created, max_illegal_moves=None))
    events: list[Event] = [created]
    for number, square in enumerate(squares, 1):
        assert match.to_move
        step = play.place(match, match.to_move, square, opening=True)
        if step.rejection:
            fault = step.rejection.message
            return refuse("malformed", f"Move {number} of the opening, {square}, fails: {fault}")
        for event in step.events:
            assert isinstance(event, MatchEvent)
            match = evolve(match, event)
        if match.result:
            return refuse("malformed", f"Move {number} of the opening ends the game; shorten it.")
        events += step.events
    return accept(*events)
