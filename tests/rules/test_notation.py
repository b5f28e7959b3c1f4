import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fliplog.rules import NotationError, Square, parse_square, parse_transcript, transcript

squares = st.builds(Square, st.integers(0, 25), st.integers(0, 25))


@pytest.mark.parametrize(
    ("text", "square"), [("a1", (0, 0)), ("d3", (2, 3)), (" D3\n", (2, 3)), ("z26", (25, 25))]
)
def test_a_square_is_a_column_letter_and_a_row_number(text, square):
    assert parse_square(text) == square


@pytest.mark.parametrize("text", ["", "d", "3d", "d0", "d03", "d100", "d3d4", "é3", "d\u0663"])
def test_other_text_is_no_square(text):
    with pytest.raises(NotationError, match="is not a square"):
        parse_square(text)


@settings(derandomize=True, deadline=None)
@given(st.lists(squares))
def test_a_transcript_reads_back_as_written(moves):
    assert list(parse_transcript(transcript(moves))) == moves


def test_a_transcript_may_have_gaps_and_capitals():
    assert transcript(parse_transcript(" F5, d6;\nC3 ")) == "f5d6c3"


def test_a_broken_transcript_names_the_move():
    with pytest.raises(NotationError, match=r"move 3 is not a square: '\?\?c3'"):
        parse_transcript("f5d6??c3")


def test_a_square_with_no_name_is_shown_as_numbers():
    assert [str(Square(-1, 3)), str(Square(0, 26))] == ["(-1, 3)", "(0, 26)"]
