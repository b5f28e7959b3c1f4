import os
import subprocess
import sys
from functools import cache
from random import Random

import numpy as np
import pytest

from fliplog.engine.bots import choose_move
from fliplog.engine.master.loading import load
from fliplog.engine.master.weights import SHIPPED, read_weights, write_weights
from fliplog.rules import Board, Square, other
from tests.benchmarks.strength import endings


@pytest.fixture(scope="module")
def master():
    return load()


def random_game(seed):
    """Each position of a random game, with the side to move."""
    chance, board, mark = Random(seed), Board.start(), "B"
    while mark:
        yield board, mark
        board = board.play(mark, chance.choice(board.legal_moves(mark)))
        mark = board.next_to_move(mark)


@cache
def minimax(board, mark):
    if legal := board.legal_moves(mark):
        return max(-minimax(board.play(mark, square), other(mark)) for square in legal)
    if board.can_move(other(mark)):
        return -minimax(board, other(mark))
    lead = board.count(mark) - board.count(other(mark))
    return lead + int(np.sign(lead)) * (64 - board.count("B") - board.count("W"))


def test_vector_moves_flips_and_stable_discs_agree_with_the_rules(master):
    import numba

    from fliplog.engine.master import bits

    @numba.njit
    def ask(own, opposing, square):
        firm = bits.stable(own, ~(own | opposing))
        return bits.moves(own, opposing), bits.flips(own, opposing, square), firm

    ever_stable = 0
    for seed in range(25):
        stable = {"B": 0, "W": 0}
        for board, mark in random_game(seed):
            sides = list(map(bits.signed, board.sides(mark)))
            assert stable[mark] & ~sides[0] == 0, "a stable disc was flipped"
            for at in (at for at in range(64) if not board.at(divmod(at, 8))):
                legal, flipped, stable[mark] = ask(*sides, at)
                assert flipped == bits.bitboard(board.flips(mark, divmod(at, 8)))
            assert legal == bits.bitboard(board.legal_moves(mark))
            ever_stable |= stable[mark]
    assert ever_stable == -1


@pytest.mark.slow
def test_small_endings_are_solved_as_plain_minimax_solves_them(master):
    for seed in range(40):
        for board, mark in list(random_game(seed))[52:]:
            for mover in (mark, other(mark)):
                verdict = master.solve(*board.sides(mover))
                assert (verdict.score, verdict.exact) == (minimax(board, mover), True)
                if verdict.move is not None:
                    after = board.play(mover, divmod(verdict.move, 8))
                    assert -minimax(after, other(mover)) == verdict.score


@pytest.mark.slow
@pytest.mark.outside_data("endgames", "wthor")
def test_the_quicker_ffo_positions_and_a_wthor_ending_are_exact(master):
    known = endings.ffo(1, 26) + endings.ffo(40, 40) + endings.wthor(8)[7:]
    assert [n for n, ending in enumerate(known) if not endings.solve(ending)[0]] == []


def test_a_position_and_its_mirror_images_are_worth_the_same(master):
    for board, mark in list(random_game(1))[:45:4]:
        rows = board.rows()
        images = (rows, rows[::-1], [row[::-1] for row in rows], list(zip(*rows, strict=True)))
        scores = set()
        for image in images:
            master.forget()
            scores.add(master.assess(*Board.from_rows(image).sides(mark), 1).score)
        assert len(scores) == 1


def test_with_no_time_at_all_there_is_still_a_legal_move(master):
    for board, mark in random_game(2):
        move = master.choose(*board.sides(mark), think_ms=0).move
        assert divmod(move, 8) in board.legal_moves(mark)


def test_even_a_shallow_search_beats_positional_every_time(master):
    for seed in range(6):
        ours, (board, mark) = "BW"[seed % 2], list(random_game(seed))[4]
        while mark:
            if mark == ours:
                square = Square(*divmod(master.assess(*board.sides(mark), 4).move, 8))
            else:
                square = choose_move("positional", board, mark, 60_000, seed)
            board = board.play(mark, square)
            mark = board.next_to_move(mark)
        assert board.count(ours) > board.count(other(ours))


def test_the_weights_are_small_and_survive_their_file(tmp_path):
    assert SHIPPED.stat().st_size < 5_000_000
    shipped = read_weights()
    write_weights(shipped, tmp_path / "again.npz")
    assert all(map(np.array_equal, read_weights(tmp_path / "again.npz"), shipped))


@pytest.mark.slow
def test_training_learns_and_is_the_same_on_any_number_of_cores(master):
    from fliplog.engine.master.training import course, fitting, spread

    phases = (course.Phase(2, 1000, 1, 8, 1.0, 2, 1.0),)
    held_out = course.Phase(1, 200, 1, 8, 1.0, 0, 0)
    kept = []
    errors = [course.train(7, 1, cores, print, kept.append, phases, held_out) for cores in (1, 2)]
    assert errors[0] == errors[1]
    assert all(map(np.array_equal, *kept))
    games = course.selfplay.play(kept[0], 200, held_out, (9,))
    blank = fitting.Learner(7).weights(spread.UNKNOWN)
    assert course.errors(games, kept[0])[6] < 0.7 * course.errors(games, blank)[6]


@pytest.mark.slow
def test_a_second_process_compiles_nothing_and_nothing_is_written_to_the_package(master):
    script = (
        "from fliplog.engine.master import loading; assert loading.is_cached(); loading.load();"
        "from fliplog.engine.master.endgame import solve_null_window as search;"
        "assert not search.stats.cache_misses"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)
    assert not list(SHIPPED.parent.rglob("*.nb[ic]"))
