"""What an unfinished position is worth to the player to move, on any size of board."""

from collections.abc import Callable
from functools import cache

from fliplog.rules.bitboard import grid

Evaluation = Callable[[int, int], int]
"""Takes the bitboards of the player to move and of the opponent. Higher is better."""

_MOBILITY = 1000
_FRONTIER = 400
_CORNER = 600
_ANCHORED_EDGE = 40
_DIAGONAL_TO_OPEN_CORNER = -300
_BESIDE_OPEN_CORNER = -120
_EDGE = 15
_LATE_DISC = 6
_SAFE_SHARE = 0.3
_NEAR_WIPE_OUT = -5000


@cache
def square_weights(size: int) -> Evaluation:
    """An evaluation by fixed square weights: corners and edges are good, their neighbours bad."""
    bits, last = grid(size).bits, size - 1
    ends, next_to_ends = (0, last), (1, last - 1)

    def crossings(lines: tuple[int, ...] | range, others: tuple[int, ...] | range) -> int:
        return bits(at for a in lines for b in others for at in ((a, b), (b, a)))

    middle = range(2, last - 1)
    regions = (
        (100, crossings(ends, ends)),
        (-20, crossings(ends, next_to_ends)),
        (-50, crossings(next_to_ends, next_to_ends)),
        (10, crossings(ends, middle)),
        (-2, crossings(next_to_ends, middle)),
    )
    border = sum(region for _, region in regions)
    regions_and_centre = (*regions, (1, grid(size).full ^ border))

    def evaluate(own: int, opposing: int) -> int:
        return sum(
            weight * ((own & region).bit_count() - (opposing & region).bit_count())
            for weight, region in regions_and_centre
        )

    return evaluate


@cache
def classic_sum(size: int) -> Evaluation:
    """A weighted sum of discs, corners and, above all, mobility, both present and to come."""
    tables = grid(size)
    moves, full = tables.moves, tables.full
    not_left = full ^ tables.bits((row, 0) for row in range(size))
    not_right = not_left >> 1
    corners = _corner_evaluation(size)
    late = size * size // 5
    edges = tables.bits(at for at in tables.squares if {0, size - 1} & set(at))
    # On a large board nobody runs out of moves, and whoever holds the edges takes the middle.
    edge_weight = _EDGE if size > 8 else 0

    def evaluate(own: int, opposing: int) -> int:
        empty = full ^ own ^ opposing
        # A disc that touches an empty square is a future move for the other side.
        across = empty | (empty & not_left) >> 1 | (empty & not_right) << 1
        frontier = across | across << size | across >> size
        score = (
            _lead(_MOBILITY, moves(own, opposing), moves(opposing, own))
            + _lead(_FRONTIER, opposing & frontier, own & frontier)
            + corners(own, opposing)
            + edge_weight * ((own & edges).bit_count() - (opposing & edges).bit_count())
        )
        own_discs, opposing_discs = own.bit_count(), opposing.bit_count()
        if empty.bit_count() < late:
            return score + _LATE_DISC * (own_discs - opposing_discs)
        # Playing for mobility sheds discs, and a shallow search would not see the last one go.
        danger = _shortfall(own_discs, opposing_discs) - _shortfall(opposing_discs, own_discs)
        return score + int(_NEAR_WIPE_OUT * danger)

    return evaluate


def _lead(weight: int, ours: int, theirs: int) -> int:
    """A lead as a share of `weight`, so that one more move counts for most when there are few."""
    us, them = ours.bit_count(), theirs.bit_count()
    return int(weight * (us - them) / (us + them + 4))


def _shortfall(discs: int, opposing_discs: int) -> float:
    """How far a player's share of the discs has fallen below the safe one."""
    return max(0.0, _SAFE_SHARE - discs / (discs + opposing_discs))


def _corner_evaluation(size: int) -> Evaluation:
    """Evaluate corners: a held one anchors edge discs, and an open one taints its neighbours."""
    bits, last = grid(size).bits, size - 1
    corners = [
        (
            bits([(row, col)]),
            bits([(row + down, col + right)]),
            bits([(row + down, col), (row, col + right)]),
            (
                [bits([(row + down * step, col)]) for step in range(1, last)],
                [bits([(row, col + right * step)]) for step in range(1, last)],
            ),
        )
        for row, down in ((0, 1), (last, -1))
        for col, right in ((0, 1), (last, -1))
    ]

    def evaluate(own: int, opposing: int) -> int:
        score, discs = 0, own | opposing
        for corner, diagonal, beside, edges in corners:
            if corner & discs:
                holder, sign = (own, 1) if corner & own else (opposing, -1)
                score += sign * _CORNER
                for edge in edges:
                    for bit in edge:
                        if not bit & holder:
                            break
                        score += sign * _ANCHORED_EDGE
                continue
            if diagonal & discs:
                score += _DIAGONAL_TO_OPEN_CORNER if diagonal & own else -_DIAGONAL_TO_OPEN_CORNER
            if beside & discs:
                lead = (beside & own).bit_count() - (beside & opposing).bit_count()
                score += _BESIDE_OPEN_CORNER * lead
        return score

    return evaluate
