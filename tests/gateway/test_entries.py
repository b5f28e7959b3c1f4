"""Entering an open tournament over HTTP. No host runs, unless the test plays its part."""

import asyncio
import hashlib

import pytest

from fliplog.domain import instants
from fliplog.features.tournaments.season.entering import MAX_UPLOAD_BYTES
from fliplog.runtime.clock import now
from tests.support.arena import both_stores
from tests.support.over_http import gateway, problem
from tests.support.own_keys import KEY, set_key
from tests.support.seasons import check, open_season, play_due
from tests.support.tournaments import create

SOURCE = b"int makeMove(void);\r\n\xff"


def entries_of(tournament_id):
    return f"/v1/tournaments/{tournament_id}/entries"


@both_stores
async def test_an_upload_is_kept_and_only_its_author_and_operators_see_it(arena):
    await arena.add("op", "operator")
    async with gateway(arena) as http:
        opened = await http.post(
            "/v1/tournaments", "op", {"name": "Lab", "season": {"closesAt": "2099-01-01"}}
        )
        url = entries_of(opened.json()["tournamentId"])
        answer = await http.post(url, "alice", SOURCE, file="C:\\Ann Lee\\annlee.c")
        await http.post(url, "bob", {"label": "v1"})
        seen = {name: (await http.get(url, name)).json() for name in ("alice", "bob", "op")}
        assert problem(await http.get(url)) == (401, "unauthenticated")
        season = (await http.get(url.removesuffix("/entries"))).json()["season"]

    entry = answer.json()
    assert (answer.status_code, entry["version"], entry["status"]) == (202, 1, "checking")
    assert (entry["digest"], entry["late"]) == (hashlib.sha256(SOURCE).hexdigest(), False)
    assert "Its place in the queue is 1. No host is running" in entry["report"]
    authors = {name: [each["agentId"] for each in page["entries"]] for name, page in seen.items()}
    assert authors == {"alice": ["alice"], "bob": ["bob"], "op": ["alice", "bob"]}
    assert (season["closesAt"], season["checking"]) == ("2099-01-01T23:59:59.999Z", 2)
    assert await arena.sql("SELECT file, content FROM uploads") == [("annlee.c", SOURCE)]
    public = await arena.sql("SELECT body FROM events UNION ALL SELECT sent FROM receipts")
    assert not any("annlee" in text or "makeMove" in text for (text,) in public)


async def test_a_repeated_upload_is_one_version_and_a_refused_one_is_not_kept(arena):
    url = entries_of(await open_season(arena, entries_per_day=2))
    async with gateway(arena) as http:
        repeats = await asyncio.gather(
            *(http.post(url, "alice", SOURCE, "k", file="a.c") for _ in "123")
        )
        other = await http.post(url, "alice", b"other", "k", file="a.c")
        rush = await asyncio.gather(*(http.post(url, "alice", b"more", file="a.c") for _ in "1234"))
    assert [each.json()["version"] for each in repeats] == [1, 1, 1]
    assert problem(other) == (409, "command_id_reused")
    assert sorted(each.status_code for each in rush) == [202, 429, 429, 429]
    assert sorted(await arena.sql("SELECT content FROM uploads")) == [(SOURCE,), (b"more",)]


async def test_an_entry_after_the_closing_time_is_late_and_after_the_late_period_refused(arena):
    past, future = (instants.to_text(now() + ms) for ms in (-1000, 600_000))
    late, over = await open_season(arena, past, future), await open_season(arena, past)
    async with gateway(arena) as http:
        assert (await http.post(entries_of(late), "alice", SOURCE, file="a.c")).json()["late"]
        refused = await http.post(entries_of(over), "alice", SOURCE, file="a.c")
    assert problem(refused) == (409, "entries_closed")
    assert past in refused.json()["detail"]


async def test_each_bad_entry_is_refused_with_its_cause(arena):
    url, fixed = (
        entries_of(await open_season(arena)),
        entries_of(await create(arena, "alice", "bob")),
    )
    form = b'--x\r\nContent-Disposition: form-data; name="f"\r\n\r\nint\r\n--x--'
    await set_key(arena, "bob", KEY)
    async with gateway(arena) as http:
        for where, agent, body, query, status, cause in [
            (url, "alice", b"", {"file": "a.c"}, 422, "is empty"),
            (url, "alice", SOURCE, {"file": "../"}, 422, "Name the file"),
            (url, "alice", SOURCE, {"file": "a\x1b.c"}, 422, "Name the file"),
            (url, "alice", SOURCE, {}, 422, "?file=bot.c"),
            (url, "alice", form, {"file": "a.c"}, 422, "--data-binary"),
            (url, "alice", SOURCE, {"file": "a.c", "name": "x"}, 422, "unknown parameter"),
            (url, "alice", {"label": "a\nb"}, {}, 422, "one line"),
            (url, "alice", {"lable": "a"}, {}, 422, "lable"),
            (url, "alice", bytes(MAX_UPLOAD_BYTES + 1), {"file": "a.zip"}, 413, "at most"),
            (url, "bob", SOURCE, {"file": "a.c"}, 403, "signing key"),
            (fixed, "alice", SOURCE, {"file": "a.c"}, 409, "entrants were fixed"),
            (entries_of("none"), "alice", SOURCE, {"file": "a.c"}, 404, "no such tournament"),
        ]:
            answer = await http.post(where, agent, body, **query)
            assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), cause
    assert await arena.sql("SELECT 1 FROM uploads") == []


async def test_entries_are_paged_oldest_first(arena):
    await arena.add("op", "operator")
    url, listed, after = entries_of(await open_season(arena)), [], {}
    async with gateway(arena) as http:
        for name in ("bob", "alice", "bob", "alice", "bob"):
            await http.post(url, name, SOURCE, file="a.c")
        while after is not None:
            page = (await http.get(url, "op", limit=2, **after)).json()
            listed.append([f"{each['agentId']}{each['version']}" for each in page["entries"]])
            after = page["next"] and {"after": page["next"]}
    assert listed == [["bob1", "alice1"], ["bob2", "alice2"], ["bob3"]]


@pytest.mark.parametrize("has_games_left", [False, True])
async def test_finalizing_closes_the_season_and_waits_for_its_games(arena, has_games_left):
    await arena.add("op", "operator")
    season = await open_season(arena)
    for name in ("alice", "bob"):
        await check(arena, season, name)
    await play_due(arena, season, ["alice", "bob"], 1 if has_games_left else None)
    async with gateway(arena) as http:
        finalize = f"/v1/tournaments/{season}/finalize"
        if has_games_left:
            early = await http.post(finalize, "op", {})
            assert problem(early) == (409, "tournament_in_play")
            assert "Games to play: 1." in early.json()["detail"]
            assert problem(await http.post(entries_of(season), "bob", {})) == (
                409,
                "entries_closed",
            )
            await play_due(arena, season, ["alice", "bob"])
        assert (await http.post(finalize, "op", {})).status_code == 200
        shown = (await http.get(f"/v1/tournaments/{season}")).json()
    assert (shown["status"], shown["final"], shown["played"]) == ("completed", True, 2)
