"""How long a tournament is said to take."""

from fliplog.cli.organise.tournament.estimate import Pace, duration_text, likely_ms
from fliplog.cli.organise.tournament.tables import plan_summary
from fliplog.domain.clock import Clock
from fliplog.domain.tournament.create import longest_ms
from tests.support.tournaments import terms


def test_the_plan_says_what_is_likely_as_well_as_the_most():
    said = plan_summary(terms(*(f"s{n}" for n in range(30)), size=8, openings=()))
    assert "Likely time: about 46 minutes. They take at most about 19 days." in said


def test_instant_bots_are_quicker_than_strangers_and_no_guess_passes_the_clock():
    assert 10 * likely_ms(terms("random", "greedy")) < likely_ms(terms("ada", "bo"))
    hasty = terms("ada", "bo", clock=Clock(per_move_ms=10))
    assert likely_ms(hasty) == longest_ms(hasty)


def test_the_pace_counts_only_the_games_played_since_it_began():
    pace = Pace()
    assert [pace.left_ms(500, 600, 10.0), pace.left_ms(501, 600, 11.0)] == [None, None]
    assert duration_text(pace.left_ms(510, 600, 30.0)) == "3 minutes"
    assert pace.left_ms(600, 600, 90.0) is None
