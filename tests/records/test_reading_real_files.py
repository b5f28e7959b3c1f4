import pytest

from fliplog.records.reading import read_records
from fliplog.rules import Board
from tests.support.outside import archive_score, data_path

GAMES = {
    "WTHOR-1977.pgn": 12,
    "WTH_1977.pgn": 12,
    "edax-4.6.ggf": 1,
    "edax-4.6.pgn": 1,
    "edax-4.6.sgf": 1,
    "eothello.csv": 500,
    "ggs-synchro.ggf": 2,
    "ggs.ggf": 12,
    "playok.pgn": 1,
    "transcripts.txt": 200,
}


def records(*parts):
    found = list(read_records(data_path(*parts)))
    assert [game.problem for game in found if game.problem] == []
    return [game.record for game in found]


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.outside_data("records")
def test_real_games_are_legal_and_have_the_score_that_their_file_gives(name):
    games = records("records", name)
    assert len(games) == GAMES[name]
    for game in games:
        board = Board.from_rows(game.start.board) if game.start else Board.start()
        mover = game.start.to_move if game.start else "B"
        for square in game.moves:
            board = board.play(mover, square)
            mover = board.next_to_move(mover)
        if mover is None and "score" in game.details:
            assert int(game.details["score"]) == archive_score(board.count("B"), board.count("W"))


@pytest.mark.outside_data("records", "wthor")
def test_one_tournament_reads_the_same_in_every_format():
    archive = [(g.black, g.white, g.moves) for g in records("wthor", "WTH_1977.wtb")]
    for name in ("WTHOR-1977.pgn", "WTH_1977.pgn"):
        assert [(g.black, g.white, g.moves) for g in records("records", name)] == archive
    for suffix in ("ggf", "pgn", "sgf"):
        (game,) = records("records", f"edax-4.6.{suffix}")
        assert (game.moves, game.start) == (archive[0][2], None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "edition",
    [
        pytest.param(name, marks=pytest.mark.outside_data(name))
        for name in ("wthor", "wthor-older-edition")
    ],
)
def test_every_wthor_file_gives_all_its_games(edition):
    for path in data_path(edition).iterdir():
        games = (path.stat().st_size - 16) // 68 if path.suffix == ".wtb" else 0
        assert len(records(edition, path.name)) == games
