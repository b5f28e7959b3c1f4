from types import SimpleNamespace

import pytest

from tests.benchmarks.speed import scenes, verdicts
from tests.benchmarks.speed.__main__ import measure
from tests.benchmarks.speed.sizes import TINY


def test_a_scene_that_fails_keeps_its_figures_and_loses_no_other_scene():
    def throng():
        yield {"loop": 100, "throng": 90}
        raise OSError("out of memory")

    bench = SimpleNamespace(throng=throng, sqlite=lambda: [{"sqlite": 70, "loop": 80}])

    figures, failures = measure(bench, ["throng", "sqlite"], repeats=2)

    judged = verdicts.judge(figures)
    assert failures == {"throng": "out of memory"}
    assert [(each["runs"], each["met"]) for each in judged] == [
        ([90], True),
        ([], False),
        ([70, 70], True),
    ]
    assert "100,000 live matches | FAILED" in verdicts.table(judged)


@pytest.mark.parametrize(("foreign", "met"), [(0, True), (1, False)])
def test_one_foreign_message_in_an_inbox_falls_short(foreign, met):
    judged = verdicts.judge({"inboxes": {"foreign": [foreign]}})

    assert [each["met"] for each in judged if each["figure"] == "foreign"] == [met]


@pytest.mark.server
@pytest.mark.long
async def test_every_way_through_the_gateway_plays_its_games_to_their_recorded_ends(tmp_path):
    scene = scenes.through_gateway(TINY, f"sqlite:///{tmp_path}/bench.db", str(tmp_path))

    figures = {name: value async for found in scene for name, value in found.items()}

    assert figures.keys() == {line.figure for line in verdicts.LINES["web"]}
