"""Perfect play to the end of a game, on any size of board."""

from math import inf
from time import perf_counter
from typing import NamedTuple

from fliplog.engine.master.loading import load
from fliplog.engine.search import OutOfTimeError, each_bit
from fliplog.rules import Board, Mark, Square
from fliplog.rules.bitboard import grid

ENGINE_SIZE = 8
"""The one size that the compiled engine plays."""

_SORT_FROM_EMPTIES = 5


class Solution(NamedTuple):
    """A best move (None if there is none) and the final lead; empty squares go to the winner."""

    square: Square | None
    score: int


def count_empties(board: Board) -> int:
    return board.size**2 - (board.black | board.white).bit_count()


def solve(board: Board, mark: Mark) -> Solution:
    """A best move for `mark`, however long that takes. On 8×8 this loads the compiled engine."""
    if board.size != ENGINE_SIZE:
        return solve_in_python(board, mark)
    move, score, *_ = load().solve(*board.sides(mark))
    return Solution(None if move is None else Square(*divmod(move, ENGINE_SIZE)), round(score))


def solve_in_python(board: Board, mark: Mark, deadline: float = inf) -> Solution:
    """Solve by alpha-beta in plain Python. Raises OutOfTimeError past a `perf_counter` reading."""
    tables, area = grid(board.size), board.size**2
    moves, flips = tables.moves, tables.flips

    def after(own: int, opposing: int, move: int) -> tuple[int, int, int]:
        if perf_counter() > deadline:
            raise OutOfTimeError
        flipped = flips(own, opposing, move.bit_length() - 1)
        return opposing ^ flipped, own | flipped | move, move

    def search(own: int, opposing: int, empties: int, alpha: int, beta: int) -> tuple[int, int]:
        """The score, which is only a bound outside the window, and the move's bit."""
        legal = empties and moves(own, opposing)
        if not legal:
            if empties and tables.can_move(opposing, own):
                return -search(opposing, own, empties, -beta, -alpha)[0], 0
            return tables.final_lead(own, opposing), 0
        options = [after(own, opposing, move) for move in each_bit(legal)]
        if empties >= _SORT_FROM_EMPTIES:
            options.sort(key=lambda option: moves(option[0], option[1]).bit_count())
        best, best_move = -area - 1, 0
        for theirs, ours, move in options:
            score = -search(theirs, ours, empties - 1, -beta, -max(alpha, best))[0]
            if score > best:
                best, best_move = score, move
                if score >= beta:
                    break
        return best, best_move

    score, move = search(*board.sides(mark), count_empties(board), -area, area)
    return Solution(tables.listed(move)[0] if move else None, score)
