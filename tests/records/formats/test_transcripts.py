import pytest

from fliplog.records.reading import RecordError
from fliplog.records.reading.formats import transcripts
from fliplog.records.reading.lines import Line
from fliplog.rules import transcript

GAME = "e6f4e3f6g5d6e7f5c5"
AFTER_F5 = "-" * 27 + "OX------XXX" + "-" * 26


def read(text):
    """The games in a text whose lines are parted by `|`, and the warnings."""
    warnings = []
    lines = (Line(number, line) for number, line in enumerate(text.split("|"), 1))
    found = list(transcripts.games(lines, lambda *warning: warnings.append(warning)))
    return found, warnings


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("".join(chr(ord(letter) + 0xFEE0) for letter in GAME.upper()), None),
        ("+e6-f4+e3-f6+g5-d6+e7-f5+c5: +64 10", "64"),
        (f"{GAME}: -04 10", "30"),
        (f"=====|Moves: {GAME}|Result: 13-0|- - - -", "13"),
        (f"Game 1: {GAME}|Moves: 9|Notes:|Black disks: 13", None),
        ("1. e6 f4 2. e3 f6||3. g5 d6 4. e7 f5|5. c5|Score: 64-0", "64"),
    ],
)
def test_a_game_is_read_in_each_of_its_usual_forms(text, score):
    (found,), warnings = read(text)
    assert (transcript(found.record.moves), found.record.details.get("score")) == (GAME, score)
    assert not warnings


def test_edax_writes_a_set_up_game_with_a_semicolon():
    (found,), _ = read(f"{AFTER_F5} O;D6C3D3C4")
    assert (found.record.start.to_move, transcript(found.record.moves)) == ("W", "d6c3d3c4")


@pytest.mark.parametrize("answers", ["; d6:-18;", ";D6:+0; F4:-2;", " d6:4", ";", ""])
def test_a_position_with_answers_is_no_game_and_points_to_solve(answers):
    (found,), _ = read(f"{AFTER_F5} O{answers}")
    assert "fliplog solve" in found.problem
    assert not transcripts.begins(f"{AFTER_F5} O{answers}")


def test_every_field_is_kept_and_names_stay_as_written():
    (found,), _ = read(
        f"{GAME}|Round: 3|黒\uff1a\uff21nn|White player: Bob: Jr|Tournament: Spring Open"
        "|Year: 2025|Date: 2025-03-04|Place: Oslo"
    )
    assert (found.record.black, found.record.white) == ("\uff21nn", "Bob: Jr")
    assert found.record.details == {
        "format": "transcript",
        "round": "3",
        "event": "Spring Open",
        "date": "2025-03-04",
        "site": "Oslo",
    }


@pytest.mark.parametrize(
    ("text", "players", "warned_of"),
    [
        ("Black: A|White: B|f5|Black: C|White: D|e6", "AB CD", []),
        ("f5|Black: A|White: B|e6|Black: C|White: D", "AB CD", []),
        ("Black: A||f5||Black: C||e6", "A? C?", []),
        ("f5||Black: A||e6||Black: C", "A? C?", []),
        ("f5||Black: C   White: D|e6", "?? CD", []),
        ("f5|Black: A|-----|e6", "A? ??", []),
        ("f5|Black: A|White: B|Black: C|White: D|e6", "AB CD", []),
        ("Black: A|White: B||Black: C|f5", "C?", ["line 1"]),
        ("Black: A|f5||Black: C", "A?", ["line 4"]),
        ("Black: A|f5|Black: 33|White: 31|e6", "A? ??", ["line 3", "line 4"]),
        ("f5|Black: A|forfeit|Black: C|e6|Black: E", "A? E?", ["line 4", "line 3"]),
        ("Round one|f5|Round two|e6|The end", "?? ??", ["line 1"]),
        ("f5d6c3d3|Opening: f5d6c3", "??", ["line 2"]),
    ],
)
def test_names_go_to_their_own_game_or_are_warned_of(text, players, warned_of):
    found, warnings = read(text)
    assert " ".join(game.record.black + game.record.white for game in found) == players
    assert [place for place, _ in warnings] == warned_of


def test_a_leading_result_is_of_the_game_above():
    found, _ = read("Black: A|f5|Result: 40-24|Black: C|e6|Result: 20-44")
    assert [(f.record.black, f.record.details["score"]) for f in found] == [
        ("A", "40"),
        ("C", "20"),
    ]


def test_a_bad_game_is_a_problem_and_keeps_its_names_from_the_next():
    (bad, good), _ = read("Black: A|f5d6c3zz|e6")
    assert "is not a square" in bad.problem
    assert good.record.black == "?"


def test_the_last_game_is_not_lost_when_the_rest_of_the_file_is_unreadable():
    def lines():
        yield Line(1, GAME)
        raise RecordError("is cut short.")

    found = transcripts.games(lines(), print)
    assert transcript(next(found).record.moves) == GAME
    with pytest.raises(RecordError):
        next(found)


def test_only_a_faultless_game_begins_a_file_of_transcripts():
    assert all(map(transcripts.begins, [GAME, "-", "6x6 -", "f5d6 3-3"]))
    assert not any(map(transcripts.begins, ["f5d6c3zz", "---", "# f5d6c3", "Black: Ann", "6x6"]))
    assert transcripts.is_detail("Black: Ann") and not transcripts.is_detail('"black": "Ann",')
