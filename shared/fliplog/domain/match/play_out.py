"""Playing a list of moves at once, as for an opening or an imported game."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import cycle

from msgspec.structs import replace

from fliplog.domain.events import DiscPlaced, MatchEvent
from fliplog.domain.match.decide import consequences
from fliplog.domain.match.state import Match, evolve
from fliplog.rules import Board, Mark, Square, other
from fliplog.rules.bitboard import grid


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
        board, flips = _play_in_turn(match.board, mark, remaining)
        if not flips:
            break
        placed = [
            DiscPlaced(mover, row, col, flipped, 0, opening)
            for mover, (row, col), flipped in zip(cycle((mark, other(mark))), remaining, flips)
        ]
        match = _after_run(match, placed, board)
        events += placed
    return match, events


def _play_in_turn(
    board: Board, mark: Mark, squares: Sequence[tuple[int, int]]
) -> tuple[Board, list[tuple[Square, ...]]]:
    """Let `mark` and its opponent move in turn, up to the first square that is illegal so.

    Gives the board then, and what each move flipped.
    """
    size, flips = board.size, grid(board.size).flips
    own, opposing = board.sides(mark)
    flipped = []
    for row, col in squares:
        index = row * size + col
        if not (0 <= row < size and 0 <= col < size) or (own | opposing) >> index & 1:
            break
        if not (bits := flips(own, opposing, index)):
            break
        flipped.append(_listed(size, bits))
        own, opposing = opposing ^ bits, own | bits | 1 << index
    is_black_due = (mark == "B") == (len(flipped) % 2 == 0)
    return Board(size, *((own, opposing) if is_black_due else (opposing, own))), flipped


@lru_cache(maxsize=8192)
def _listed(size: int, bits: int) -> tuple[Square, ...]:
    return grid(size).listed(bits)


def _after_run(match: Match, placed: Sequence[DiscPlaced], board: Board) -> Match:
    """The state after moves made in turn. Once each side has moved, only the position changes."""
    match = reduce(evolve, placed[:2], match)
    if not (rest := placed[2:]):
        return match
    last, turn_number = rest[-1], match.turn_number + len(rest)
    return replace(
        match, board=board, to_move=other(last.mark), turn_number=turn_number, recent=(last,)
    )
