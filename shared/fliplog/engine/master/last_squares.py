"""The last few empty squares, where a table or careful ordering would cost more than it saves.

Every search here asks only whether the score, in discs, is above `alpha`.
"""

from numba import int64

from fliplog.engine.master.bits import (
    CORNERS,
    count,
    final_score,
    first,
    flips,
    moves,
    rest,
    stable,
)
from fliplog.engine.master.compiling import compiled, inlined
from fliplog.engine.master.state import SEARCH, Search

FEW = 6
_QUADRANTS = (0x0F0F0F0F, 0xF0F0F0F0, 0x0F0F0F0F << 32, -(0x0F0F0F10 << 32))
_NOTHING = -65


@inlined
def odd_regions(empty: int) -> int:
    """The quadrants with an odd number of empty squares: who moves there first also moves last."""
    odd = 0
    for quadrant in _QUADRANTS:
        odd |= quadrant & -(count(empty & quadrant) & 1)
    return odd


@inlined
def ceiling(own: int, opposing: int, alpha: int, empties: int) -> int:
    """A score that the opponent's stable discs rule out passing, where that is worth asking."""
    if alpha >= 2 * empties - 4 and 64 - 2 * count(opposing) <= alpha:
        return 64 - 2 * count(stable(opposing, ~(own | opposing)))
    return 64


@inlined
def _last_one(own: int, square: int, alpha: int) -> int:
    opposing, lead = ~own ^ 1 << square, 2 * count(own) - 63
    flipped = flips(own, opposing, square)
    if flipped:
        return lead + 1 + 2 * count(flipped)
    at_most = lead + 1 if lead > 0 else lead - 1
    if at_most <= alpha:
        return at_most
    flipped = flips(opposing, own, square)
    return lead - 1 - 2 * count(flipped) if flipped else at_most


@inlined
def _either_of_two(own: int, opposing: int, one: int, two: int, alpha: int) -> int:
    best = _NOTHING
    flipped = flips(own, opposing, one)
    if flipped:
        best = -_last_one(opposing ^ flipped, two, -alpha - 1)
    if best > alpha:
        return best
    flipped = flips(own, opposing, two)
    if flipped:
        best = max(best, -_last_one(opposing ^ flipped, one, -alpha - 1))
    return best


@inlined
def _last_two(own: int, opposing: int, empty: int, alpha: int) -> int:
    one, two, sign = first(empty), first(rest(empty)), 1
    for _ in range(2):
        best = _either_of_two(own, opposing, one, two, alpha)
        if best != _NOTHING:
            return sign * best
        own, opposing, alpha, sign = opposing, own, -alpha - 1, -1
    return final_score(own, opposing)


@compiled(int64(int64, int64, int64))
def _last_three(own: int, opposing: int, alpha: int) -> int:
    empty, sign = ~(own | opposing), 1
    odd = odd_regions(empty)
    for _ in range(2):
        legal, best = moves(own, opposing), _NOTHING
        while legal:
            likely = legal & odd or legal
            disc = likely & -likely
            legal ^= disc
            flipped = flips(own, opposing, first(disc))
            score = -_last_two(opposing ^ flipped, own ^ flipped ^ disc, empty ^ disc, -alpha - 1)
            if score > alpha:
                return sign * score
            best = max(best, score)
        if best != _NOTHING:
            return sign * best
        own, opposing, alpha, sign = opposing, own, -alpha - 1, -1
    return final_score(own, opposing)


@compiled(int64(SEARCH, int64, int64, int64, int64))
def finish(search: Search, own: int, opposing: int, alpha: int, empties: int) -> int:
    """For up to `FEW` empty squares. Odd regions come first, and in them corners."""
    search.nodes += 1
    most = ceiling(own, opposing, alpha, empties)
    if most <= alpha:
        return most
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -finish(search, opposing, own, -alpha - 1, empties)
        return final_score(own, opposing)
    odd, best = odd_regions(~(own | opposing)), _NOTHING
    while legal:
        likely = legal & odd or legal
        likely = likely & CORNERS or likely
        disc = likely & -likely
        legal ^= disc
        flipped = flips(own, opposing, first(disc))
        theirs, ours = opposing ^ flipped, own ^ flipped ^ disc
        if empties == 4:
            score = -_last_three(theirs, ours, -alpha - 1)
        else:
            score = -finish(search, theirs, ours, -alpha - 1, empties - 1)
        if score > alpha:
            return score
        best = max(best, score)
    return best
