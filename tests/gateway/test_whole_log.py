"""`GET /v1/events`: the whole log, a page at a time."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from fliplog.bootstrap import open_database
from fliplog.domain.commands import RotateKey
from fliplog.runtime.settings import load_settings
from tests.support.arena import SECRET, Arena, both_stores
from tests.support.command_line import fliplog
from tests.support.gateway_parts import tuned_gateway
from tests.support.over_http import gateway, problem

STORED = "SELECT partition, position, body FROM events ORDER BY 1, 2"


async def read_on(http, after="", limit=1000):
    """The pages up to the log's end, and the cursor there."""
    pages = []
    while True:
        page = (await http.get("/v1/events", after=after, limit=limit)).raise_for_status().json()
        after = page["next"]
        if not page["events"]:
            return pages, after
        pages.append([(e["partition"], e["position"], e["body"]) for e in page["events"]])


def in_log_order(pages):
    """Sorted by partition alone, so that a partition's events stay as they came."""
    return sorted((event for page in pages for event in page), key=lambda event: event[0])


@both_stores
async def test_anyone_reads_each_event_once_and_polls_for_more_and_sees_no_secret(arena):
    for _ in range(6):
        await arena.match()
    async with gateway(arena) as http:
        pages, end = await read_on(http, limit=3)
        assert max(map(len, pages)) == 3
        assert await read_on(http, end) == ([], end)
        await arena.order(RotateKey("alice"))
        more, _ = await read_on(http, end)
    assert len(more) == 1
    assert in_log_order(pages + more) == list(map(tuple, await arena.sql(STORED)))
    for secret in (SECRET, *arena.tokens.values(), await arena.database.token("alice")):
        assert secret[-16:] not in str(pages + more)


async def test_a_busy_partition_starves_no_other_even_in_pages_of_one(arena):
    for _ in range(12):
        await arena.order(RotateKey("alice"))
        await arena.match()
    partitions = {row[0] for row in await arena.sql(STORED)}
    async with gateway(arena) as http:
        pages, _ = await read_on(http, limit=1)
    assert Counter(page[0][0] for page in pages[: len(partitions)]) == Counter(partitions)


@both_stores
@pytest.mark.parametrize("max_bytes", [10, 1000])
async def test_a_page_is_bounded_in_bytes_but_never_stuck_on_a_large_event(arena, max_bytes):
    for _ in range(6):
        await arena.match()
    async with tuned_gateway(arena, log_page_bytes=max_bytes) as http:
        pages, _ = await read_on(http)
    assert all(len(page) == 1 or sum(len(e[2]) for e in page) <= max_bytes for page in pages)
    assert in_log_order(pages) == list(map(tuple, await arena.sql(STORED)))


@both_stores
async def test_a_bad_cursor_is_refused_and_never_skips_an_event(arena):
    async with gateway(arena) as http:
        _, end = await read_on(http)
        altered = [end[:at] + "Bw"[end[at] == "B"] + end[at + 1 :] for at in range(len(end))]
        for cursor in ("0", "é", "\0", "kQ", end[:-8], end + end):
            assert problem(await http.get("/v1/events", after=cursor)) == (422, "bad_cursor")
        await arena.match()
        [new] = (await http.get("/v1/events", after=end)).json()["events"]
        for cursor in altered:
            response = await http.get("/v1/events", after=cursor)
            assert response.status_code in (410, 422) or response.json()["events"] == [new]
        for query in ({"after": "A" * 5000}, {"limit": 0}, {"limit": 1001}):
            assert problem(await http.get("/v1/events", **query)) == (422, "malformed")


@pytest.mark.slow
async def test_a_cursor_from_before_a_restore_learns_the_cuts_and_never_other_events(
    arena, fliplog_home, tmp_path
):
    async with gateway(arena) as http:
        _, within = await read_on(http)
        cuts = [row[0] for row in await arena.sql("SELECT position FROM heads ORDER BY partition")]
        with closing(sqlite3.connect(fliplog_home / "fliplog.db")) as live:
            live.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
        await arena.order(RotateKey("alice"))
        _, past = await read_on(http, within)

    env = {"FLIPLOG_DATABASE_URL": f"sqlite:///{tmp_path / 'backup.db'}"}
    settings = load_settings(database_url=env["FLIPLOG_DATABASE_URL"])
    async with open_database(settings) as database, gateway(Arena(database)) as http:
        assert problem(await http.get("/v1/events", after=past)) == (422, "bad_cursor")
    fliplog("db", "restored", env=env)
    async with open_database(settings) as database, gateway(restored := Arena(database)) as http:
        await restored.order(RotateKey("alice"))  # Another event takes the lost one's position.
        refused = await http.get("/v1/events", after=past)
        assert problem(refused) == (410, "log_restored")
        assert "LogRestored" in refused.json()["detail"]
        page = (await http.get("/v1/events", after=within)).json()
        assert page["cuts"] == refused.json()["cuts"] == cuts
        resumed = (await http.get("/v1/events", after=refused.json()["next"])).json()
        assert "cuts" not in resumed
    since = [tuple(row) for row in sqlite_rows(tmp_path / "backup.db") if row[1] > cuts[row[0]]]
    for answer in (page, resumed):
        assert sorted(tuple(event.values()) for event in answer["events"]) == since


def sqlite_rows(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(STORED).fetchall()
