import pytest

from fliplog.records.reading.formats import ggf_sgf
from fliplog.records.reading.lines import Line
from fliplog.rules import transcript


def read(text):
    """The games in the text, and the places warned of."""
    places = []
    lines = [Line(*line) for line in enumerate(text.splitlines(keepends=True), 1)]
    return list(ggf_sgf.games(lines, lambda place, _: places.append(place))), places


def one(text):
    (found,), places = read(text)
    assert (found.problem, places) == (None, [])
    return found.record


def problem(text):
    (found,), _ = read(text)
    assert found.record is None
    return found.problem


def wide(text):
    return "".join(chr(ord(letter) + 0xFEE0) if letter != " " else "\u3000" for letter in text)


@pytest.mark.parametrize("result", ["", "RE[B+R]", "RE[B+]", "RE[?]"])
def test_resign_as_a_move_ends_the_game(result):
    record = one(f"(;GM[2]{result};B[f5];W[Resign])")
    assert (transcript(record.moves), record.reason, record.winner) == ("f5", "resignation", "B")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("GM[2];B[f5];W[resign];B[d6]", "after White resigns"),
        ("GM[2]RE[W+R];B[f5];W[resign]", "but the result is 'W+R'"),
        ("GM[2]RE[0];B[f5];W[resign]", "but the result is '0'"),
        ("SZ[19];B[dd]", "seems to be Go"),
        ("PB[Ann];B[pd]", "seems to be Go"),
        ("SZ[8]", "seems to be Go"),
        ("TY[8a];B[f5]", "anti-Othello"),
        ("GM[2]RU[Anti];B[f5]", "'Anti' is a game or variant"),
        ("GM[2]C[1. f5 d6]", "looks like some"),
        ("GM[Othello]MOVES[f5d6]", "looks like some"),
        ("GM[2] f5 d6", "'f5 d6)' looks like moves"),
        ("GM[2];B[f5];Wd6", "looks like moves"),
        ("GM[2](;C[none])(;B[f5])", "only in side lines"),
    ],
)
def test_a_game_that_would_be_misread_is_refused_with_its_cause(text, cause):
    assert cause in problem(f"(;{text})")


@pytest.mark.parametrize(
    "text",
    [
        "(;PB[Ann];B[fe];W[df])",
        "(;FF[4]SZ[8]PB[Ann];B[f5];W[d6])",
        "(;GaMe[2]SiZe[8]PlayerBlack[Ann];Black[f5];White[d6])",
        f"(;GM[{wide('2')}]SZ[{wide('8')}]PB[Ann];B[{wide('F5')}];W[{wide('df')}])",
    ],
)
def test_other_ways_to_write_sgf_give_the_same_game(text):
    assert one(text) == one("(;GM[2]PB[Ann];B[f5];W[d6])")


def test_pa_is_a_square_where_the_board_has_it_and_the_side_can_move():
    board = "GM[2]SZ[16]AB[na]AW[oa]"
    assert transcript(one(f"(;{board};B[pa])").moves) == "p1"
    assert transcript(one("(;GM[2]SZ[16]AB[a1]AW[b1]PL[W];W[PA];B[c1])").moves) == "c1"


def test_names_like_moves_do_not_spoil_a_game_of_no_moves():
    assert one("(;GM[2]PB[r2d2]PW[f5d6c3]GN[a1b2]AB[e4][d5]AW[d4][e5])").moves == ()


def test_text_outside_games_that_may_be_one_is_one_problem():
    good = "1 (;GM[2];B[f5])\n"
    games, places = read(f"{good}The final\n{good}f5d6c3\n{good}GM[2]\n;B[f5]\n;W[d6])\n")
    assert [game.place for game in games if game.problem] == ["game 3, line 4", "game 5, line 6"]
    assert (len(games), places) == (5, [])
