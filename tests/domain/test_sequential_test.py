"""The sequential test of a comparison, on simulated players of known strength."""

from math import inf
from random import Random

import numpy as np
import pytest

from fliplog.domain.events import SequentialTest
from fliplog.domain.tournament import sequential_test


def expected(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def play(lead, decided_by_opening, test, chance, max_pairs=inf):
    """The tally when the test stops. Some openings decide both games by themselves."""
    share = 0.5 + (expected(lead) - 0.5) / (1 - decided_by_opening)
    tally = [0] * 5
    while not sequential_test.verdict(tally, test) and sum(tally) < max_pairs:
        wins = (chance.random() < share) + (chance.random() < share)
        tally[2 if chance.random() < decided_by_opening else 2 * wins] += 1
    return tally


def compare(lead, decided_by_opening, test, chance):
    """The verdict, and the pairs that it took."""
    tally = play(lead, decided_by_opening, test, chance)
    return sequential_test.verdict(tally, test), sum(tally)


def interval(tally, test):
    low, high = sequential_test.lead_interval([tally], test)
    return -inf if low is None else low, inf if high is None else high


@pytest.mark.slow
@pytest.mark.parametrize("decided_by_opening", [0, 0.5])
@pytest.mark.parametrize(("lead", "wrong"), [(0, "better"), (50, "notBetter")])
def test_a_comparison_keeps_its_error_rates(lead, wrong, decided_by_opening):
    chance = Random(3)
    runs = [compare(lead, decided_by_opening, SequentialTest(50, 5), chance) for _ in range(500)]
    rate, pairs = np.mean([v == wrong for v, _ in runs]), np.mean([n for _, n in runs])
    print(f"wrong: {rate:.1%}, after {pairs:.0f} pairs")
    assert 0 < rate <= 0.05


def test_a_clear_difference_is_known_within_twenty_pairs():
    assert sequential_test.verdict([0, 0, 0, 0, 20], SequentialTest()) == "better"
    assert sequential_test.verdict([20, 0, 0, 0, 0], SequentialTest()) == "notBetter"
    assert sequential_test.verdict([0, 0, 0, 0, 2], SequentialTest()) is None


@pytest.mark.parametrize(
    ("lead", "decided_by_opening", "max_pairs"),
    [(-200, 0, inf), (0, 0, inf), (25, 0.5, inf), (50, 0, inf), (100, 0.5, inf), (50, 0, 40)],
)
def test_the_interval_holds_the_true_lead_wherever_the_test_stops(
    lead, decided_by_opening, max_pairs
):
    chance, test = Random(3), SequentialTest()
    tallies = [play(lead, decided_by_opening, test, chance, max_pairs) for _ in range(400)]
    intervals = [interval(tally, test) for tally in tallies]
    held = np.mean([low <= lead <= high for low, high in intervals])
    width = np.median([high - low for low, high in intervals])
    print(f"held: {held:.1%}, median width: {width:.0f} Elo")
    assert held >= 0.95
    assert width < (300 if lead >= 0 else 1000)


def test_the_interval_leaves_out_what_the_verdict_denies_and_nothing_else():
    chance, verdicts = Random(3), set()
    for _ in range(1000):
        test = SequentialTest(chance.choice([1, 20, 50, 800]), chance.choice([1, 5, 25]))
        tally = [chance.randrange(chance.choice([1, 5, 60])) for _ in range(5)]
        low, high = interval(tally, test)
        verdicts.add(verdict := sequential_test.verdict(tally, test))
        assert verdict == ("better" if low > 0 else "notBetter" if high < test.margin_elo else None)
    assert verdicts == {"better", "notBetter", None}


def test_an_interval_is_open_where_the_games_set_no_bound():
    test = SequentialTest()
    assert interval([0, 0, 0, 0, 0], test) == (-inf, inf)
    low, high = interval([0, 0, 0, 0, 20], test)
    assert 0 < low < 800 and high == inf
    assert interval([20, 0, 0, 0, 0], test) == (-inf, -low)


@pytest.mark.parametrize(
    ("tally", "test", "evidence"),
    [
        ([3, 1, 20, 2, 9], SequentialTest(50, 5), (0.442499656, -0.464832125)),
        ([40, 5, 90, 4, 31], SequentialTest(10, 1), (-0.222487561, 0.195825863)),
        ([1, 0, 2, 1, 6], SequentialTest(800, 25), (1.385060658, 4.691977168)),
    ],
)
def test_the_evidence_never_changes_since_the_audit_decides_stored_verdicts_again(
    tally, test, evidence
):
    assert sequential_test.evidence(tally, test) == pytest.approx(evidence, abs=1e-9)
