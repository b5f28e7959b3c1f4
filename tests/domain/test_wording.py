"""Counts with their nouns, and which typed lines are taken."""

import pytest

from fliplog.display.terminal import printable
from fliplog.domain.decision import reject_bad_reason
from fliplog.domain.wording import plural


def test_only_one_of_a_thing_is_singular():
    assert [plural(n, "game") for n in (0, 1, 1200)] == ["0 games", "1 game", "1,200 games"]
    assert [plural(n, "match", "matches") for n in (1, 2)] == ["1 match", "2 matches"]


@pytest.mark.parametrize("space", "\xa0\u202f\u2009\u3000")
def test_a_reason_may_have_any_space_and_a_terminal_shows_a_space(space):
    assert reject_bad_reason(f"Room{space}4") is None
    assert printable(f"Room{space}4") == "Room 4"


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ("\xa0\u200b ", "empty"),
        ("a\nb", "character 2 is a line break"),
        ("a\u2028b", "character 2 is U+2028"),
        ("ab\u202e", "character 3 is U+202E"),
        ("x" * 501, "at most 500 characters, and this has 501"),
    ],
)
def test_a_refused_reason_is_told_its_own_fault(reason, cause):
    assert cause in reject_bad_reason(reason).rejection.message
