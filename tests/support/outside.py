"""Other people's game records, read from a folder beside the checkout where there is one."""

import struct
from itertools import islice
from pathlib import Path

import pytest

from fliplog.rules import Square
from tests.support.referee import Referee

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
WTHOR_HEADER_BYTES = 16
WTHOR_GAME = struct.Struct("<6xBx60s")


def data_path(*parts):
    """A file or folder of the outside data. Skips the test where it is absent."""
    path = DATA.joinpath(*parts)
    if not path.exists():
        pytest.skip(f"outside data is absent: {path}")
    return path


def finished_wthor_games(count):
    """`(moves, black_score)` for tournament games played to the end, newest year first.

    Passes are left out of the moves. Compare the score with `archive_score`.
    """
    finished = (game for game in _wthor_games() if _is_finished(game[0]))
    return list(islice(finished, count))


def archive_score(black_discs, white_discs):
    """Black's score as WTHOR keeps it: empty squares go to the winner, and a draw shares them."""
    if black_discs == white_discs:
        return 32
    return 64 - white_discs if black_discs > white_discs else black_discs


def _wthor_games():
    for path in sorted(data_path("wthor").glob("*.wtb"), reverse=True):
        for black_score, codes in WTHOR_GAME.iter_unpack(path.read_bytes()[WTHOR_HEADER_BYTES:]):
            moves = tuple(Square(code // 10 - 1, code % 10 - 1) for code in codes if code)
            yield moves, black_score


def _is_finished(moves):
    if len(moves) == 60:
        return True
    referee = Referee()
    for square in moves:
        referee.play(square)
    return referee.to_move is None
