"""Searching to the end of the game: exactly, or with Multi-ProbCut where time is short."""

from numba import int64

from fliplog.engine.master import ordering, probcut, table
from fliplog.engine.master.bits import CORNERS, count, final_score, first, flips, moves, rest
from fliplog.engine.master.compiling import compiled, inlined
from fliplog.engine.master.evaluation import SURE, evaluate
from fliplog.engine.master.last_squares import FEW, ceiling, finish, odd_regions
from fliplog.engine.master.midgame import UNBOUNDED, look_ahead, one_ply
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import SEARCH, Search

# From how many empty squares on each aid pays for itself.
_TABLE, _EVALUATION, _LOOKING_AHEAD, _PROBCUT = 9, 11, 15, 11


@inlined
def _quickness(theirs: int, ours: int, square: int, odd: int) -> int:
    return 4 * (CORNERS >> square & 1) + 3 * (odd >> square & 1) - ordering.freedom(theirs, ours)


@compiled(int64(SEARCH, int64, int64, int64, int64, int64))
def _fastest_first(
    search: Search, own: int, opposing: int, alpha: int, empties: int, ply: int
) -> int:
    """Below the table's range: first the move that leaves the opponent the fewest."""
    search.nodes += 1
    most = ceiling(own, opposing, alpha, empties)
    if most <= alpha:
        return most
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -_fastest_first(search, opposing, own, -alpha - 1, empties, ply + 1)
        return final_score(own, opposing)
    odd, left, best = odd_regions(~(own | opposing)), 0, -65
    while legal:
        square = first(legal)
        legal = rest(legal)
        flipped = flips(own, opposing, square)
        key = _quickness(opposing ^ flipped, own ^ flipped ^ 1 << square, square, odd)
        ordering.add(search, ply, left, key, square, flipped)
        left += 1
    while left and best <= alpha:
        square, flipped = ordering.take(search, ply, left)
        left -= 1
        theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
        if empties - 1 <= FEW:
            best = max(best, -finish(search, theirs, ours, -alpha - 1, empties - 1))
        else:
            best = max(
                best, -_fastest_first(search, theirs, ours, -alpha - 1, empties - 1, ply + 1)
            )
    return best


@inlined
def _foreseen(search: Search, own: int, opposing: int, alpha: int, empties: int, ply: int) -> int:
    """1 if a shallow search puts the score well above `alpha`, -1 if well below, else 0."""
    near = probcut.before_end(empties)
    margin, guess = search.end_margins[search.caution, empties], evaluate(search, own, opposing)
    high, low = DISC * (alpha + 1) + margin, DISC * alpha - margin
    if guess >= DISC * alpha and high < SURE:
        return int(look_ahead(search, own, opposing, high - 1, high, near, ply) >= high)
    if guess < DISC * alpha and low > -SURE:
        return -int(look_ahead(search, own, opposing, low, low + 1, near, ply) <= low)
    return 0


@inlined
def _is_refuted(search: Search, own: int, opposing: int, alpha: int) -> bool:
    """Whether the table knows already that the score is not above `alpha`."""
    note = table.look_up(search, own, opposing)
    return (
        table.suffices(note, table.SOLVED, search.caution) and table.upper_of(note) <= DISC * alpha
    )


@inlined
def _promise(search: Search, theirs: int, ours: int, empties: int, ply: int) -> int:
    """What the evaluation makes of a move: the more there is to solve, the further it looks."""
    if empties < _LOOKING_AHEAD:
        return -evaluate(search, theirs, ours)
    if empties < _LOOKING_AHEAD + 3:
        return -one_ply(search, theirs, ours, UNBOUNDED)
    caution, search.caution = search.caution, 0
    depth = (empties - _LOOKING_AHEAD + 2) // 2
    worth = -look_ahead(search, theirs, ours, -UNBOUNDED, UNBOUNDED, depth, ply + 1)
    search.caution = caution
    return worth


@compiled(int64(SEARCH, int64, int64, int64, int64, int64))
def prove(search: Search, own: int, opposing: int, alpha: int, empties: int, ply: int) -> int:
    """Whether the score in discs is above `alpha`: a lower bound if so, and else an upper one.

    Meaningless once `search.stop` is set. At ply 0, a move that is above is left in `best[0]`.
    """
    if ply and empties <= FEW:
        return finish(search, own, opposing, alpha, empties)
    if ply and empties < _TABLE:
        return _fastest_first(search, own, opposing, alpha, empties, ply)
    search.nodes += 1
    most = ceiling(own, opposing, alpha, empties)
    if ply and most <= alpha:
        return most
    legal = moves(own, opposing)
    if not legal:
        if moves(opposing, own):
            return -prove(search, opposing, own, -alpha - 1, empties, ply + 1)
        return final_score(own, opposing)

    note = table.look_up(search, own, opposing)
    if ply and table.suffices(note, table.SOLVED, search.caution):
        if table.lower_of(note) > DISC * alpha:
            return table.lower_of(note) // DISC
        if table.upper_of(note) <= DISC * alpha:
            return table.upper_of(note) // DISC
    if ply and search.caution != probcut.EXACT and empties >= _PROBCUT:
        side = _foreseen(search, own, opposing, alpha, empties, ply)
        if side:
            return alpha + 1 if side > 0 else alpha

    best, best_move, left = -65, table.NO_MOVE, 0
    remembered = table.move_of(note)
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
                table.expect(search, theirs, ours)
                key = 24 * _quickness(theirs, ours, square, odd)
                if empties >= _EVALUATION and not only:
                    key += _promise(search, theirs, ours, empties, ply)
                    key += ordering.FIRST * _is_refuted(search, theirs, ours, -alpha - 1)
                ordering.add(search, ply, left, key, square, flipped)
                left += 1
            square, flipped = ordering.take(search, ply, left)
            left -= 1
        theirs, ours = opposing ^ flipped, own ^ flipped ^ 1 << square
        score = -prove(search, theirs, ours, -alpha - 1, empties - 1, ply + 1)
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
def settle(search: Search, own: int, opposing: int, guess: int) -> int:
    """The score in discs, closed in on from a guess (MTD(f)), and its move in `search.best[0]`.

    Scores are even, so asking at odd values halves the questions.
    """
    empties, lower, upper = 64 - count(own | opposing), -66, 64
    score = max(-64, min(64, guess + (guess & 1)))
    while lower < upper and not search.stop:
        alpha = score + 1 if score == lower else score - 1
        score = prove(search, own, opposing, alpha, empties, 0)
        if score > alpha:
            lower = score = min(upper, score + (score & 1))
        else:
            upper = score = max(lower, -64, score - (score & 1))
    return score
