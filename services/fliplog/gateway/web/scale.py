"""The axis on which pages draw ratings and their intervals."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple


class Scale(NamedTuple):
    """An axis of ratings, on which `at` places one in percent. `ticks` has their places."""

    low: int
    high: int
    ticks: dict[int, str]

    @classmethod
    def over(cls, rows: Sequence[Any]) -> "Scale":
        values = [end for row in rows if row.rating is not None for end in (row.low, row.high)]
        low, high = min(values, default=0) - 1, max(values, default=0) + 1
        step = next(n for n in (25, 50, 100, 250, 500, 1000, 10**4) if (high - low) / n <= 6.5)
        bare, ticks = cls(low, high, {}), range(ceil(low / step) * step, high + 1, step)
        return bare._replace(ticks={tick: bare.at(tick) for tick in ticks})

    def at(self, value: int) -> str:
        return f"{4 + 92 * (value - self.low) / (self.high - self.low):.1f}%"
