from functools import cache

import pytest

from fliplog.engine.bots import choose_move
from fliplog.engine.endgame import count_empties, solve, solve_in_python
from fliplog.engine.search import OutOfTimeError
from fliplog.rules import Board, other
from tests.engine.games import random_position


@cache
def worth(board, mark):
    """By trying everything, with none of the engine's code."""
    if moves := board.legal_moves(mark):
        return max(worth_of(board, mark, square) for square in moves)
    if board.can_move(other(mark)):
        return -worth(board, other(mark))
    lead = board.count(mark) - board.count(other(mark))
    return lead + count_empties(board) * ((lead > 0) - (lead < 0))


def worth_of(board, mark, square):
    return -worth(board.play(mark, square), other(mark))


@pytest.mark.parametrize("size", [4, 6, 8, 10])
def test_a_solution_is_what_trying_everything_gives(size):
    for seed in range(8):
        board, _ = random_position(size, 6, seed)
        for mark in "BW":
            square, score = solve(board, mark)
            assert score == worth(board, mark)
            assert worth_of(board, mark, square) == score if square else not board.can_move(mark)


def test_playing_out_stops_at_its_deadline():
    with pytest.raises(OutOfTimeError):
        solve_in_python(Board.start(26), "B", deadline=0)


@pytest.mark.parametrize("ours", "BW")
def test_master_is_perfect_on_the_smallest_board_against_every_line_even_with_no_time(ours):
    @cache
    def follow(board, mark):
        squares = board.legal_moves(mark)
        if mark == ours:
            squares = [choose_move("master", board, mark, think_ms=1, seed=0)]
            assert worth_of(board, mark, squares[0]) == worth(board, mark)
        for after in (board.play(mark, square) for square in squares):
            if mover := after.next_to_move(mark):
                follow(after, mover)

    follow(Board.start(4), "B")


@pytest.mark.parametrize("size", [6, 8, 10])
def test_master_ends_a_game_perfectly(size):
    for seed in range(4):
        board, mark = random_position(size, 7, seed)
        square = choose_move("master", board, mark, think_ms=600_000)
        assert worth_of(board, mark, square) == worth(board, mark)
