from itertools import count

import pytest

from fliplog.engine.bots import choose_move
from fliplog.engine.evaluation import classic_sum, square_weights
from fliplog.engine.search import search_best
from fliplog.rules import SIZES, Board, other, parse_square, parse_transcript
from tests.engine.games import play_out, random_position, share_of_points


def classic(board, mark, **limits):
    return search_best(board, mark, board.legal_moves(mark), classic_sum(board.size), **limits)


def lead_after(board, mark, square):
    """The mover's final lead, by minimax with no pruning."""
    board = board.play(mark, square)
    mover = board.next_to_move(mark)
    if mover is None:
        return board.count(mark) - board.count(other(mark))
    best = max(lead_after(board, mover, reply) for reply in board.legal_moves(mover))
    return best if mover == mark else -best


@pytest.fixture
def clock():
    """A clock that gains one second each time it is read, so that time is a count of work."""
    return count().__next__


def test_the_smallest_board_is_solved_as_a_loss_by_eight_for_black():
    assert classic(Board.start(4), "B").final_lead == -8


@pytest.mark.parametrize("size", [4, 6, 8, 12])
def test_endings_are_solved_as_plain_minimax_solves_them(size):
    for seed in range(6):
        board, mark = random_position(size, 7, seed)
        leads = {square: lead_after(board, mark, square) for square in board.legal_moves(mark)}
        choice = classic(board, mark)
        assert choice.final_lead == leads[choice.square] == max(leads.values())


def test_a_wipe_out_is_taken_with_no_deeper_search():
    board, mark = Board.start(), "B"
    for square in parse_transcript("e6f4e3f6g5d6e7f5"):
        board = board.play(mark, square)
        mark = board.next_to_move(mark)
    choice = classic(board, mark, max_depth=4)
    assert (choice.square, choice.depth) == (parse_square("c5"), 1)


@pytest.mark.parametrize("size", [8, 26])
@pytest.mark.parametrize("deadline", [0, 3, 100, 2000])
def test_no_work_is_done_past_the_deadline(clock, size, deadline):
    board, mark = random_position(size, size * size // 2, seed=1)
    assert classic(board, mark, deadline=deadline, clock=clock).square in board.legal_moves(mark)
    assert clock() <= deadline + 3


def test_an_iteration_that_cannot_finish_is_not_started(clock):
    board, mark = random_position(26, 300, seed=1)
    deadline = 3 * len(board.legal_moves(mark))
    assert classic(board, mark, deadline=deadline, clock=clock).depth == 1
    assert clock() < deadline / 2


@pytest.mark.slow
@pytest.mark.parametrize("opponent", ["greedy", "positional"])
def test_three_moves_of_foresight_beat_the_simpler_bots(opponent):
    share = share_of_points(
        lambda board, mark: classic(board, mark, max_depth=3).square,
        lambda board, mark: choose_move(opponent, board, mark, think_ms=600_000, seed=0),
        size=8,
        pairs=5,
    )
    assert share >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("opponent", ["greedy", "positional"])
def test_a_shallow_search_is_not_wiped_out_on_a_large_board(opponent):
    players = (
        lambda board, mark: classic(board, mark, max_depth=2).square,
        lambda board, mark: choose_move(opponent, board, mark, think_ms=600_000, seed=0),
    )
    for marks in ("BW", "WB"):
        final = play_out(Board.start(20), "B", dict(zip(marks, players, strict=True)))
        assert final.count(marks[0]) > 100


@pytest.mark.parametrize("evaluation", [square_weights, classic_sum])
@pytest.mark.parametrize("size", SIZES)
def test_an_evaluation_favours_no_side_and_no_direction(evaluation, size):
    evaluate = evaluation(size)
    board, _ = random_position(size, size * size // 4, seed=2)
    turned = Board.from_rows(list(zip(*reversed(board.rows()), strict=True)))
    worth = evaluate(*board.sides("B"))
    assert evaluate(*board.sides("W")) == -worth
    assert evaluate(*turned.sides("B")) == worth
