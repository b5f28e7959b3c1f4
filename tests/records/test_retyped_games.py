"""A game that is retyped, well or badly, gives itself or a named problem, and never another."""

import gzip
import random
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from fliplog.records.reading import RecordError, read_records
from fliplog.rules import Board, parse_square

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
PLAYERS = [("Ann Example", "Bob Sample"), ("José Núñez", "Zoé"), ("山田太郎", "鈴木花子")]


def play(seed, length):
    chance, board, mover, plies = random.Random(seed), Board.start(), "B", []
    while mover and len(plies) < length:
        square = chance.choice(board.legal_moves(mover))
        plies.append((mover, square))
        board = board.play(mover, square)
        mover = board.next_to_move(mover)
    return plies


def joined(separator, spell=str):
    return lambda plies: separator.join(spell(square) for _, square in plies)


SPELLINGS = [
    joined(""),
    joined(" ", lambda square: str(square).upper()),
    joined(" → "),
    joined("", lambda square: str(square).translate(FULL_WIDTH)),
    lambda plies: " ".join(f"{n}. {square}" for n, (_, square) in enumerate(plies, 1)),
    lambda plies: str([str(square) for _, square in plies]),
    lambda plies: "".join(f"{'+' if mark == 'B' else '-'}{square}" for mark, square in plies),
]
MISSPELLINGS = [
    joined(" ", lambda square: str(8 * square.row + square.col)),
    joined("", lambda square: str(10 * square.row + square.col + 11)),
    joined(" ", lambda square: str(square)[::-1]),
    joined(" ", lambda square: chr(97 + square.row) + chr(97 + square.col)),
    lambda plies: str([tuple(square) for _, square in plies]),
    lambda plies: joined("")(plies[:2]) + "x" + joined("")(plies[2:]),
]
LAYOUTS = [
    "{moves}\nBlack: {black}\nWhite: {white}\nNotes:\n",
    "Club night\n\nBlack: {black}\nWhite: {white}\n{moves}\n",
    'black,white,moves,transcript\n{black},{white},{count},"{moves}"\n',
    ';Black Player Name;White Player Name;Record\n0;{black};{white};"{moves}"\n',
    '[Black "{black}"]\n[White "{white}"]\n[Variant "XOT"]\n\n{moves} *\n',
    "(;PB[{black}]PW[{white}]{nodes};B[resign])\n",
]
games = st.builds(play, st.integers(0, 10**6), st.integers(8, 60))


def read_retyped(plies, spelling, layout, players, encoding, newline, packed):
    nodes = "".join(f";{mark}[{spelling([(mark, square)])}]" for mark, square in plies)
    black, white = players
    text = layout.format(
        moves=spelling(plies), nodes=nodes, count=len(plies), black=black, white=white
    ).replace("\n", newline)
    content = text.encode(encoding)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "games")).write_bytes(gzip.compress(content) if packed else content)
        try:
            return list(read_records(path))
        except RecordError as error:
            return str(error)


saving = st.tuples(
    st.sampled_from(PLAYERS),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)


@settings(max_examples=200)
@given(games, st.sampled_from(SPELLINGS), st.sampled_from(LAYOUTS[:-1]), saving)
def test_a_game_that_is_retyped_in_a_usual_form_is_the_same_game(plies, spelling, layout, saved):
    [found] = read_retyped(plies, spelling, layout, *saved)
    assert found.problem is None
    assert found.record.moves == tuple(parse_square(str(square)) for _, square in plies)
    assert (found.record.black, found.record.white) == saved[0]


@settings(max_examples=300)
@given(games, st.sampled_from(SPELLINGS + MISSPELLINGS), st.sampled_from(LAYOUTS), saving)
def test_any_retyping_gives_the_game_or_a_problem_and_never_another(plies, spelling, layout, saved):
    if "nodes" in layout and spelling is MISSPELLINGS[3]:
        return  # In SGF these are squares, of the game's mirror image.
    outcome = read_retyped(plies, spelling, layout, *saved)
    assert outcome, "the game was dropped without a word"
    for found in outcome if isinstance(outcome, list) else ():
        assert found.problem or found.record.moves == tuple(square for _, square in plies)
