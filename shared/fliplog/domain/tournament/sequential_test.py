"""A sequential test of whether the first player is better, by betting on pairs of games.

A gambler who stakes part of her wealth on each pair cannot expect to gain while the hypothesis that
she bets against is true. By Ville's inequality she then ever multiplies it by k with a chance of
at most 1/k. That holds however often one looks, and however a pair's two games hang together.
"""

from collections.abc import Sequence
from math import exp, log

from fliplog.domain.events import SequentialTest, Verdict

_SHARES = (0, 0.25, 0.5, 0.75, 1)
_USUAL_VARIANCE = 0.125
# The best stake is not known, so the wealth is split: each part, and its factor on the usual stake.
_PURSES = ((0.6, 1), (0.25, 2), (0.15, 5))


def evidence(tally: Sequence[int], test: SequentialTest) -> tuple[float, float]:
    """The evidence against "no better" and against "better by the margin". 1 is proof."""
    hoped = 1 / (1 + 10 ** (-test.margin_elo / 400))
    stake, needed = (hoped - 0.5) / _USUAL_VARIANCE, log(100 / test.error_percent)
    return (
        _log_wealth(tally, [share - 0.5 for share in _SHARES], stake) / needed,
        _log_wealth(tally, [hoped - share for share in _SHARES], stake) / needed,
    )


def verdict(tally: Sequence[int], test: SequentialTest) -> Verdict | None:
    better, not_better = evidence(tally, test)
    return "better" if better >= 1 else "notBetter" if not_better >= 1 else None


def _log_wealth(tally: Sequence[int], gains: Sequence[float], usual_stake: float) -> float:
    purses = []
    for part, factor in _PURSES:
        stake = min(factor * usual_stake, 0.9 / -min(gains))
        growth = (n * log(1 + stake * gain) for n, gain in zip(tally, gains, strict=True))
        purses.append(log(part) + sum(growth))
    top = max(purses)
    return top + log(sum(exp(purse - top) for purse in purses))
