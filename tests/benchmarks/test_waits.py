from functools import partial
from types import SimpleNamespace

import pytest

from tests.benchmarks.waits import measures, releases
from tests.benchmarks.waits.__main__ import measure
from tests.benchmarks.waits.rows import Row
from tests.benchmarks.waits.sites import Site
from tests.benchmarks.waits.verdicts import MET, MISSED, NOT_MEASURED, Line, Result, table

RUNS = {
    ("small", "now"): [90, 100, 900],
    ("small", "1.1"): [400],
    ("large", "now"): [300],
    ("large", "1.1"): [],
}


@pytest.mark.parametrize(
    ("bound", "verdict"),
    [
        ({"to_baseline": 0.25}, MET),
        ({"to_baseline": 0.24}, MISSED),
        ({"growth": 3}, MET),
        ({"growth": 2.9}, MISSED),
        ({"limit": 300}, MET),
        ({"limit": 299}, MISSED),
    ],
)
def test_a_bound_is_judged_by_the_medians(bound, verdict):
    result = Result(Line("A wait", **bound), RUNS)

    assert list(result.verdicts().values()) == [verdict]
    assert table([result]).endswith(f": {verdict} |")


def test_a_figure_that_could_not_be_measured_meets_no_bound():
    line = Line("A wait", to_baseline=9, growth=9, limit=999)

    result = Result(line, RUNS | {("small", "now"): []})

    assert list(result.verdicts().values()) == [NOT_MEASURED] * 3
    assert "| A wait | failed | 400 ms (once) |" in table([result])


@pytest.mark.command_line
@pytest.mark.parametrize(
    ("words", "why"), [("match show nothing", "exit 1"), ("agent list", "lacks entrant0")]
)
def test_an_error_or_a_wrong_answer_is_not_timed(tmp_path, words, why):
    (home := tmp_path / "empty").mkdir()
    site = Site(releases.current(), SimpleNamespace(home=home), tmp_path / "site")
    row = Row(partial(measures.command, words, "entrant0"), (Line("A wait"),))

    [result], failures = measure(row, {("small", "now"): site}, runs=3)

    assert result.runs == {("small", "now"): []}
    assert why in failures["small", "now"]
