"""Moves, flips and stable discs. Four directions are worked out at once, one in each lane.

Bitboards are signed 64-bit integers here, as numba turns a mix of signed and unsigned to floats.
"""

from collections.abc import Iterable

from fliplog.engine.master.compiling import inlined
from fliplog.engine.master.vectors import Lanes, on_words


def signed(bits: int) -> int:
    return bits - (bits >> 63 << 64)


def bitboard(squares: Iterable[tuple[int, int]]) -> int:
    """Squares off the board are left out."""
    return signed(sum(1 << 8 * r + c for r, c in set(squares) if 0 <= r < 8 and 0 <= c < 8))


def _rays(way: int) -> list[list[int]]:
    return [
        [
            bitboard((row + way * n * down, col + way * n * right) for n in range(1, 8))
            for down, right in ((0, 1), (1, 0), (1, -1), (1, 1))
        ]
        for row in range(8)
        for col in range(8)
    ]


CORNERS = bitboard([(0, 0), (0, 7), (7, 0), (7, 7)])
_STEPS = (1, 8, 7, 9)
_INNER_COLUMNS, _INNER_ROWS = 0x7E7E7E7E7E7E7E7E, 0x00FFFFFFFFFFFF00
# Along each axis, the squares that have a neighbour on both sides.
_BETWEEN = (_INNER_COLUMNS, _INNER_ROWS, _INNER_COLUMNS & _INNER_ROWS, _INNER_COLUMNS & _INNER_ROWS)
_ONWARD, _BACKWARD = _rays(1), _rays(-1)


def _has_neighbour(way: int, distance: int) -> list[int]:
    """Along each axis, the squares from which the board goes on at least this far."""
    rays = _ONWARD if way > 0 else _BACKWARD
    return [
        signed(sum(1 << at for at in range(64) if (rays[at][axis] % 2**64).bit_count() >= distance))
        for axis in range(4)
    ]


@on_words
def count(bits: Lanes) -> Lanes:
    return bits.ones()


@on_words
def first(bits: Lanes) -> Lanes:
    """The lowest square of a bitboard."""
    return bits.trailing_zeros()


@on_words
def rest(bits: Lanes) -> Lanes:
    """All but the lowest square. numba's own `- 1` may assume that it does not overflow."""
    return bits & bits + -1


@on_words
def shift_right(bits: Lanes, places: Lanes) -> Lanes:
    return bits >> places


@on_words
def moves(own: Lanes, opposing: Lanes) -> Lanes:
    discs, crossable = own.spread(4), opposing.spread(4) & _BETWEEN
    double = [2 * step for step in _STEPS]
    reached = []
    for shift in (Lanes.__lshift__, Lanes.__rshift__):
        run = crossable & shift(discs, _STEPS)
        run |= crossable & shift(run, _STEPS)
        pairs = crossable & shift(crossable, _STEPS)
        run |= pairs & shift(run, double)
        run |= pairs & shift(run, double)
        reached.append(shift(run, _STEPS))
    return (reached[0] | reached[1]).merged() & ~(own | opposing)


@on_words
def flips(own: Lanes, opposing: Lanes, square: Lanes) -> Lanes:
    """The discs that a move flips: on each ray, the opponent's run if a disc of ours ends it."""
    ours, others = own.spread(4), ~opposing.spread(4)
    ray = square.row_of("onward", _ONWARD)
    stops = others & ray
    closer = stops & -stops & ours
    onward = closer.unless_zero((closer + -1) & ray)
    ray = square.row_of("backward", _BACKWARD)
    closer = ray.constant(-(2**63)) >> ((others & ray) | 1).leading_zeros() & ours & ray
    return (onward | -(closer + closer) & ray).merged()


@on_words
def beside(bits: Lanes) -> Lanes:
    """The squares from which one of these discs could be flipped, were there a disc beyond it."""
    between = bits.spread(4) & _BETWEEN
    return (between << _STEPS | between >> _STEPS).merged()


@on_words
def _more_stable(discs: Lanes, stable: Lanes, empty: Lanes) -> Lanes:
    """The discs that on every axis are in a full line, or next to the edge or a stable disc."""
    onward = backward = empty.spread(4)
    for distance in (1, 2, 4):
        steps = [distance * step for step in _STEPS]
        onward |= (onward & _has_neighbour(1, distance)) << steps
        backward |= (backward & _has_neighbour(-1, distance)) >> steps
    anchors = stable.spread(4)
    exposed = (onward | backward) & _BETWEEN & ~(anchors << _STEPS | anchors >> _STEPS)
    return discs & ~exposed.merged()


@inlined
def stable(discs: int, empty: int) -> int:
    """Some of the discs that can never be flipped."""
    found, more = 0, _more_stable(discs, 0, empty)
    while more != found:
        found, more = more, _more_stable(discs, more, empty)
    return found


@inlined
def final_score(own: int, opposing: int) -> int:
    ours, theirs = count(own), count(opposing)
    return 64 - 2 * theirs if ours > theirs else 2 * ours - 64 if ours < theirs else 0
