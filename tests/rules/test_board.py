from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fliplog.rules import SIZES, Board, IllegalMoveError
from tests.support.outside import archive_score, finished_wthor_games
from tests.support.referee import Referee

sizes = st.sampled_from(SIZES)
seeds = st.integers(0, 2**32)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(sizes, seeds)
@example(4, 0)
@example(26, 0)
def test_a_random_game_agrees_with_the_referee_at_every_move(size, seed):
    random, referee, board, mark = Random(seed), Referee(size), Board.start(size), "B"
    while mark:
        moves = board.legal_moves(mark)
        assert list(moves) == referee.legal_moves(mark)
        square = random.choice(moves)
        assert list(board.flips(mark, square)) == referee.play(square)
        board = board.play(mark, square)
        mark = board.next_to_move(mark)
        assert mark == referee.to_move
        assert [list(row) for row in board.rows()] == referee.cells
    assert [board.count(mark) for mark in "BW"] == [referee.count(mark) for mark in "BW"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(sizes, seeds, st.tuples(*[st.integers(1, 20)] * 3))
def test_scattered_discs_agree_with_the_referee_on_and_off_the_board(size, seed, weights):
    random, referee = Random(seed), Referee(size)
    referee.cells = [random.choices(["B", "W", None], weights, k=size) for _ in range(size)]
    board = Board.from_rows(referee.cells)
    squares = [(row, col) for row in range(-1, size + 1) for col in range(-1, size + 1)]
    for mark in "BW":
        assert list(board.legal_moves(mark)) == referee.legal_moves(mark)
        assert board.can_move(mark) == referee.can_move(mark)
        for square in squares:
            assert list(board.flips(mark, square)) == referee.flips(mark, square)


@pytest.mark.outside_data("wthor")
def test_tournament_games_end_on_the_archives_score():
    games = finished_wthor_games(300)
    assert len(games) == 300
    for moves, black_score in games:
        board, mark = Board.start(), "B"
        for square in moves:
            board = board.play(mark, square)
            mark = board.next_to_move(mark)
        assert mark is None
        assert archive_score(board.count("B"), board.count("W")) == black_score


def test_a_player_with_no_move_is_skipped():
    assert Board.from_rows(["BW..", "....", "....", "...."]).next_to_move("B") == "B"


def test_the_game_ends_when_neither_can_move_though_squares_are_empty():
    assert Board.from_rows(["B..W", "....", "....", "...."]).next_to_move("B") is None


@pytest.mark.parametrize("square", [(0, 0), (3, 3), (3, 4), (-1, 3), (2, 11), (8, 0)])
def test_a_move_that_flips_nothing_is_refused(square):
    with pytest.raises(IllegalMoveError, match="Black cannot play"):
        Board.start().play("B", square)


@pytest.mark.parametrize("size", [-4, 0, 2, 7, 28])
def test_a_size_outside_the_rules_is_refused(size):
    with pytest.raises(ValueError, match="even, from 4 to 26"):
        Board.start(size)


def test_ragged_rows_are_refused():
    with pytest.raises(ValueError, match="as many columns as rows"):
        Board.from_rows(["....", "...", "....", "...."])


@pytest.mark.parametrize("square", [(0, 8), (8, 0), (1, -1), (10**10, 0)])
def test_no_disc_can_be_put_off_the_board(square):
    with pytest.raises(ValueError, match="off the board"):
        Board.start().with_discs("B", [square])
