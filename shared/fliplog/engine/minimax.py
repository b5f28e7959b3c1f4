"""Minimax with alpha-beta to a fixed depth, on bitboards."""

from collections.abc import Iterator
from math import inf
from time import perf_counter

from fliplog.engine.evaluation import Evaluation
from fliplog.rules.bitboard import Grid

WON = 1_000_000
"""A won game scores this plus the lead in discs, which is beyond every evaluation."""
UNBOUNDED = 2 * WON

# Nearer the leaves, sorting the moves costs more than the cut-offs that it brings.
_SORT_FROM_DEPTH = 3
_SORT_FROM_EMPTIES = 5
_MAX_REMEMBERED = 100_000


class OutOfTimeError(Exception):
    """The deadline passed in the middle of a search."""


class Minimax:
    """The searches for one move. Later ones try first what was best in earlier ones."""

    def __init__(self, tables: Grid, evaluate: Evaluation, deadline: float = inf) -> None:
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
        if perf_counter() > self._deadline:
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
        if len(self._best_moves) < _MAX_REMEMBERED:
            self._best_moves[position] = best_move
        return best

    def _ordered(
        self, own: int, opposing: int, moves: int, depth: int, first: int
    ) -> Iterator[int]:
        """Likely cut-offs first: the remembered move, then those that leave the fewest replies."""
        if first:
            yield first
        rest = each_bit(moves ^ first)
        empties = self._area - (own | opposing).bit_count()
        if depth < _SORT_FROM_DEPTH or empties < _SORT_FROM_EMPTIES:
            yield from rest
        else:
            yield from sorted(rest, key=lambda move: self._replies(own, opposing, move))

    def _replies(self, own: int, opposing: int, move: int) -> int:
        if perf_counter() > self._deadline:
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
