"""Clocks: what a move is charged, when time runs out, and how outages are credited."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fliplog.domain.clock import Clock
from fliplog.domain.commands import Move, TimeOut
from fliplog.domain.events import MatchEnded
from fliplog.domain.match.timing import Timing, merged
from tests.domain.streams import new_match, refusal

SECOND = Clock(per_move_ms=1000)
SPANS = st.lists(st.tuples(st.integers(0, 99), st.integers(0, 30)).map(lambda s: (s[0], sum(s))))


@given(st.integers(0, 99), st.integers(0, 50), SPANS, SPANS)
def test_the_deadline_is_the_last_instant_in_time_and_only_moves_later(offered, limit, some, more):
    due = Timing(offered, 0, limit, merged(some)).deadline
    assert not Timing(offered, due, limit, merged(some)).late
    assert Timing(offered, due + 1, limit, merged(some)).late
    assert Timing(offered, 0, limit, merged(some + more)).deadline >= due


def test_a_move_at_the_deadline_counts_and_is_charged_its_time():
    [placed] = new_match(clock=SECOND).play("d3", Timing(5000, 6000, 1000)).events
    assert placed.charged_ms == 1000


def test_a_late_move_places_no_disc_and_loses_on_time():
    late = new_match(clock=SECOND).send("alice", Move(2, 3), timing=Timing(5000, 6001, 1000))
    offered, due = "1970-01-01T00:00:05.000Z", "1970-01-01T00:00:06.000Z"
    assert late.events == (MatchEnded("bob", "W", "timeout", {"B": 2, "W": 2}, offered, due, 0),)
    assert late.rejection.code == "match_over"
    assert " 1 ms after" in late.rejection.message


def test_a_turn_that_was_never_offered_costs_nothing_and_cannot_time_out():
    match = new_match(clock=SECOND)
    assert refusal(match.send("@clock", TimeOut())) == "forbidden"
    assert match.play("d3").events[0].charged_ms == 0


def test_a_turn_is_timed_out_only_after_its_deadline():
    match = new_match(clock=SECOND)
    assert refusal(match.send("@clock", TimeOut(), 0, Timing(0, 1000, 1000))) == "forbidden"
    assert match.send("@clock", TimeOut(), 0, Timing(0, 1001, 1000)).rejection is None
    assert (match.state.result.reason, match.state.result.winner) == ("timeout", "bob")


def test_a_time_out_for_a_turn_that_was_answered_ends_nothing():
    match = new_match(clock=SECOND)
    match.play("d3")
    assert refusal(match.send("@clock", TimeOut(), 0, Timing(0, 5000, 1000))) == "stale_turn"


@pytest.mark.parametrize(
    ("outages", "charged"),
    [
        ([(0, 900)], 900),
        ([(0, 1300)], 600),
        ([(1200, 1500)], 600),
        ([(1700, 9000)], 700),
        ([(2000, 9000)], 900),
        ([(0, 9000)], 0),
        ([(1100, 1400), (1300, 1500), (1700, 1800)], 400),
    ],
)
def test_only_the_part_of_an_outage_within_the_turn_is_credited(outages, charged):
    timing = Timing(1000, 1900, 1000, merged(outages))
    assert new_match(clock=SECOND).play("d3", timing).events[0].charged_ms == charged


def test_an_outage_moves_the_deadline_and_a_time_out_records_the_credit():
    match, outages = new_match(clock=SECOND), ((500, 3500),)
    in_time, late = Timing(0, 4000, 1000, outages), Timing(0, 4001, 1000, outages)
    assert refusal(match.send("@clock", TimeOut(), 0, in_time)) == "forbidden"
    [ended] = match.send("@clock", TimeOut(), 0, late).events
    assert (ended.deadline, ended.credited_ms) == ("1970-01-01T00:00:04.000Z", 3000)


def test_an_outage_that_begins_after_the_deadline_saves_no_one():
    timing = Timing(0, 5000, 1000, ((1001, 9000),))
    assert (timing.late, timing.deadline) == (True, 1000)


def test_a_bank_pays_for_each_move_and_gains_the_increment_but_not_in_the_opening():
    match = new_match(clock=Clock(initial_ms=5000, increment_ms=500), opening="f5d6")
    assert match.state.banks_ms == {"B": 5000, "W": 5000}
    match.play("c3", Timing(0, 3000, 5000))
    assert match.state.banks_ms == {"B": 2500, "W": 5000}


def test_a_turn_may_take_the_lesser_of_the_bank_and_the_limit_for_a_move():
    match = new_match(clock=Clock(per_move_ms=4000, initial_ms=5000))
    assert match.state.allowance_ms == 4000
    match.play("f5d6", Timing(0, 3000, 4000))
    assert match.state.allowance_ms == 2000


@pytest.mark.parametrize(
    "times",
    [{}, {"per_move_ms": 0}, {"per_move_ms": 1, "increment_ms": 1}, {"initial_ms": 10**10}],
)
def test_a_clock_needs_a_limit_of_1_ms_to_30_days(times):
    with pytest.raises(ValueError, match="a clock"):
        Clock(**times)
