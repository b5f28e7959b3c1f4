"""The metrics of matches, credited time and size, which are totals over the database."""

import pytest

from fliplog.bootstrap import make_queue
from fliplog.errors import UnavailableError
from fliplog.features.operations import status_metrics, totals
from fliplog.features.operations.status_metrics import ArenaMetrics
from fliplog.projections.follow import catch_up
from fliplog.store.queries import heartbeats
from tests.support.arena import RESIGN, both_stores


@pytest.fixture
def metrics(arena):
    database = arena.database
    return ArenaMetrics(database, make_queue(database.settings, database.identity.partitions))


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
async def test_the_size_grows_with_what_is_stored(arena, metrics, database_url, monkeypatch):
    monkeypatch.setattr(status_metrics, "REST_FACTOR", 0)
    before = await read(metrics)
    await arena.sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) "
        f"INSERT INTO instances SELECT 'padding', CAST(i AS text), 0, '{'x' * 1000}' FROM n"
    )
    after = await read(metrics)
    grown = {key for key in before if "_bytes" in key[0] and after[key] - before[key] > 900_000}
    table = [("fliplog_table_bytes", "instances")] if database_url.startswith("postgres") else []
    assert grown == {("fliplog_database_bytes",), *table}


async def test_slow_totals_are_read_seldom_and_are_left_out_in_an_outage(
    arena, metrics, monkeypatch
):
    clock, readings = [0.0], []

    def slow_count(connection):
        readings.append(clock[0])
        clock[0] += 0.25
        return {}

    async def unavailable(*_):
        raise UnavailableError("The database is away")

    monkeypatch.setattr(status_metrics, "monotonic", lambda: clock[0])
    monkeypatch.setattr(totals, "match_counts", slow_count)
    for clock[0] in (0, 25, 26):
        assert ("fliplog_database_bytes",) in await read(metrics)
    assert readings == [0, 26]

    with monkeypatch.context() as outage:
        outage.setattr(arena.store, "read", unavailable)
        assert await read(metrics) == {("fliplog_problem", "database_unavailable"): 1}
    assert ("fliplog_database_bytes",) in await read(metrics)
