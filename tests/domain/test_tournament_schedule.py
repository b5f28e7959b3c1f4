"""Which games a tournament has, and their numbers."""

from collections import defaultdict
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from fliplog.domain.aggregates import evolve
from fliplog.domain.events import GameEnded, GameStarted, GameVoided, Season
from fliplog.domain.tournament.schedule import MAX_GAMES, Schedule, count_games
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


@pytest.mark.parametrize(
    "forged",
    [
        {"entrants": tuple(names(400))},
        {"entrants": tuple(names(400)), "format": "gauntlet", "season": Season()},
        {"entrants": ("a", "a")},
        {"games": MAX_GAMES + 2},
        {"games": MAX_GAMES + 2, "entrants": (), "season": Season()},
        {"games": 0, "entrants": (), "season": Season()},
        {"qualify": True, "qualify_against": tuple(names(MAX_GAMES // 2))},
    ],
    ids=lambda forged: "-".join(forged),
)
def test_terms_that_no_tournament_can_have_are_damage(forged):
    with pytest.raises(ValueError, match="tournament"):
        evolve(None, replace(terms("a", "b"), **forged))


def test_the_largest_tournament_is_no_damage():
    assert evolve(None, replace(terms("a", "b"), games=MAX_GAMES)).schedule.total == MAX_GAMES


@pytest.mark.parametrize("game", [-1, 0, 3, MAX_GAMES])
def test_a_game_outside_the_schedule_is_damage(game):
    state = evolve(None, terms("a", "b", games=2))
    for event in (
        GameStarted(game, "a", "b", "m1"),
        GameEnded(game, "a", "b", "m1", "B", "completed", {"B": 9, "W": 7}),
        GameVoided(game, "m1"),
    ):
        with pytest.raises(ValueError, match="no game of that number"):
            evolve(state, event)
