import pytest

from fliplog.records.reading.formats import pgn
from fliplog.records.reading.lines import Line
from fliplog.rules import transcript


def read(text):
    """The games in the text, and the places warned of."""
    places = []
    lines = [Line(*line) for line in enumerate(text.splitlines(keepends=True), 1)]
    return list(pgn.games(lines, lambda place, _: places.append(place))), places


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


@pytest.mark.parametrize(
    "name", ["XOT", "Othello (xot)", "Random opening", "Thematic: Tiger", "No-Kung", "Yun opening"]
)
def test_a_variant_that_only_names_the_opening_is_read_and_kept(name):
    assert one(f'[Variant "{name}"]\nf5 d6 *').details["variant"] == name


@pytest.mark.parametrize(
    "name", ["Anti XOT", "XOT reversed", "Misère", "Octagon opening", "Bombs", "Bombs, XOT opening"]
)
def test_a_variant_with_other_or_unknown_rules_is_refused(name):
    assert f"{name!r} is a game or variant" in problem(f'[Variant "{name}"]\nf5 d6 *')


def test_the_standard_variant_is_not_a_detail():
    assert one('[Variant "Standard"]\nf5').details == {"format": "pgn"}


@pytest.mark.parametrize("rest", ["{f5 d6} *", "(1. f5 d6) *", '[Line "f5d6"]\n*', "% f5d6\n*"])
def test_moves_that_are_not_read_never_make_a_game_of_no_moves(rest):
    assert "looks like some" in problem(f'[Black "Ann"]\n{rest}')


def test_moves_may_be_in_a_tag():
    assert transcript(one('[Black "Ann"]\n[Moves "f5d6"]\n*').moves) == "f5d6"


def test_names_like_moves_do_not_spoil_a_game_of_no_moves():
    assert one('[Event "a1 b2"]\n[Black "r2d2"]\n[White "f5d6c3"]\n[GameId "a1b2"]\n*').moves == ()


@pytest.mark.parametrize("tag", ["{}Player", "{}Name", "Player{}", "{}_name"])
def test_players_may_have_other_tags(tag):
    record = one(f'[{tag.format("Black")} "Ann"]\n[{tag.format("White")} "Bob"]\nf5')
    assert (record.black, record.white) == ("Ann", "Bob")


def test_full_width_moves_and_results_are_read_and_names_are_left_alone():
    record = one(f'[Black "{wide("Ann")}"]\n[Termination "resigned"]\n{wide("1. f5 d6 0-1")}')
    assert (record.black, transcript(record.moves), record.winner) == (wide("Ann"), "f5d6", "W")


def test_text_between_games_is_a_game_a_warning_or_a_title():
    games, places = read('[Black "A"]\nf5 *\nThe final\n{f5 d6 c3}\n[Notes B]\nf5 f6 *\n')
    assert [transcript(game.record.moves) for game in games] == ["f5", "f5f6"]
    assert places == ["line 4", "line 5"]


@pytest.mark.parametrize(
    ("phrase", "reason"),
    [
        ("sometimes", "unfinished"),
        ("players disagree", "unfinished"),
        ("no agreement", "unfinished"),
        ("runtime error, forfeited", "forfeit"),
        ("timed out", "timeout"),
        ("TIME_FORFEIT", "timeout"),
        ("WhiteResigned", "resignation"),
        ("draw agreed", "agreement"),
    ],
)
def test_a_reason_is_a_whole_word(phrase, reason):
    assert one(f'[Termination "{phrase}"]\nf5').reason == reason


def test_a_date_that_cannot_be_read_is_kept_as_written():
    assert one('[Date "5/3/19"]\nf5').details == {"format": "pgn", "dateAsWritten": "5/3/19"}
    assert one('[Date "????.??.??"]\nf5').details == {"format": "pgn"}


@pytest.mark.parametrize("tag", ["Black", "Event", "Date"])
def test_a_field_that_did_not_decode_is_refused(tag):
    assert "try --encoding" in problem(f'[{tag} "Zo\udce9"]\nf5')
