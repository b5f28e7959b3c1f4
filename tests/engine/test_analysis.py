from random import Random

import pytest

from fliplog.engine.analysis import analyze
from fliplog.engine.endgame import count_empties, solve, solve_in_python
from fliplog.rules import Board, other, parse_square, parse_transcript
from tests.engine.games import random_position


def game(board, mark, choose):
    placements = []
    while mark:
        placements.append((board, mark, choose(board, mark)))
        board = board.play(mark, placements[-1][2])
        mark = board.next_to_move(mark)
    return placements, board


def at_random(seed):
    random = Random(seed)
    return lambda board, mark: random.choice(board.legal_moves(mark))


@pytest.mark.parametrize(("size", "empties"), [(4, 12), (6, 9), (8, 14)])
def test_in_an_exact_ending_the_discs_lost_add_up_to_the_result(size, empties):
    board, mark = random_position(size, empties, seed=1)
    placements, final = game(board, mark, at_random(1))
    found = analyze(size, placements)
    assert all(review.exact and review.lost >= 0 for review in found.moves)
    swing = found.discs_lost[other(mark)] - found.discs_lost[mark]
    assert solve(board, mark).score + swing == solve_in_python(final, mark).score
    for (before, mover, _), review in zip(placements, found.moves, strict=True):
        after = before.play(mover, parse_square(review.best_move))
        assert -solve(after, other(mover)).score == review.best_score


def test_perfect_play_loses_nothing_and_has_no_turning_point():
    placements, _ = game(Board.start(4), "B", lambda board, mark: solve(board, mark).square)
    found = analyze(4, placements)
    assert (found.discs_lost, found.turning_point) == ({"B": 0, "W": 0}, None)
    assert all(review.best_move == review.move for review in found.moves)


def test_the_turning_point_is_the_move_that_threw_the_win_away():
    found = analyze(4, white_errs_at_once())
    assert found.turning_point == 2
    assert found.moves[1].best_score > 0 > found.moves[1].score


def test_a_game_that_was_lost_all_along_turns_on_the_losers_costliest_estimate():
    board = Board.from_rows(["B....B", "..W...", "..WW..", ".BWWB.", "..B...", "B....B"])
    found = analyze(6, game(board, "W", at_random(4))[0][:6])
    ours = [review for review in found.moves if review.mark == "W"]
    assert all(review.best_score < -150 for review in ours)
    assert found.turning_point == max(ours, key=lambda review: review.lost).turn_number


def test_the_same_game_gets_the_same_analysis():
    placements = game(Board.start(), "B", at_random(2))[0][:6]
    first = analyze(8, placements)
    assert first == analyze(8, placements)
    assert {(review.unit, review.exact) for review in first.moves} == {("discs", False)}


def test_other_sizes_are_judged_in_points_which_never_count_as_discs():
    found = analyze(10, game(Board.start(10), "B", at_random(3))[0][:12])
    assert found.engine == "classic" and {review.unit for review in found.moves} == {"points"}
    assert any(review.lost for review in found.moves)
    assert found.discs_lost == {"B": 0, "W": 0}


def white_errs_at_once():
    """A 4×4 game, which White wins by perfect play, and here throws away with move 2."""

    def choose(board, mark):
        if count_empties(board) != 11:
            return solve(board, mark).square
        return max(board.legal_moves(mark), key=lambda at: solve(board.play(mark, at), "B").score)

    return game(Board.start(4), "B", choose)[0]


@pytest.mark.parametrize("early_loser", [None, "W"])
def test_an_imposed_move_is_neither_a_mistake_nor_the_turning_point(early_loser):
    found = analyze(4, white_errs_at_once(), imposed=2, early_loser=early_loser)
    assert [review.opening for review in found.moves[:3]] == [True, True, False]
    assert found.moves[1].score < 0 and found.moves[1].best_move == found.moves[1].move
    assert (found.discs_lost, found.turning_point) == ({"B": 0, "W": 0}, None)


def test_a_game_that_ended_early_never_turns_on_the_winners_move():
    found = analyze(4, white_errs_at_once()[:4], early_loser="B")
    assert (found.turning_point, found.loser_was_losing) == (None, False)


def test_a_game_that_ended_early_turns_on_the_move_that_lost_the_position():
    found = analyze(4, white_errs_at_once()[:4], early_loser="W")
    assert (found.turning_point, found.loser_was_losing) == (2, True)


def test_a_decided_game_never_turns_on_a_move_of_the_winner():
    moves = iter(parse_transcript("e4c5b6f4b3d2e1a3d5e3b4a4a5a6a2a1f3f2e5c1d1f1e2c6f5f6e6c2b2d6"))
    games = [game(Board.start(6), "B", lambda board, mark: next(moves))]
    games += [game(Board.start(6), "B", at_random(seed)) for seed in range(3)]
    for placements, final in games:
        found = analyze(6, placements)
        if found.turning_point and final.count("B") != final.count("W"):
            assert found.moves[found.turning_point - 1].mark == min("BW", key=final.count)
