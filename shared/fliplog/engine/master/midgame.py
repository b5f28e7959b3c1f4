"""Principal-variation search to a depth, with the table, move ordering and Multi-ProbCut."""

from numba import int64

from fliplog.engine.master import ordering, probcut, table
from fliplog.engine.master.bits import CORNERS, count, final_score, first, flips, moves, rest
from fliplog.engine.master.compiling import compiled
from fliplog.engine.master.evaluation import MAX_SCORE, evaluate
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import SEARCH, Search

UNBOUNDED = MAX_SCORE + 1
_NEXT_TO_CORNERS = 0x42C300000000C342


@compiled(int64(SEARCH, int64, int64, int64))
def one_ply(search: Search, own: int, opposing: int, beta: int) -> int:
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -one_ply(search, opposing, own, int64(UNBOUNDED))
        return DISC * final_score(own, opposing)
    best = -UNBOUNDED
    for group in (CORNERS, ~(CORNERS | _NEXT_TO_CORNERS), _NEXT_TO_CORNERS):
        left = legal & group
        while left:
            disc = left & -left
            left ^= disc
            flipped = flips(own, opposing, first(disc))
            best = max(best, -evaluate(search, opposing ^ flipped, own ^ flipped ^ disc))
            if best >= beta:
                return best
    return best


@compiled(int64(SEARCH, int64, int64, int64, int64, int64, int64))
def alpha_beta(
    search: Search, own: int, opposing: int, alpha: int, beta: int, depth: int, ply: int
) -> int:
    """Fail-soft search, void once `search.stop` is set. Ply 0 leaves its move in `best[0]`."""
    if depth <= 1 and ply:
        return one_ply(search, own, opposing, beta) if depth else evaluate(search, own, opposing)
    search.nodes += 1
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -alpha_beta(search, opposing, own, -beta, -alpha, depth, ply + 1)
        return DISC * final_score(own, opposing)

    record, narrow = table.look_up(search, own, opposing), beta == alpha + 1 and ply > 0
    if narrow and table.is_deep_enough(record, depth, search.probcut_level):
        if table.lower_of(record) >= beta:
            return table.lower_of(record)
        if table.upper_of(record) <= alpha:
            return table.upper_of(record)

    if narrow and search.probcut_level != probcut.EXACT:
        empties, near = 64 - count(own | opposing), probcut.shallow(depth)
        margin = search.margins[search.probcut_level, empties, depth]
        guess = evaluate(search, own, opposing)
        # A shallow search is tried only on the side where the bare evaluation gives it a chance.
        slack = search.margins[0, empties, 0] >> 1
        high, low = beta + margin, alpha - margin
        if guess + slack >= beta and high < MAX_SCORE:
            seen = alpha_beta(search, own, opposing, high - 1, high, near, ply) if near else guess
            if seen >= high:
                return beta
        if guess - slack <= alpha and low > -MAX_SCORE:
            seen = alpha_beta(search, own, opposing, low, low + 1, near, ply) if near else guess
            if seen <= low:
                return alpha

    best, best_move, floor = -UNBOUNDED, table.NO_MOVE, alpha
    remembered, left = table.move_of(record), 0
    while legal or left:
        # The remembered move often settles it, so the others are ranked only after it has failed.
        if remembered != table.NO_MOVE:
            square, flipped = remembered, flips(own, opposing, remembered)
            legal, remembered = legal ^ 1 << remembered, table.NO_MOVE
        else:
            while legal:
                square = first(legal)
                legal = rest(legal)
                flipped = flips(own, opposing, square)
                theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
                if depth > 2:
                    table.prefetch_bucket(search, theirs, ours)
                if depth >= (9 if narrow else 6):
                    peek, wide = int64(2 if depth >= 12 else 1), int64(UNBOUNDED)
                    worth = -alpha_beta(search, theirs, ours, -wide, wide, peek, ply + 1)
                else:
                    worth = -evaluate(search, theirs, ours)
                key = worth - 4 * ordering.mobility(theirs, ours)
                ordering.add(search, ply, left, key, square, flipped)
                left += 1
            square, flipped = ordering.take(search, ply, left)
            left -= 1

        theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
        is_first_move, score = best == -UNBOUNDED, best
        if not is_first_move:
            score = -alpha_beta(search, theirs, ours, -floor - 1, -floor, depth - 1, ply + 1)
        if is_first_move or floor < score < beta:
            score = -alpha_beta(search, theirs, ours, -beta, -floor, depth - 1, ply + 1)
        if search.stop:
            return 0
        if score > best:
            best, best_move = score, square
            if score > floor:
                floor, search.best[ply] = score, square
                if score >= beta:
                    break
    table.store(search, own, opposing, depth, alpha, beta, best, best_move)
    return best
