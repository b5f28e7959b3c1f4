"""The metrics of matches, credited time and size, which are totals over the database."""

from itertools import count

import pytest

from fliplog.bootstrap import make_queue
from fliplog.errors import UnavailableError
from fliplog.features.operations.status_metrics import ArenaMetrics
from fliplog.projections.follow import catch_up
from fliplog.store.queries import heartbeats
from tests.support.arena import RESIGN, both_stores


def metrics_of(arena, clock):
    database = arena.database
    queue = make_queue(database.settings, database.identity.partitions)
    return ArenaMetrics(database, queue, clock)


@pytest.fixture
def metrics(arena):
    """Metrics whose clock leaps an hour at each reading, so that no totals are kept."""
    return metrics_of(arena, count(step=3600).__next__)


async def read(metrics):
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in await metrics.read()
        for sample in family.samples
    }


@both_stores
async def test_matches_are_counted_by_origin_and_ending_from_zero(arena, metrics):
    resigned, _, _ = [await arena.match() for _ in range(3)]
    await arena.send("alice", resigned, RESIGN)
    await catch_up(arena.store)
    found = await read(metrics)
    assert {key: n for key, n in found.items() if "_matches_" in key[0] and n} == {
        ("fliplog_matches_in_play", "operator"): 2,
        ("fliplog_matches_ended_total", "operator", "resignation"): 1,
    }
    assert found["fliplog_matches_ended_total", "seek", "timeout"] == 0


@both_stores
async def test_overlapping_outages_are_credited_once_to_those_who_need_the_service(arena, metrics):
    for outage in (
        ("command", 10_000, 20_000),
        ("command", 11_000, 20_000),
        ("projector", 15_000, 25_000),
        ("bot", 100_000, 103_000),
        ("gateway", 200_000, 200_000 + 2 * 3_600_000),
    ):
        await arena.store.write(heartbeats.add_outage, *outage)
    found = await read(metrics)
    absent = {key[1]: n for key, n in found.items() if key[0] == "fliplog_outage_seconds_total"}
    assert absent == {"command": 10, "projector": 10, "bot": 3, "gateway": 7200}
    assert found["fliplog_credited_seconds_total", "house_bots"] == (15 + 2) + (3 + 2)
    assert found["fliplog_credited_seconds_total", "others"] == (15 + 2) + (3600 + 2)


@both_stores
async def test_the_size_grows_with_what_is_stored(arena, metrics, database_url):
    before = await read(metrics)
    await arena.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) "
        f"INSERT INTO instances SELECT 'padding', CAST(i AS text), 0, '{'x' * 1000}' FROM n"
    )
    after = await read(metrics)
    grown = {key for key in before if "_bytes" in key[0] and after[key] - before[key] > 900_000}
    table = [("fliplog_table_bytes", "instances")] if database_url.startswith("postgres") else []
    assert grown == {("fliplog_database_bytes",), *table}


async def test_slow_totals_are_read_seldom_and_are_left_out_in_an_outage(arena, monkeypatch):
    at = 0.0

    def clock():
        """A quarter of a second passes between two readings, so totals are kept for 25 s."""
        nonlocal at
        at += 0.25
        return at

    async def in_play():
        return (await read(metrics))["fliplog_matches_in_play", "operator"]

    async def unavailable(*_):
        raise UnavailableError("The database is away")

    metrics = metrics_of(arena, clock)
    assert await in_play() == 0
    await arena.match()
    await catch_up(arena.store)
    at += 24
    assert await in_play() == 0
    at += 1
    assert await in_play() == 1

    with monkeypatch.context() as outage:
        outage.setattr(arena.store, "read", unavailable)
        assert await read(metrics) == {("fliplog_problem", "database_unavailable"): 1}
    assert ("fliplog_database_bytes",) in await read(metrics)
