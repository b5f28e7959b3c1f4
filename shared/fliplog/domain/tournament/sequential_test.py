"""A sequential test of whether the first player is better, by betting on pairs of games.

A gambler who stakes part of her wealth on each pair cannot expect to gain while the hypothesis that
she bets against is true. By Ville's inequality she then ever multiplies it by k with a chance of
at most 1/k. That holds however often one looks, and however a pair's two games hang together.
"""

from bisect import bisect_left
from collections.abc import Sequence
from math import exp, log

from fliplog.domain.events import SequentialTest, Verdict

MAX_LEAD = 3000
"""In Elo. An interval that reaches this far has no bound on that side."""

_SHARES = (0, 0.25, 0.5, 0.75, 1)
_USUAL_VARIANCE = 0.125
# The best stake is not known, so the wealth is split: each part, and its factor on the usual stake.
_WEALTH_PARTS = ((0.6, 1), (0.25, 2), (0.15, 5))


def evidence(tally: Sequence[int], test: SequentialTest) -> tuple[float, float]:
    """The evidence against "no better" and against "better by the margin". 1 is proof."""
    return _evidence_above(0, tally, test), _evidence_below(test.margin_elo, tally, test)


def verdict(tally: Sequence[int], test: SequentialTest) -> Verdict | None:
    better, not_better = evidence(tally, test)
    return "better" if better >= 1 else "notBetter" if not_better >= 1 else None


def lead_interval(
    tallies: Sequence[Sequence[int]], test: SequentialTest
) -> tuple[int | None, int | None]:
    """The least and the greatest lead in whole Elo that any of the tallies leaves possible.

    A lead is ruled out by the same bets that the test makes against 0 and against the margin. So
    the interval holds whenever the test stops, and leaves out 0 or the margin exactly when there is
    that verdict. An end is None if the games set no bound.
    """

    def reaches_down_to(lead: int) -> bool:
        return any(_evidence_above(lead, tally, test) < 1 for tally in tallies)

    def ends_before(lead: int) -> bool:
        return all(_evidence_below(lead, tally, test) >= 1 for tally in tallies)

    leads = range(-MAX_LEAD, MAX_LEAD + 1)
    low = leads.start + bisect_left(leads, True, key=reaches_down_to)
    high = leads.start + bisect_left(leads, True, key=ends_before) - 1
    return (low if low > -MAX_LEAD else None), (high if high < MAX_LEAD else None)


def _evidence_above(lead: int, tally: Sequence[int], test: SequentialTest) -> float:
    """The evidence that the true lead is greater than this one.

    Below 0 a pair can lose less of its stake, so the stake rises until it risks as much as at 0.
    """
    expected = _expected_share(lead)
    stake_factor = max(1, 0.5 / expected)
    return _evidence(tally, [share - expected for share in _SHARES], stake_factor, test)


def _evidence_below(lead: int, tally: Sequence[int], test: SequentialTest) -> float:
    """The evidence that the true lead is less than this one. The stake rises past the margin."""
    expected = _expected_share(lead)
    stake_factor = max(1, (1 - _expected_share(test.margin_elo)) / (1 - expected))
    return _evidence(tally, [expected - share for share in _SHARES], stake_factor, test)


def _evidence(
    tally: Sequence[int], gains: Sequence[float], stake_factor: float, test: SequentialTest
) -> float:
    stake = stake_factor * (_expected_share(test.margin_elo) - 0.5) / _USUAL_VARIANCE
    return _log_wealth(tally, gains, stake) / log(100 / test.error_percent)


def _expected_share(lead: int) -> float:
    return 1 / (1 + 10 ** (-lead / 400))


def _log_wealth(tally: Sequence[int], gains: Sequence[float], usual_stake: float) -> float:
    logs = []
    for part, factor in _WEALTH_PARTS:
        stake = min(factor * usual_stake, 0.9 / -min(gains))
        growth = (n * log(1 + stake * gain) for n, gain in zip(tally, gains, strict=True))
        logs.append(log(part) + sum(growth))
    top = max(logs)
    return top + log(sum(exp(each - top) for each in logs))
