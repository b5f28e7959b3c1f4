"""Move ordering. A ply's row of `candidates` has, for each move, key and square, then flips."""

from fliplog.engine.master.bits import CORNERS, beside, count, moves
from fliplog.engine.master.compiling import inlined
from fliplog.engine.master.state import Search

FIRST = 1 << 40


@inlined
def add(search: Search, ply: int, place: int, key: int, square: int, flipped: int) -> None:
    row = search.candidates[ply]
    row[2 * place], row[2 * place + 1] = key << 6 | square, flipped


@inlined
def take(search: Search, ply: int, left: int) -> tuple[int, int]:
    """Remove the best of the `left` that remain. Most nodes need only one, so nothing is sorted."""
    row, best = search.candidates[ply], 0
    for place in range(2, 2 * left, 2):
        if row[place] > row[best]:
            best = place
    square, flipped = row[best] & 63, row[best + 1]
    row[best], row[best + 1] = row[2 * left - 2], row[2 * left - 1]
    return square, flipped


@inlined
def mobility(own: int, opposing: int) -> int:
    """The mover's current and potential mobility. The less it has, the quicker it is refuted."""
    legal = moves(own, opposing)
    soon = beside(opposing) & ~(own | opposing)
    return 8 * (count(legal) + count(legal & CORNERS)) + count(soon)
