"""The chart of ratings over time."""

import pytest

from fliplog.features.tournaments.season.ratings import RatingSample
from fliplog.gateway.web.season.chart import MAX_POINTS, chart_of


@pytest.mark.parametrize("count", [1, 2, 5000])
def test_a_line_is_bounded_lies_in_the_plot_and_ends_at_the_latest_rating(count):
    samples = [RatingSample("ada", 1 + n // 10, 1000 * n, n - 300, 50) for n in range(count)]
    [line] = chart_of(["ada", "unrated"], samples).lines
    assert len(line.changes) < len(line.points) <= MAX_POINTS
    assert all(0 <= each <= 100 for point in line.points for each in point)
    assert (line.points[0][0], line.points[-1][0], line.rating) == (0, 100, count - 301)
