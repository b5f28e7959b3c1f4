import pytest

from tests.chaos.checker import Seen
from tests.chaos.clock_checker import check_calms, check_clocks, credited, timed_turns


def event(kind, second, **data):
    return {"streamId": "m", "type": kind, "at": f"1970-01-01T00:00:{second:02}Z", "data": data}


CREATED = event("MatchCreated", 0, clock={"perMoveMs": 1000})
PLACED = event("DiscPlaced", 4, chargedMs=900)


def timeout(second):
    return event("MatchEnded", second, reason="timeout", deadline="1970-01-01T00:00:01Z")


@pytest.mark.parametrize(
    ("closing", "thought_ms", "outages", "words"),
    [
        (timeout(2), 200, [], "lost on time"),
        (timeout(2), None, [], "lost on time"),
        (timeout(2), 1200, [], None),
        (PLACED, 850, [], None),
        (PLACED, 1500, [], "no one paid"),
        (PLACED, 1500, [("a stall", 100, 700)], None),
        (PLACED, 1500, [("a stall", 100, 300), ("a stall", 200, 400)], "no one paid"),
        (PLACED, 3000, [("command", 100, 200)], None),
        (PLACED, 3000, [("bot", 100, 200)], "no one paid"),
    ],
)
def test_a_turn_is_held_against_the_agents_stopwatch(closing, thought_ms, outages, words):
    seen = Seen(thought_ms={("m", 0): thought_ms})
    found = check_clocks(seen, timed_turns(seen, [CREATED, closing]), credited(outages))
    assert [words in sentence for _, sentence in found] == ([True] if words else [])


@pytest.mark.parametrize(("second", "failures"), [(6, 0), (7, 1)])
def test_an_abandoned_match_must_end_within_five_seconds_of_its_time(second, failures):
    seen = Seen(abandoned=["m"])
    turns = timed_turns(seen, [CREATED, timeout(second)])
    assert len(list(check_clocks(seen, turns, []))) == failures


@pytest.mark.parametrize(
    ("outages", "failures"),
    [([], 1), ([("a stall", 0, 1000)], 0), ([("a stall", 0, 900)], 1), ([("command", 0, 5000)], 1)],
)
def test_in_a_calm_only_stalls_excuse_a_slow_ending(outages, failures):
    seen = Seen(abandoned=["earlier", "m"])
    turns = timed_turns(seen, [CREATED, timeout(7)])
    assert len(list(check_calms(seen, turns, outages))) == failures
