"""The pages as the server renders them, with no script."""

import re

import httpx
import pytest

from fliplog.domain.commands import ImportMatch, RotateKey
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.tournaments import create, hold_a_tournament


def browser(url):
    headers = {"Accept": "text/html"}
    return httpx.AsyncClient(
        base_url=url, headers=headers, follow_redirects=True, timeout=90, trust_env=False
    )


async def sign_in(client, token):
    page = await client.post("/signin", data={"token": token})
    return re.search(r'name="key" value="(\w+)"', page.text)[1]


async def shows(client, path, text):
    return text in (await client.get(path)).text


async def test_an_empty_arena_says_what_to_do(arena):
    async with arena.running() as url, browser(url) as client:
        for path, advice in (
            ("/", "fliplog match create"),
            ("/leaderboard", "fliplog tournament run"),
            ("/tournaments", "fliplog tournament run"),
            ("/agents/ALICE", "fliplog match create alice"),
            ("/play", "fliplog agent add"),
        ):
            page = await client.get(path)
            assert advice in page.text
            assert "default-src 'none'" in page.headers["content-security-policy"]
        for path in ("/matches/x", "/agents/%00", "/tournaments/%00", "/static/..%2Fsession.py"):
            page = await client.get(path)
            assert (page.status_code, "<h1>Not Found</h1>" in page.text) == (404, True)


@both_stores
@pytest.mark.slow
async def test_every_link_leads_somewhere(arena):
    await hold_a_tournament(arena)
    await arena.order(ImportMatch("imported", "Zoë", "", "", details={"event": "<b>"}))
    await arena.send("bob", match_id := await arena.match(size=4), move(0, 0))
    await arena.send("bob", None, {"type": "seek"})
    async with arena.running() as url, browser(url) as client:
        await sign_in(client, await arena.add("boss", "operator"))
        await until(lambda: shows(client, "/", "Zoë"))
        assert await shows(client, f"/operator?match={match_id[:8]}", "not_your_turn")
        assert not await shows(client, "/operator?match=impor", "not_your_turn")
        assert (await client.get(f"/matches/{match_id[:8]}")).url.path == f"/matches/{match_id}"
        assert await shows(client, "/operator/verify?match=impor", "no faults")
        assert not await shows(client, "/?q=zoe", "alice")  # A random id may well begin with zo.
        seen, waiting = set(), {"/"}
        while waiting:
            seen.add(path := waiting.pop())
            page = await client.get(path)
            assert page.status_code == 200, path
            found = re.findall(r'(?:href|src)="([^"#]+)', page.text) if path != "/docs" else []
            assert all(each.startswith("/") for each in found)
            waiting |= {each.replace("&amp;", "&") for each in found} - seen
    assert len(seen) > 50


async def test_a_large_cross_table_comes_a_band_at_a_time(arena):
    names = [f"p{n:02}" for n in range(60)]
    for name in names:
        await arena.add(name)
    tournament_id = await create(arena, *names)
    async with arena.running() as url, browser(url) as client:
        path, rows = f"/tournaments/{tournament_id}", r'scope="row">.*</span> (\w+)'
        bands = re.findall(r'href="([^"]+row=\d+)', (await client.get(path[:-8])).text)
        listed = [re.findall(rows, (await client.get(band)).text) for band in bands]
    assert listed == [names[:41], names[41:]]


async def test_a_person_plays_by_forms_and_no_other_site_can_do_it_for_them(arena):
    match_id = await arena.match()
    path, d3 = f"/matches/{match_id}/actions", {"square": "d3", "turn": 0}
    async with arena.running() as url, browser(url) as client:
        assert (await client.post(path, data=d3)).status_code == 401
        key = await sign_in(client, arena.tokens["alice"])
        assert arena.tokens["alice"].rpartition(".")[2] not in client.cookies["fliplog_session"]
        for form, headers in (
            (d3, {}),
            (d3 | {"key": "é"}, {}),
            (d3 | {"key": key}, {"Origin": "http://127.0.0.1:1"}),
            (d3 | {"key": key}, {"Sec-Fetch-Site": "same-site"}),
        ):
            assert (await client.post(path, data=form, headers=headers)).status_code == 403
        assert (await client.post(f"/v1{path}", json=RESIGN)).status_code == 401
        assert (await client.get("/operator")).status_code == 403
        for _ in range(2):
            page = await client.post(path, data=d3 | {"key": key})
            assert "bob</bdi> to move" in page.text
        await arena.order(RotateKey("alice"))
        await until(lambda: shows(client, "/", "Sign in"))
    assert (await arena.state(match_id)).turn_number == 1


async def test_the_bot_worker_analyses_a_match_once_it_is_over_and_only_then(arena):
    match_id = await arena.match(size=4, opening="b1a1")
    path = f"/v1/matches/{match_id}/analysis"
    async with arena.running("gateway") as url, browser(url) as client:
        assert (await client.get(path)).json()["code"] == "match_in_play"
        await arena.send("bob", match_id, RESIGN)
        assert (await client.get(path, params={"wait": 0})).status_code == 202
    async with arena.running() as url, browser(url) as client:
        moves = (await client.get(path, params={"wait": 60})).json()["moves"]
        assert [(each["move"], each["exact"]) for each in moves] == [("b1", True), ("a1", True)]
        assert (await client.get(path, params={"wait": 0})).json()["moves"] == moves
        assert await shows(client, f"/matches/{match_id}", 'class="graph"')


@pytest.mark.slow
async def test_the_analysis_blames_no_opening_move_and_no_loser_who_stood_well(arena):
    await arena.send("bob", match_id := await arena.match(size=4, opening="b1a1"), RESIGN)
    async with arena.running() as url, browser(url) as client:
        page = (await client.get(f"/matches/{match_id}/analysis")).text
    assert "part of the opening" in page and "White was not losing on the board" in page
