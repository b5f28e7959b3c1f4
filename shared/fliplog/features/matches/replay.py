"""Replaying a match turn by turn, from the log alone."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from fliplog.domain.events import DiscPlaced, Event
from fliplog.domain.match.state import Match
from fliplog.errors import UsageError
from fliplog.ledger.streams import DAMAGE, Stream, read_bodies, steps
from fliplog.protocol.envelope import Envelope
from fliplog.rules import Board, Mark, Square, other
from fliplog.store.contract import Store


class Frame(Struct):
    """The match at one turn number, and the events that brought it there: the action first."""

    match: Match
    events: list[Envelope[Event]]


def frames_of(replayed: Iterable[tuple[Envelope[Event], Stream]]) -> list[Frame]:
    """One frame for each turn number, from 0; none if the stream is no match.

    `replayed` has each event with the stream after it.
    """
    found: list[Frame] = []
    for event, stream in replayed:
        if not isinstance(stream.state, Match):
            return []
        if stream.state.turn_number == len(found):
            found.append(Frame(stream.state, []))
        found[-1].match = stream.state
        found[-1].events.append(event)
    return found


async def replay(store: Store, match_id: str) -> list[Frame]:
    """A match's frames, from the log. Raises UsageError if its events are damaged."""
    bodies = await read_bodies(store, {match_id: 1})
    try:
        return frames_of(steps(bodies.get(match_id, [])))
    except DAMAGE as error:
        raise UsageError(f"The log of {match_id} is damaged: {error}.") from None


def placements(frames: Sequence[Frame]) -> list[tuple[Board, Mark, Square]]:
    """Each disc that was placed: the board before it, its mark and its square."""
    return [
        (before.match.board, placed.mark, Square(placed.row, placed.col))
        for before, after in pairwise(frames)
        if isinstance(placed := after.events[0].data, DiscPlaced)
    ]


def imposed_moves(frames: Sequence[Frame]) -> int:
    """How many of the first moves were an opening, which the players did not choose."""
    actions = (frame.events[0].data for frame in frames)
    return sum(isinstance(action, DiscPlaced) and action.opening for action in actions)


def early_loser(frames: Sequence[Frame]) -> Mark | None:
    """The mark that lost before the game was played out: on time, by resignation or by forfeit."""
    result = frames[-1].match.result
    if result and result.winner_mark and result.reason != "completed":
        return other(result.winner_mark)
    return None
