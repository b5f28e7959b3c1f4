"""The bounds that a figure may have, and the table that says whether it kept them."""

from statistics import median
from typing import NamedTuple

ARENAS = ("small", "large")
MET, MISSED, NOT_MEASURED = "met", "**missed**", "**not measured**"
HEADINGS = (
    "Wait",
    *("Small arena", "On 1.1", "To 1.1"),
    *("Large arena", "On 1.1", "To 1.1"),
    *("Large to small", "Bound"),
)


class Line(NamedTuple):
    """A figure of the table, with its upper bounds.

    `to_baseline` bounds its ratio to 1.1's on the small arena, `growth` the large arena's ratio to
    the small one's, and `limit` the figure itself on each arena.
    """

    label: str
    unit: str = "ms"
    to_baseline: float | None = None
    growth: float | None = None
    limit: float | None = None


class Result(NamedTuple):
    """A line's `runs`, by arena and release. Where a measurement failed, the list is empty."""

    line: Line
    runs: dict

    def to_baseline(self, arena):
        return self._ratio((arena, "now"), (arena, "1.1"))

    def growth(self):
        return self._ratio(("large", "now"), ("small", "now"))

    def verdicts(self):
        """The verdict on each bound, by the bound's wording."""
        line, verdicts = self.line, {}
        if bound := line.to_baseline:
            verdicts[f"{bound}× 1.1"] = _verdict(bound, self.to_baseline("small"))
        if bound := line.growth:
            verdicts[f"{bound}× small"] = _verdict(bound, self.growth())
        if bound := line.limit:
            figures = [self._median(key) for key in self.runs if key[1] == "now"]
            verdicts[f"{bound} {line.unit}"] = _verdict(bound, *figures)
        return verdicts

    def _median(self, key):
        return median(runs) if (runs := self.runs.get(key)) else None

    def _ratio(self, key, base_key):
        value, base = self._median(key), self._median(base_key)
        return value / base if value and base else None


def _verdict(bound, *figures):
    if not figures or None in figures:
        return NOT_MEASURED
    return MET if max(figures) <= bound else MISSED


def table(results):
    rows = [HEADINGS, ["---", *["--:"] * (len(HEADINGS) - 2), "---"], *map(_cells, results)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def _cells(result):
    cells = [result.line.label]
    for arena in ARENAS:
        for release in ("now", "1.1"):
            cells.append(_figure(result.runs.get((arena, release)), result.line.unit))
        cells.append(_times(result.to_baseline(arena)))
    verdicts = [f"{bound}: {verdict}" for bound, verdict in result.verdicts().items()]
    return [*cells, _times(result.growth()), "; ".join(verdicts)]


def _figure(runs, unit):
    """The median, and after it the range of several runs."""
    if runs is None:
        return ""
    if not runs:
        return "failed"
    if unit == "ms" and median(runs) >= 1000:
        runs, unit = [each / 1000 for each in runs], "s"
    low, middle, high = map(_number, (min(runs), median(runs), max(runs)))
    return f"{middle} {unit} ({'once' if len(runs) == 1 else f'{low}–{high}'})"


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def _times(ratio):
    return "" if ratio is None else f"{ratio:.2f}×"
