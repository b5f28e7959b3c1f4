"""Which games a tournament has, and their numbers."""

from collections import defaultdict
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from fliplog.domain.tournament.schedule import Schedule, count_games
from tests.support.tournaments import terms


def names(count):
    return [f"p{n}" for n in range(count)]


@given(
    st.integers(2, 9), st.integers(1, 3), st.sampled_from(["roundRobin", "gauntlet"]), st.booleans()
)
def test_every_pairing_plays_the_same_openings_with_both_colours(count, laps, form, qualify):
    asked = terms(*names(count), games=2 * laps, size=8, format=form, qualify=qualify)
    schedule, played = Schedule(asked), defaultdict(list)
    for game in range(1, schedule.total + 1):
        black, white, opening = schedule.fixture(game)
        played[black, white].append(opening)
        assert [bool(schedule.of([p]) >> game & 1) for p in names(count)] == [
            p in (black, white) for p in names(count)
        ]
    pairs = [pair for pair in combinations(names(count), 2) if form != "gauntlet" or "p0" in pair]
    pairs += [(p, bot) for p in names(count) for bot in ("greedy", "positional") if qualify]
    assert played == {seats: list(asked.openings) for pair in pairs for seats in (pair, pair[::-1])}
    assert len(set(asked.openings)) == laps
    assert schedule.total == count_games(asked)


def test_the_numbering_of_games_never_changes():
    schedule = Schedule(terms("a", "b", "c", games=4, qualify=True))
    seats = [" ".join(schedule.fixture(game)[:2]) for game in (1, 2, 3, 7, 13, 25, 27, 29, 32)]
    assert seats == [
        *("a greedy", "greedy a", "b greedy", "a positional", "a greedy"),
        *("b c", "a c", "a b", "c b"),
    ]
