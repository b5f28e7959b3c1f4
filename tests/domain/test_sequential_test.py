"""The sequential test of a comparison, on simulated players of known strength."""

from random import Random

import numpy as np
import pytest

from fliplog.domain.events import SequentialTest
from fliplog.domain.tournament import sequential_test


def expected(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def compare(lead, decided_by_opening, test, chance):
    """The verdict, and the pairs that it took. Some openings decide both games by themselves."""
    share = 0.5 + (expected(lead) - 0.5) / (1 - decided_by_opening)
    tally = [0] * 5
    while not (verdict := sequential_test.verdict(tally, test)):
        wins = (chance.random() < share) + (chance.random() < share)
        tally[2 if chance.random() < decided_by_opening else 2 * wins] += 1
    return verdict, sum(tally)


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
