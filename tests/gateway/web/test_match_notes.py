"""Notes and faults on a match's page."""

import asyncio
import re

import pytest

from fliplog.protocol.notes import FAULT_KINDS, MAX_TEXT_LENGTH, FaultReport
from tests.gateway.web.test_pages import browser, sign_in
from tests.support.arena import RESIGN, both_stores
from tests.support.noted_match import note, noted_match, play

WORDS = {"mumbling", "bob&#39;s secret", "alice&#39;s secret", "for everyone", "signal 11"}
BOBS = {"bob&#39;s secret", "for everyone"}


async def words_on(client, match_id, query=""):
    paths = [f"?{query}"] if query else ["", *(f"/notes?at={turn}" for turn in range(6))]
    pages = [await client.get(f"/matches/{match_id}{path}") for path in paths]
    assert {(p.status_code, p.headers["cache-control"]) for p in pages} == {(200, "no-store")}
    return {word for word in WORDS for page in pages if word in page.text}


async def test_visitors_who_ask_at_once_each_see_only_what_they_may_read(arena):
    over, live = await noted_match(arena), await noted_match(arena, ended=False)
    async with (
        arena.running() as url,
        browser(url) as boss,
        browser(url) as bob,
        browser(url) as anyone,
    ):
        await sign_in(boss, await arena.add("boss", "operator"))
        await sign_in(bob, arena.tokens["bob"])
        for match_id, readable in (
            (over, [{"for everyone"}, BOBS, WORDS]),
            (live, [set(), BOBS, WORDS - {"signal 11"}]),
        ):
            asking = (words_on(client, match_id) for client in (anyone, bob, boss))
            assert await asyncio.gather(*asking) == readable
        assert await words_on(boss, over, "as=W") == BOBS


async def test_each_kind_of_fault_is_named_to_everyone(arena):
    async with arena.running() as url, browser(url) as client:
        for kind in FAULT_KINDS:
            await arena.send("alice", match_id := await arena.match(), RESIGN)
            await note(arena, match_id, "alice", 0, fault=FaultReport(kind, True, said="private"))
            page = (await client.get(f"/matches/{match_id}")).text
            assert f"alice: {kind.replace('_', ' ')} at move 1" in page and "private" not in page


async def test_notes_and_faults_stay_text(arena):
    match_id = await noted_match(arena)
    await note(arena, match_id, "bob", 3, "<u>" * 999, public=True, **{"<u>": 1})
    async with arena.running() as url, browser(url) as client:
        await sign_in(client, arena.tokens["alice"])
        paths = [f"/matches/{match_id}{page}?at={n}" for page in ("", "/notes") for n in (1, 4, 5)]
        pages = "".join([(await client.get(path)).text for path in paths])
    for markup in ("<script>alert", "<b>said", "<i>two", "<u>"):
        assert markup not in pages and markup.replace("<", "&lt;").replace(">", "&gt;") in pages


@both_stores
async def test_the_longest_notes_on_every_move_leave_the_page_small(arena):
    await play(arena, match_id := await arena.match(), 60)
    for turn in range(60):
        await note(arena, match_id, "alice", turn, "x" * MAX_TEXT_LENGTH)
    async with arena.running() as url, browser(url) as client:
        await sign_in(client, arena.tokens["alice"])
        page = (await client.get(f"/matches/{match_id}?at=7")).text
        assert len(page) < 120_000 and "<details>" in page
        whole = await client.get(re.search(r'href="([^"]+)">Read all of it', page)[1])
    assert "x" * MAX_TEXT_LENGTH in whole.text and len(whole.text) < 2 * MAX_TEXT_LENGTH


@pytest.mark.slow
async def test_own_evals_are_drawn_as_blacks_lead_and_stay_inside_the_graph(arena):
    match_id, lines = await noted_match(arena), r'class="own (\w)" points="([^"]+)'
    async with arena.running() as url, browser(url) as client:
        page = (await client.get(f"/matches/{match_id}/analysis")).text
        assert "Dots mark mistakes" in page and not re.findall(lines, page)
        await sign_in(client, await arena.add("boss", "operator"))
        drawn = re.findall(lines, (await client.get(f"/matches/{match_id}")).text)
    heights = {
        mark: {float(x): float(y) for x, y in re.findall(r"(\S+),(\S+)", points)}
        for mark, points in drawn
    }
    assert heights["B"][25] < 50 < heights["W"][50]
    assert heights["B"][75] == 95
