"""Endgame search: exact, or with Multi-ProbCut where time is short.

All searches but `mtdf` have a null window: they ask whether the score in discs is above `alpha`.
"""

from numba import int64

from fliplog.engine.master import ordering, probcut, table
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
from fliplog.engine.master.evaluation import MAX_SCORE, evaluate
from fliplog.engine.master.midgame import UNBOUNDED, alpha_beta, one_ply
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import SEARCH, Search

# With this few empty squares, a table or careful ordering would cost more than it saves.
FEW_EMPTIES = 6
_QUADRANTS = (0x0F0F0F0F, 0xF0F0F0F0, 0x0F0F0F0F << 32, -(0x0F0F0F10 << 32))
_NO_SCORE = -65
# The numbers of empty squares from which each technique pays for itself.
_TABLE_FROM_EMPTIES = 9
_EVALUATE_FROM_EMPTIES = 11
_SEARCH_ORDER_FROM_EMPTIES = 15
_PROBCUT_FROM_EMPTIES = 11


@inlined
def odd_regions(empty: int) -> int:
    """The quadrants with an odd number of empty squares: who moves there first also moves last."""
    odd = 0
    for quadrant in _QUADRANTS:
        odd |= quadrant & -(count(empty & quadrant) & 1)
    return odd


@inlined
def stability_bound(own: int, opposing: int, alpha: int, empties: int) -> int:
    """An upper bound on the score, from the opponent's stable discs; 64 if not worth counting."""
    if alpha >= 2 * empties - 4 and 64 - 2 * count(opposing) <= alpha:
        return 64 - 2 * count(stable(opposing, ~(own | opposing)))
    return 64


@inlined
def _last_one(own: int, square: int, alpha: int) -> int:
    opposing, lead = ~own ^ 1 << square, 2 * count(own) - 63
    flipped = flips(own, opposing, square)
    if flipped:
        return lead + 1 + 2 * count(flipped)
    upper_bound = lead + 1 if lead > 0 else lead - 1
    if upper_bound <= alpha:
        return upper_bound
    flipped = flips(opposing, own, square)
    return lead - 1 - 2 * count(flipped) if flipped else upper_bound


@inlined
def _either_of_two(own: int, opposing: int, one: int, two: int, alpha: int) -> int:
    best = _NO_SCORE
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
        if best != _NO_SCORE:
            return sign * best
        own, opposing, alpha, sign = opposing, own, -alpha - 1, -1
    return final_score(own, opposing)


@compiled(int64(int64, int64, int64))
def _last_three(own: int, opposing: int, alpha: int) -> int:
    empty, sign = ~(own | opposing), 1
    odd = odd_regions(empty)
    for _ in range(2):
        legal, best = moves(own, opposing), _NO_SCORE
        while legal:
            likely = legal & odd or legal
            disc = likely & -likely
            legal ^= disc
            flipped = flips(own, opposing, first(disc))
            score = -_last_two(opposing ^ flipped, own ^ flipped ^ disc, empty ^ disc, -alpha - 1)
            if score > alpha:
                return sign * score
            best = max(best, score)
        if best != _NO_SCORE:
            return sign * best
        own, opposing, alpha, sign = opposing, own, -alpha - 1, -1
    return final_score(own, opposing)


@compiled(int64(SEARCH, int64, int64, int64, int64))
def solve_last_few(search: Search, own: int, opposing: int, alpha: int, empties: int) -> int:
    """Solve with at most `FEW_EMPTIES` left. Odd regions come first, and in them corners."""
    search.nodes += 1
    upper_bound = stability_bound(own, opposing, alpha, empties)
    if upper_bound <= alpha:
        return upper_bound
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -solve_last_few(search, opposing, own, -alpha - 1, empties)
        return final_score(own, opposing)
    odd, best = odd_regions(~(own | opposing)), _NO_SCORE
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
            score = -solve_last_few(search, theirs, ours, -alpha - 1, empties - 1)
        if score > alpha:
            return score
        best = max(best, score)
    return best


@inlined
def _order_key(theirs: int, ours: int, square: int, odd: int) -> int:
    return 4 * (CORNERS >> square & 1) + 3 * (odd >> square & 1) - ordering.mobility(theirs, ours)


@compiled(int64(SEARCH, int64, int64, int64, int64, int64))
def _fastest_first(
    search: Search, own: int, opposing: int, alpha: int, empties: int, ply: int
) -> int:
    """Search without the table, trying first the move that leaves the opponent fewest replies."""
    search.nodes += 1
    upper_bound = stability_bound(own, opposing, alpha, empties)
    if upper_bound <= alpha:
        return upper_bound
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -_fastest_first(search, opposing, own, -alpha - 1, empties, ply + 1)
        return final_score(own, opposing)
    odd, left, best = odd_regions(~(own | opposing)), 0, _NO_SCORE
    while legal:
        square = first(legal)
        legal = rest(legal)
        flipped = flips(own, opposing, square)
        key = _order_key(opposing ^ flipped, own ^ flipped ^ 1 << square, square, odd)
        ordering.add(search, ply, left, key, square, flipped)
        left += 1
    while left and best <= alpha:
        square, flipped = ordering.take(search, ply, left)
        left -= 1
        theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
        if empties - 1 <= FEW_EMPTIES:
            best = max(best, -solve_last_few(search, theirs, ours, -alpha - 1, empties - 1))
        else:
            best = max(
                best, -_fastest_first(search, theirs, ours, -alpha - 1, empties - 1, ply + 1)
            )
    return best


@inlined
def _probcut(search: Search, own: int, opposing: int, alpha: int, empties: int, ply: int) -> int:
    """1 if a shallow search puts the score well above `alpha`, -1 if well below, else 0."""
    near = probcut.before_end(empties)
    margin = search.end_margins[search.probcut_level, empties]
    guess = evaluate(search, own, opposing)
    high, low = DISC * (alpha + 1) + margin, DISC * alpha - margin
    if guess >= DISC * alpha and high < MAX_SCORE:
        return int(alpha_beta(search, own, opposing, high - 1, high, near, ply) >= high)
    if guess < DISC * alpha and low > -MAX_SCORE:
        return -int(alpha_beta(search, own, opposing, low, low + 1, near, ply) <= low)
    return 0


@inlined
def _is_refuted(search: Search, own: int, opposing: int, alpha: int) -> bool:
    """Whether the table knows already that the score is not above `alpha`."""
    record = table.look_up(search, own, opposing)
    return (
        table.is_deep_enough(record, table.SOLVED, search.probcut_level)
        and table.upper_of(record) <= DISC * alpha
    )


@inlined
def _estimate(search: Search, theirs: int, ours: int, empties: int, ply: int) -> int:
    """Estimate a move's score for ordering. The more there is to solve, the deeper it looks."""
    if empties < _SEARCH_ORDER_FROM_EMPTIES:
        return -evaluate(search, theirs, ours)
    if empties < _SEARCH_ORDER_FROM_EMPTIES + 3:
        return -one_ply(search, theirs, ours, UNBOUNDED)
    probcut_level, search.probcut_level = search.probcut_level, 0
    depth = (empties - _SEARCH_ORDER_FROM_EMPTIES + 2) // 2
    worth = -alpha_beta(search, theirs, ours, -UNBOUNDED, UNBOUNDED, depth, ply + 1)
    search.probcut_level = probcut_level
    return worth


@compiled(int64(SEARCH, int64, int64, int64, int64, int64))
def solve_null_window(
    search: Search, own: int, opposing: int, alpha: int, empties: int, ply: int
) -> int:
    """Whether the score in discs is above `alpha`: a lower bound if so, and else an upper one.

    Meaningless once `search.stop` is set. At ply 0, a move that is above is left in `best[0]`.
    """
    if ply and empties <= FEW_EMPTIES:
        return solve_last_few(search, own, opposing, alpha, empties)
    if ply and empties < _TABLE_FROM_EMPTIES:
        return _fastest_first(search, own, opposing, alpha, empties, ply)
    search.nodes += 1
    upper_bound = stability_bound(own, opposing, alpha, empties)
    if ply and upper_bound <= alpha:
        return upper_bound
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -solve_null_window(search, opposing, own, -alpha - 1, empties, ply + 1)
        return final_score(own, opposing)

    record = table.look_up(search, own, opposing)
    if ply and table.is_deep_enough(record, table.SOLVED, search.probcut_level):
        if table.lower_of(record) > DISC * alpha:
            return table.lower_of(record) // DISC
        if table.upper_of(record) <= DISC * alpha:
            return table.upper_of(record) // DISC
    if ply and search.probcut_level != probcut.EXACT and empties >= _PROBCUT_FROM_EMPTIES:
        side = _probcut(search, own, opposing, alpha, empties, ply)
        if side:
            return alpha + 1 if side > 0 else alpha

    best, best_move, left = _NO_SCORE, table.NO_MOVE, 0
    remembered = table.move_of(record)
    while (legal or left) and best <= alpha:
        if remembered != table.NO_MOVE:
            square, flipped = remembered, flips(own, opposing, remembered)
            legal, remembered = legal ^ 1 << remembered, table.NO_MOVE
        else:
            odd, only = odd_regions(~(own | opposing)), not left and not rest(legal)
            while legal:
                square = first(legal)
                legal = rest(legal)
                flipped = flips(own, opposing, square)
                theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
                table.prefetch_bucket(search, theirs, ours)
                key = 24 * _order_key(theirs, ours, square, odd)
                if empties >= _EVALUATE_FROM_EMPTIES and not only:
                    key += _estimate(search, theirs, ours, empties, ply)
                    key += ordering.FIRST * _is_refuted(search, theirs, ours, -alpha - 1)
                ordering.add(search, ply, left, key, square, flipped)
                left += 1
            square, flipped = ordering.take(search, ply, left)
            left -= 1
        theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
        score = -solve_null_window(search, theirs, ours, -alpha - 1, empties - 1, ply + 1)
        if search.stop:
            return 0
        if score > best:
            best, best_move = score, square
    if best > alpha:
        search.best[ply] = best_move
    table.store(
        search, own, opposing, table.SOLVED, DISC * alpha, DISC * alpha + 1, DISC * best, best_move
    )
    return best


@compiled(int64(SEARCH, int64, int64, int64))
def mtdf(search: Search, own: int, opposing: int, guess: int) -> int:
    """Find the score in discs from a guess by MTD(f), and leave its move in `search.best[0]`.

    Scores are even, so asking at odd values halves the questions.
    """
    empties, lower, upper = 64 - count(own | opposing), -66, 64
    score = max(-64, min(64, guess + (guess & 1)))
    while lower < upper and not search.stop:
        alpha = score + 1 if score == lower else score - 1
        score = solve_null_window(search, own, opposing, alpha, empties, 0)
        if score > alpha:
            lower = score = min(upper, score + (score & 1))
        else:
            upper = score = max(lower, -64, score - (score & 1))
    return score
