"""Search in plain Python, for any size: alpha-beta minimax under iterative deepening."""

from collections.abc import Callable, Iterator, Sequence
from math import inf, sqrt
from time import perf_counter

from msgspec import Struct

from fliplog.engine.evaluation import Evaluation
from fliplog.rules import Board, Mark, Square
from fliplog.rules.bitboard import Grid, grid

WON = 1_000_000
"""A won game scores this plus the lead in discs, which is beyond every evaluation."""
UNBOUNDED = 2 * WON

# Nearer the leaves, sorting the moves costs more than the cut-offs that it brings.
_SORT_FROM_DEPTH = 3
_SORT_FROM_EMPTIES = 5
_MAX_CACHED_MOVES = 100_000
# Playing an ending out needs no evaluation and has few moves to try, so going this much further
# to reach the end costs about as much as one more ordinary iteration.
_LEAP_TO_THE_END = 6
# With so few squares left, a proven result is worth searching on for the best margin.
_EXACT_MARGIN_EMPTIES = 12
_MIN_GROWTH = 2.5


class OutOfTimeError(Exception):
    """The deadline passed in the middle of a search."""


class Minimax:
    """Fixed-depth alpha-beta searches for one move. Each tries earlier ones' best moves first."""

    def __init__(
        self,
        tables: Grid,
        evaluate: Evaluation,
        deadline: float = inf,
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        self._clock = clock
        self._tables = tables
        self._evaluate = evaluate
        self._deadline = deadline
        self._area = tables.size**2
        self._best_moves: dict[int, int] = {}

    def score_move(
        self, own: int, opposing: int, move: int, depth: int, alpha: int, beta: int
    ) -> int:
        """The worth of the one-bit `move`, `depth` discs ahead; a skip uses no depth.

        Exact between `alpha` and `beta`, a bound outside them. Raises OutOfTimeError within one
        position's work of the deadline.
        """
        if self._clock() > self._deadline:
            raise OutOfTimeError
        flipped = self._tables.flips(own, opposing, move.bit_length() - 1)
        return -self._score(opposing ^ flipped, own | flipped | move, depth - 1, -beta, -alpha)

    def _score(self, own: int, opposing: int, depth: int, alpha: int, beta: int) -> int:
        tables = self._tables
        if depth == 0:
            if own | opposing != tables.full and (
                tables.can_move(own, opposing) or tables.can_move(opposing, own)
            ):
                return self._evaluate(own, opposing)
            return _final_score(own, opposing)
        moves = tables.moves(own, opposing)
        if not moves:
            if tables.can_move(opposing, own):
                return -self._score(opposing, own, depth, -beta, -alpha)
            return _final_score(own, opposing)

        position = own << self._area | opposing
        best, best_move = -UNBOUNDED, 0
        for move in self._ordered(own, opposing, moves, depth, self._best_moves.get(position, 0)):
            score = self.score_move(own, opposing, move, depth, alpha, beta)
            if score > best:
                best, best_move = score, move
                if score >= beta:
                    break
                alpha = max(alpha, score)
        # It stops growing when full: evicting would cost time at every node.
        if len(self._best_moves) < _MAX_CACHED_MOVES:
            self._best_moves[position] = best_move
        return best

    def _ordered(
        self, own: int, opposing: int, moves: int, depth: int, first: int
    ) -> Iterator[int]:
        """Order moves for cut-offs: the remembered one, then those leaving the fewest replies."""
        if first:
            yield first
        rest = each_bit(moves ^ first)
        empties = self._area - (own | opposing).bit_count()
        if depth < _SORT_FROM_DEPTH or empties < _SORT_FROM_EMPTIES:
            yield from rest
        else:
            yield from sorted(rest, key=lambda move: self._replies(own, opposing, move))

    def _replies(self, own: int, opposing: int, move: int) -> int:
        if self._clock() > self._deadline:
            raise OutOfTimeError
        flipped = self._tables.flips(own, opposing, move.bit_length() - 1)
        return self._tables.moves(opposing ^ flipped, own | flipped | move).bit_count()


def _final_score(own: int, opposing: int) -> int:
    lead = own.bit_count() - opposing.bit_count()
    return lead + WON if lead > 0 else lead - WON if lead < 0 else 0


def each_bit(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest
        bits ^= lowest


class Choice(Struct, frozen=True):
    """A move, and the depth of the last search that was finished: 0 if none was."""

    square: Square
    depth: int = 0
    final_lead: int | None = None
    """The mover's lead in discs after perfect play, if the ending was solved."""


def search_best(
    board: Board,
    mark: Mark,
    candidates: Sequence[Square],
    evaluate: Evaluation,
    *,
    max_depth: int | None = None,
    deadline: float = inf,
    clock: Callable[[], float] = perf_counter,
) -> Choice:
    """Find the best of the legal `candidates` by iterative deepening. Their order breaks ties.

    `deadline` is a reading of `clock`. Without one the choice is deterministic.
    """
    tables = grid(board.size)
    minimax = Minimax(tables, evaluate, deadline, clock)
    own, opposing = board.sides(mark)
    empties = board.size**2 - (own | opposing).bit_count()
    last_depth = min(empties, max_depth or empties)
    growth = max(_MIN_GROWTH, sqrt(len(candidates)))
    ranked, depth, finished = list(candidates), 1, 0

    while True:
        started, best = clock(), -UNBOUNDED
        try:
            for square in tuple(ranked):
                move = tables.bits([square])
                score = minimax.score_move(own, opposing, move, depth, best, UNBOUNDED)
                if score > best:
                    best = score
                    ranked.remove(square)
                    ranked.insert(0, square)
        except OutOfTimeError:
            # The last iteration's choice was tried first, so whatever displaced it is better.
            return Choice(ranked[0], finished)
        if depth == empties:
            return Choice(ranked[0], depth, _lead_in_discs(best))

        now, finished, proven = clock(), depth, abs(best) > WON
        if (
            depth == last_depth
            or (proven and empties > _EXACT_MARGIN_EMPTIES)
            or now + (now - started) * growth > deadline
        ):
            return Choice(ranked[0], depth)
        leap = proven or (depth > 1 and empties <= depth + _LEAP_TO_THE_END)
        depth = last_depth if leap else depth + 1


def _lead_in_discs(final_score: int) -> int:
    return final_score - WON if final_score > 0 else final_score + WON if final_score < 0 else 0
