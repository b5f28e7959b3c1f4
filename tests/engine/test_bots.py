from itertools import count

import pytest

from fliplog.engine.bots import BOTS, choose_move, warm_up
from fliplog.engine.master.loading import load
from fliplog.engine.master.weights import read_weights
from fliplog.rules import SIZES, Board
from fliplog.rules.bitboard import grid
from tests.engine.games import play_out, random_position, share_of_points

AMPLE_MS = 600_000


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
def test_every_bot_moves_legally_however_little_time_it_has(size):
    for empties in (size * size - 4, size * size // 2, 2):
        board, mark = random_position(size, empties, seed=size)
        for bot in BOTS:
            for think_ms in (0, 5):
                assert choose_move(bot, board, mark, think_ms, seed=1) in board.legal_moves(mark)


@pytest.mark.parametrize("bot", BOTS)
def test_the_seed_decides_among_equal_moves(bot):
    board = Board.start(4)

    def choices():
        return [choose_move(bot, board, "B", AMPLE_MS, seed) for seed in range(6)]

    first = choices()
    assert len(set(first)) > 1
    assert choices() == first


def test_greedy_flips_the_most_discs():
    for seed in range(20):
        board, mark = random_position(8, 30, seed)
        most = max(len(board.flips(mark, square)) for square in board.legal_moves(mark))
        assert len(board.flips(mark, choose_move("greedy", board, mark, seed=seed))) == most


def test_positional_prefers_a_corner_to_more_flips():
    board = Board.from_rows([".WB...", "......", "......", "BWWW..", "......", "..WW.."])
    assert choose_move("greedy", board, "B") == (3, 4)
    assert choose_move("positional", board, "B", AMPLE_MS) == (0, 0)


@pytest.mark.parametrize("bot", ["classic", "master"])
def test_perfect_play_on_the_smallest_board_gives_white_eleven_to_three(bot):
    def player(board, mark):
        return choose_move(bot, board, mark, AMPLE_MS, seed=0)

    final = play_out(Board.start(4), "B", {"B": player, "W": player})
    assert (final.count("W"), final.count("B")) == (11, 3)


def test_master_beats_positional_on_the_usual_board():
    def master(board, mark):
        return divmod(load().assess(*board.sides(mark), 6).move, 8)

    def positional(board, mark):
        return choose_move("positional", board, mark, AMPLE_MS, seed=0)

    load().forget()
    assert share_of_points(master, positional, size=8, pairs=3) == 1


def test_master_looks_at_its_moves_even_with_no_time_at_all():
    load()
    from fliplog.engine.master.player import Master

    master = Master(read_weights(), first_pass_seconds=60)
    for seed in range(20):
        board, mark = random_position(8, 40, seed)
        assert master.choose(*board.sides(mark), think_ms=0).depth >= 1


@pytest.mark.timeout(60)
def test_a_forced_move_is_played_at_once_however_much_time_there_is():
    positions = (random_position(8, 40, seed) for seed in count())
    board, mark = next(each for each in positions if len(each[0].legal_moves(each[1])) == 1)
    assert (choose_move("classic", board, mark, AMPLE_MS),) == board.legal_moves(mark)


def test_warming_up_builds_the_tables_of_every_size():
    warm_up()
    assert grid.cache_info().currsize == len(SIZES)


def test_an_unknown_bot_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="no bot 'clasic'; choose from random, greedy"):
        choose_move("clasic", Board.start(), "B")


def test_a_player_with_no_move_is_told_so():
    with pytest.raises(ValueError, match="White has no legal move"):
        choose_move("classic", Board.from_rows(["BW..", "....", "....", "...."]), "W")
