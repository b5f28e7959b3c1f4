"""CSV files of games: their headings, their unused columns and their quotation marks."""

import pytest

from fliplog.records.reading import RecordError
from fliplog.records.reading.formats import csv_games
from fliplog.records.reading.lines import Line
from fliplog.records.writing.tables import MATCHES_HEADING, csv_line

GAME = "e6f4e3f6g5d6e7f5c5"
PLAIN = f"black,white,date,event,moves\nAnn,Bob,2022,Open,{GAME}\n"


def reading(text, warnings):
    lines = [Line(*numbered) for numbered in enumerate(text.splitlines(keepends=True), 1)]
    assert csv_games.begins(lines[0].text.strip())
    return csv_games.games(iter(lines), lambda _, warning: warnings.append(warning))


def read(text):
    warnings = []
    return [game.record or game.problem for game in reading(text, warnings)], warnings


@pytest.mark.parametrize(
    "header",
    [
        "Black Player Name,White Player Name,Match Year,Tournament Name,Record",
        "PB,PW,Date Played,Competition,Game record",
        "Joueur noir,Joueur blanc,Année,Tournoi,Coups",
        "Schwarz,Weiß,Jahr,Turnier,Züge",
        "黒番,白番,対局日,大会名,棋譜",
        "Event,Game\nblack,white,date,event,moves",
    ],
)
def test_usual_headings_give_the_same_game(header):
    assert read(f"{header}\nAnn,Bob,2022,Open,{GAME}\n") == (read(PLAIN)[0], [])


@pytest.mark.parametrize(
    "text",
    [
        f"black,white,moves,transcript\nAnn,Bob,9,{GAME}",
        f"black,white,moves,record\nAnn,Bob,9.0,{GAME}",
        f"game,black,white,line\nG1,Ann,Bob,{GAME}",
        f"black,white,Black Score,White Player Rating,moves\nAnn,Bob,64,1500,{GAME}",
        f"| black | white | moves |\n|:--|---|--:|\n| Ann | Bob | {GAME} |",
    ],
)
def test_the_moves_come_from_the_column_that_holds_squares(text):
    assert read(text) == (read(f"black,white,moves\nAnn,Bob,{GAME}")[0], [])


@pytest.mark.parametrize("header", ["black,white,n,stuff", "black,white,moves,stuff"])
def test_moves_under_an_unknown_heading_are_one_problem_that_names_it(header):
    with pytest.raises(RecordError, match="column 'stuff'"):
        read(f"{header}\nAnn,Bob,9,{GAME}\n")


@pytest.mark.parametrize("text", ["Game record", "Spring Open, game", "Black: Ann, White: Bob"])
def test_a_weak_heading_alone_is_a_title(text):
    assert not csv_games.begins(text)


@pytest.mark.parametrize("text", ["Black\tWhite\n1. f5\td6\n2. c3\td3\n", "Date, Game\nf5d6c3d3\n"])
def test_headings_above_bare_moves_are_a_title(text):
    assert read(text)[0][0].moves == read("moves\nf5d6c3d3")[0][0].moves


@pytest.mark.parametrize(
    ("heading", "cell", "kind"),
    [
        ("Player 1", "ann7", "players"),
        ("Host", "Ann Example", "players"),
        ("Stamp", "2022-03-04", "a date"),
        ("Year of play", "2022", "a date"),
        ("black_id", "17", "players"),
    ],
)
def test_a_table_whose_players_or_date_would_be_lost_is_refused(heading, cell, kind):
    with pytest.raises(RecordError, match=f"{kind} in column '{heading}'"):
        read(f"{heading},moves\n" + f"{cell},{GAME}\n" * 30)


def test_a_second_column_of_moves_gets_one_warning():
    games, warnings = read("Other,Opening,moves\n" + f"f5d6c3,Tiger,{GAME}\n" * 30)
    assert len(games) == 30
    assert warnings == ["column 'Other' looks like moves, but another is read in its place."]


def test_a_column_of_days_is_read_before_one_of_years():
    [game], _ = read(f"year,Game Date,moves\n2022,2022-03-04,{GAME}\n")
    assert game.details["date"] == "2022-03-04"


def test_our_own_export_gets_no_warning():
    row = f"a1b2c3,Ann,Bob,8,,{GAME},Ann,B,,13,0,2022,,,,,2024-01-02T03:04:05Z,false,imported\n"
    assert read(MATCHES_HEADING + row)[1] == []


@pytest.mark.parametrize(
    "below", ["", "f5,Cy,Di\n", 'f5,"Cy",Di\n', "f5,Cy,Di\n" * 50_000], ids=range(4)
)
def test_an_unclosed_quote_ends_the_file_after_the_games_above_it(below):
    games = reading(f'moves,black,white\nf5,Ed,Flo\nf5,"Ann,Bob\n{below}', [])
    assert next(games).record.black == "Ed"
    with pytest.raises(RecordError, match="line 3 is not closed"):
        next(games)


def test_a_quoted_cell_may_run_over_lines():
    assert read('black,white,moves\nAnn, "B\nob",f5\n')[0][0].white == "B\nob"


def test_a_written_cell_cannot_split_or_run_in_any_spreadsheet():
    cells = ["a;=1", "a\t=1", "=1", 'say "x"', -1, None, True]
    assert csv_line(cells) == '"a;=1","a\t=1",\'=1,"say ""x""",-1,,true\n'
