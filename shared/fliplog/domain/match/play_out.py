"""Playing a list of moves at once, as for an opening or an imported game."""

from collections.abc import Sequence
from functools import reduce
from itertools import cycle

from msgspec.structs import replace

from fliplog.domain.events import DiscPlaced, MatchEvent
from fliplog.domain.match.decide import consequences
from fliplog.domain.match.state import Match, evolve
from fliplog.rules import Board, other


def play_out(
    match: Match, squares: Sequence[tuple[int, int]], opening: bool
) -> tuple[Match, list[MatchEvent]]:
    """Play moves in a new match, up to the first that is illegal. Gives its state and events.

    No clock is charged, so the moves must be an `opening`, or else the match must have no clock.
    While the sides move in turn, nobody was skipped, and so only the end of such a run is examined.
    """
    events: list[MatchEvent] = []
    while match.to_move:
        following = consequences(match, match.board, match.to_move)
        match = reduce(evolve, following, match)
        events += following
        if not (mark := match.to_move):
            break
        remaining = squares[match.turn_number :]
        board, flips = match.board.play_in_turn(mark, remaining)
        if not flips:
            break
        placed = [
            DiscPlaced(mover, row, col, flipped, 0, opening)
            for mover, (row, col), flipped in zip(cycle((mark, other(mark))), remaining, flips)
        ]
        match = _after_run(match, placed, board)
        events += placed
    return match, events


def _after_run(match: Match, placed: Sequence[DiscPlaced], board: Board) -> Match:
    """The state after moves made in turn. Once each side has moved, only the position changes."""
    match = reduce(evolve, placed[:2], match)
    if not (rest := placed[2:]):
        return match
    last, turn_number = rest[-1], match.turn_number + len(rest)
    return replace(
        match, board=board, to_move=other(last.mark), turn_number=turn_number, recent=(last,)
    )
