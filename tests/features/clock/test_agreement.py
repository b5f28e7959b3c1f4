"""Processes that share only a database, whose clock may be stepped, in simulated time."""

from hypothesis import given
from hypothesis import strategies as st

from fliplog.features.clock.agreement import (
    FOLLOW_AFTER_MS,
    MAX_DRIFT_MS,
    SLEW_MS,
    ClockFollower,
    ClockReading,
    ClockSample,
    resumed_time,
    running_time,
)
from fliplog.runtime.clock import ArenaClock

HOUR, START = 3_600_000, 1_800_000_000_000


class World:
    def __init__(self, *guesses):
        self.true, self.skew, self.readings, self.widest_gap = START, 0, {}, 0
        self.clocks = [ArenaClock(lambda: self.true, START + guess) for guess in guesses]
        self._followers = [ClockFollower() for _ in guesses]

    def run(self, seconds, delays=(1, 1)):
        """Each process looks once a second. Gives each one's error at the end."""
        for _ in range(seconds):
            for number, clock in enumerate(self.clocks):
                self.true += 1000 // len(self.clocks) - sum(delays)
                self._look(number, clock, delays)
        return [clock.now() - self.true for clock in self.clocks]

    def _look(self, number, clock, delays):
        others = [reading for owner, reading in self.readings.items() if owner != number]
        before = clock.now()
        self.true += delays[0]
        reference_at = self.true + self.skew
        self.true += delays[1]
        look = ClockSample(before, reference_at, clock.now())
        self.readings[number] = ClockReading(before, reference_at)
        clock.shift(self._followers[number].correction(look, others))
        assert clock.now() >= look.after
        times = [each.now() for each in self.clocks]
        self.widest_gap = max(self.widest_gap, max(times) - min(times))


STEPS = st.one_of(st.integers(-HOUR, HOUR), st.integers(-4000, 4000))
DELAYS = st.tuples(st.integers(0, 40), st.integers(0, 40))


@given(st.lists(st.tuples(STEPS, st.integers(1, 8), DELAYS), max_size=12))
def test_no_step_of_the_databases_clock_takes_the_arena_with_it(steps):
    world, slewed = World(0, 0, 0), 0
    world.run(2)
    for skew, seconds, delays in steps:
        world.skew, slewed = skew, slewed + SLEW_MS * seconds
        errors = world.run(seconds, delays)
        # A step that is no larger than the doubt of two slow looks goes unseen.
        assert -slewed - 40 <= min(errors) <= max(errors) <= MAX_DRIFT_MS + 210 * len(steps)
    world.skew = 0
    errors = world.run(4)
    assert max(errors) - min(errors) <= 2 * SLEW_MS


@given(st.lists(st.integers(-HOUR, HOUR), min_size=2, max_size=4))
def test_processes_that_disagree_all_join_the_one_that_is_ahead(guesses):
    world = World(*guesses)
    world.skew = min(guesses)
    assert all(0 <= max(guesses) - error <= 40 for error in world.run(4))


def test_a_small_step_is_followed_without_any_process_getting_far_ahead_of_another():
    world = World(0, 0, 0)
    world.run(2)
    world.skew = 900
    errors = world.run(25)
    assert world.widest_gap <= 52 and all(abs(error - 900) <= 2 for error in errors)


def test_slow_answers_never_push_the_arena_ahead():
    assert World(0, 0, 0).run(600, delays=(3, 90)) == [0, 0, 0]


def test_a_clock_that_stays_ahead_is_followed_in_the_end():
    world = World(0, 0)
    world.run(2)
    world.skew = HOUR
    assert world.run(FOLLOW_AFTER_MS // 1000 - 5) == [0, 0]
    assert all(abs(error - HOUR) <= 2 for error in world.run(10))


def test_an_arena_that_is_ahead_slows_down_until_it_is_right():
    world = World(900, 900)
    assert all(800 < error < 900 for error in world.run(10))
    assert all(abs(error) <= 2 for error in world.run(400))


def test_a_new_process_takes_the_time_of_those_that_run_and_not_the_databases():
    assert running_time(START - HOUR + 400, [ClockReading(START, START - HOUR)]) == START + 400
    assert running_time(START + HOUR, [ClockReading(START, START)]) is None


def test_after_a_stop_the_time_is_the_databases_unless_that_went_back():
    assert resumed_time(START + HOUR, last_seen_at=START) == START + HOUR
    assert resumed_time(START - HOUR, last_seen_at=START) > START
