"""Other people's game records, read from the folder that FLIPLOG_TEST_DATA names.

docs/development.md says where they come from, and how the folder is laid out.
"""

import os
import struct
from itertools import islice
from pathlib import Path

from fliplog.rules import Square
from tests.support.referee import Referee

SETTING = "FLIPLOG_TEST_DATA"
# Read on import, because each test runs with the FLIPLOG_* variables cleared.
FOLDER = Path(os.environ[SETTING]).resolve() if os.environ.get(SETTING) else None
WTHOR_HEADER_BYTES = 16
WTHOR_GAME = struct.Struct("<6xBx60s")


def has_data(*parts):
    return FOLDER is not None and FOLDER.joinpath(*parts).exists()


def data_path(*parts):
    """A file or folder of the outside data. A test names it in its `outside_data` marker."""
    if not has_data(*parts):
        raise FileNotFoundError(f"Set {SETTING} to a folder that has {Path(*parts)}")
    return FOLDER.joinpath(*parts)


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
