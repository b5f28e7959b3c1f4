"""Posting seeks, and pairing two that fit."""

import sys
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fliplog.domain.agent import Agent
from fliplog.domain.clock import DEFAULT_CLOCK, Clock
from fliplog.domain.commands import Seek
from fliplog.domain.events import SeekClosed, SeekPosted
from fliplog.domain.seek import evolve, fit, pair, pairs, post
from tests.domain.streams import MatchStream, player, refusal

MATCHED = SeekClosed("matched", "m")
QUICK = Clock(per_move_ms=100)


def seeking(agent_id, **wanted):
    """The state of a seek that was posted at time 0."""
    seek = Seek(**wanted)
    opponent = player(seek.opponent) if seek.opponent else None
    [posted] = post(seek, agent_id, opponent, "m", 0).events
    return evolve(None, posted)


def match_made_by(decision):
    return MatchStream([dict(decision.elsewhere)["m"]]).state


def test_a_seek_is_open_for_ten_minutes():
    seek = seeking("ann")
    assert seek.terms == SeekPosted("ann", None, 8, DEFAULT_CLOCK, None, "1970-01-01T00:10:00.000Z")
    assert (seek.status, seek.lapsed(599_999), seek.lapsed(600_000)) == ("open", False, True)


def test_a_seek_names_its_opponent_as_the_id_was_registered():
    [posted] = post(Seek("BEN"), "ann", player("Ben"), "m", 0).events
    assert posted.opponent == "Ben"


@pytest.mark.parametrize(
    ("opponent", "code"),
    [
        (None, "unknown_agent"),
        (player("ben", revoked=True), "unknown_agent"),
        (player("ann"), "malformed"),
    ],
)
def test_a_named_opponent_must_be_another_agent_that_is_not_revoked(opponent, code):
    assert refusal(post(Seek("someone"), "ann", opponent, "m", 0)) == code


@pytest.mark.parametrize(("mark", "seat"), [(None, "B"), ("B", "B"), ("W", "W")])
def test_a_seek_for_a_house_bot_starts_its_match_at_once(mark, seat):
    decision = post(Seek("greedy", mark=mark), "ann", Agent("greedy", "house", ""), "m", 0)
    match = match_made_by(decision)
    assert decision.events[1:] == (MATCHED,)
    assert (match.mark_of("ann"), set(match.players.values())) == (seat, {"ann", "greedy"})


@pytest.mark.parametrize(
    ("anns", "bens", "fits"),
    [
        ({}, {}, True),
        ({"opponent": "ben"}, {}, True),
        ({"opponent": "ben"}, {"opponent": "ann"}, True),
        ({"opponent": "cat"}, {}, False),
        ({"size": 6}, {}, False),
        ({"clock": QUICK}, {}, False),
        ({"clock": DEFAULT_CLOCK}, {}, True),
        ({"mark": "B"}, {"mark": "W"}, True),
        ({"mark": "W"}, {"mark": "W"}, False),
    ],
)
def test_two_seeks_fit_only_if_each_agent_consents(anns, bens, fits):
    ann, ben = seeking("ann", **anns).terms, seeking("ben", **bens).terms
    assert (fit(ann, ben), fit(ben, ann)) == (fits, fits)


def test_pairing_closes_both_seeks_and_makes_the_match_that_they_asked_for():
    first, later = (seeking(name, size=6, clock=QUICK) for name in ("ann", "ben"))
    decision = pair(first, later, "later", "m")
    assert (decision.events, dict(decision.elsewhere)["seek:later"]) == ((MATCHED,), MATCHED)
    setup, closed = match_made_by(decision).setup, evolve(first, MATCHED)
    assert (setup.size, setup.clock, setup.origin.kind) == (6, QUICK, "seek")
    assert (closed.status, closed.match_id) == ("matched", "m")


@pytest.mark.parametrize(
    ("anns", "bens", "black"),
    [(None, None, "ann"), ("W", None, "ben"), (None, "B", "ben"), (None, "W", "ann")],
)
def test_whoever_asked_first_is_black_unless_one_asked_otherwise(anns, bens, black):
    decision = pair(seeking("ann", mark=anns), seeking("ben", mark=bens), "later", "m")
    assert match_made_by(decision).players["B"] == black


def test_a_seek_is_not_paired_with_one_that_is_absent_closed_unfit_or_the_agents_own():
    cancelled = evolve(seeking("ben"), SeekClosed("cancelled"))
    for later in (None, cancelled, seeking("ben", size=4), seeking("ann")):
        assert refusal(pair(seeking("ann"), later, "later", "m")) == "seek_closed"


def test_an_event_out_of_order_is_an_error():
    seek = seeking("ann")
    for state, event in ((None, MATCHED), (seek, seek.terms)):
        with pytest.raises(ValueError, match=type(event).__name__):
            evolve(state, event)


TERMS = st.builds(
    SeekPosted,
    agent_id=st.sampled_from("abc"),
    opponent=st.sampled_from([None, None, *"abc"]),
    size=st.just(8),
    clock=st.sampled_from([DEFAULT_CLOCK, QUICK]),
    mark=st.sampled_from([None, "B", "W"]),
    expires_at=st.just(""),
).filter(lambda terms: terms.opponent != terms.agent_id)


@given(st.lists(TERMS, min_size=10, max_size=40))
def test_pairs_fit_use_no_seek_twice_and_leave_none_that_fit(posted):
    left = {f"{n:02}": terms for n, terms in enumerate(posted)}
    for made in list(pairs(left)):
        assert made.seek_id < made.later_seek_id
        assert fit(left.pop(made.seek_id), left.pop(made.later_seek_id))
    assert not any(fit(*two) for two in combinations(left.values(), 2))


@pytest.mark.parametrize(
    "unpairable",
    [
        lambda n: seeking("a", clock=Clock(per_move_ms=1 + n)),
        lambda n: seeking(f"a{n}", mark="B"),
        lambda n: seeking("a", opponent=f"b{n}"),
        lambda n: seeking("a"),
    ],
    ids=["clocks", "colours", "opponents", "one agent"],
)
def test_the_work_of_pairing_grows_only_with_the_number_of_seeks(unpairable):
    def lines_run(count):
        seeks, lines = {str(n): unpairable(n).terms for n in range(count)}, []

        def trace(*_):
            lines.append(None)
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            assert not list(pairs(seeks))
        finally:
            sys.settrace(before)
        return len(lines)

    assert lines_run(400) < 2.1 * lines_run(200)
