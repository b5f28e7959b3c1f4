"""The lobby, its notices and the lists of matches, with no script."""

import asyncio
import html
import re
from contextlib import asynccontextmanager
from functools import partial

from fliplog.domain.clock import Clock
from fliplog.domain.commands import ExpireSeek, StartGame, derived_id
from fliplog.gateway.tuning import PageSizes
from tests.gateway.web.test_pages import browser, sign_in
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.gateway_parts import tuned_gateway
from tests.support.tournaments import create


@asynccontextmanager
async def person(arena, url, name):
    """A signed-in browser, whose `press` sends a form as the page would."""
    async with browser(url) as client:
        key = await sign_in(client, arena.tokens[name])

        async def press(path="/play", headers=None, **fields):
            return await client.post(path, data={"key": key, **fields}, headers=headers)

        client.press = press
        yield client


def notices(page):
    return re.search(r'<div id="notices".*?</div>', page.text, re.S)[0]


def keys(page):
    return re.findall(r'data-key="([^"]+)', page.text)


def next_page(page, label):
    found = re.search(rf'{label}[^<]*</span> <a [^>]*href="([^"]+)', page.text)
    found = found or re.search(rf'href="([^"]+)">{label}<', page.text)
    return found and html.unescape(found[1])


async def count(arena, kind):
    return len(await arena.sql(f"SELECT 1 FROM events WHERE type = '{kind}'"))


async def seek(arena, name, **terms):
    receipt = await arena.send(name, None, {"type": "seek", **terms})
    return derived_id(receipt.agent_id, receipt.command_id)


@both_stores
async def test_every_page_tells_a_seeks_owner_what_became_of_it(arena):
    elsewhere = await seek(arena, "alice", size=6)
    async with (
        arena.running() as url,
        person(arena, url, "alice") as alice,
        person(arena, url, "bob") as bob,
    ):

        async def watches():
            await alice.get("/leaderboard")
            return f"fliplog_seek_{elsewhere}" in alice.cookies

        await until(watches)
        await arena.order(ExpireSeek(elsewhere))
        told = notices(await alice.get("/tournaments"))
        assert "for anyone on 6×6 has expired" in told
        again = await alice.get(re.search(r'href="([^"]+)">Seek again', told)[1])
        assert 'value="6" selected' in again.text
        assert "expired" not in notices(await alice.get("/"))

        for leave in ("open", "dismiss"):
            offer = (await alice.press(agent="bob")).url.params["seek"]
            match_path = (await bob.press(accept=offer)).url.path
            for path in ("/", "/notices", "/matches/none", "/agents/bob"):
                told = notices(await alice.get(path))
                assert "accepted by <b>bob</b>" in told and match_path in told
            assert "accepted" not in notices(await bob.get("/"))
            if leave == "open":
                await alice.get(match_path)
            else:
                back = {"Referer": f"{url}/agents/bob"}
                assert (await alice.press("/notices", back, dismiss=offer)).url == back["Referer"]
            assert "accepted" not in notices(await alice.get("/"))

        for name in (offer, "none", "x" * 200, "a,b"):
            bob.cookies[f"fliplog_seek_{name}"] = "1"
        assert "accepted" not in notices(await bob.get("/"))
        assert (await bob.press("/notices", dismiss="\0; =")).status_code == 200
        assert (await bob.post("/notices", data={"dismiss": offer})).status_code == 403
        async with browser(url) as stranger:
            assert (await stranger.post("/notices", data={"dismiss": offer})).status_code == 401
            assert "data-poll" not in notices(await stranger.get("/notices"))


async def test_accepting_twice_makes_one_match_and_leaves_no_seek_over(arena):
    await arena.add("carol")
    async with (
        arena.running() as url,
        person(arena, url, "alice") as alice,
        person(arena, url, "bob") as bob,
    ):
        offer = (await alice.press(agent="bob", mark="B")).url.params["seek"]
        for agent in ("", "carol", "alice"):
            waiting = await bob.press(agent=agent, mark="B", size="8" if agent else "6")
        assert "wants Black" in waiting.text and waiting.text.count("Waiting for") == 3
        first, second = [await bob.press(accept=offer, commandId="once") for _ in range(2)]
        assert first.url == second.url and first.url.path.startswith("/matches/")
        assert re.findall(r"Waiting for (\w+)", (await bob.get("/play")).text) == ["carol"]
        late = await bob.press(accept=offer)
        assert late.status_code == 409 and "That offer has gone" in late.text
        [for_carol] = re.findall(r'name="withdraw" value="(\w+)', late.text)
        for button in ("accept", "withdraw"):
            assert (await alice.press(**{button: for_carol})).status_code == 403
    assert await count(arena, "MatchCreated") == 1


@both_stores
async def test_a_seat_is_told_until_its_player_has_moved_but_not_a_programs_turn(arena):
    await arena.match("alice", "bob", clock=Clock(per_move_ms=4999))
    match_id = await arena.match("alice", "bob")
    async with arena.running() as url, person(arena, url, "bob") as bob:

        async def is_told(text, path="/leaderboard"):
            return text in notices(await bob.get(path))

        await until(lambda: is_told("You have a new match against <b>alice"))
        assert await is_told(match_id) and not await is_told("more")
        assert not await is_told(match_id, f"/notices?on=/matches/{match_id}")
        hide = re.search(r'name="hide" value="([^"]+)', notices(await bob.get("/")))[1]
        for key in (hide, "\0; =", "x" * 200):
            await bob.press("/notices", hide=key)
        assert not await is_told(match_id)
        await arena.send("alice", match_id, move(2, 3))
        await until(lambda: is_told("It is your move"))
        await arena.send("bob", match_id, move(2, 2))
        await until(lambda: is_told('data-headline=""'))


async def test_of_two_who_accept_one_offer_at_once_the_slower_is_left_with_no_seek(arena):
    await arena.add("carol")
    async with (
        arena.running() as url,
        person(arena, url, "bob") as bob,
        person(arena, url, "carol") as carol,
    ):
        offer = await seek(arena, "alice")
        answers = await asyncio.gather(bob.press(accept=offer), carol.press(accept=offer))
        assert sorted(answer.status_code for answer in answers) == [200, 409]
    assert await count(arena, "SeekPosted") == await count(arena, "SeekClosed")


@both_stores
async def test_two_who_accept_each_other_get_one_match_and_keep_no_seek(arena):
    async with (
        arena.running() as url,
        person(arena, url, "alice") as alice,
        person(arena, url, "bob") as bob,
    ):

        async def accept_buttons():
            await seek(arena, "alice", opponent="bob", size=6)
            await seek(arena, "bob", size=4)
            pages = [(each, (await each.get("/play")).text) for each in (alice, bob)]
            field = r'name="(accept|waiting)" value="(\w+)'
            return [partial(each.press, **dict(re.findall(field, page))) for each, page in pages]

        await asyncio.gather(*(press() for press in await accept_buttons()))
        assert await count(arena, "MatchCreated") == 1
        for order in (list, reversed):
            first, second = [await press() for press in order(await accept_buttons())]
            assert first.url == second.url and first.url.path.startswith("/matches/")
    assert await count(arena, "MatchCreated") == 3
    assert await count(arena, "SeekPosted") == await count(arena, "SeekClosed")


async def test_a_refused_seek_comes_back_in_its_form_and_a_problem_leads_back(arena):
    async with arena.running() as url, person(arena, url, "alice") as alice:
        for typed, cause in (
            ("bbo", "no agent &#39;bbo&#39;"),
            ('b <"b', "Check the spelling"),
            ("\0", "Check the spelling"),
            ("alice", "cannot play yourself"),
        ):
            page = await alice.press(agent=typed, size="10", mark="W")
            assert page.status_code == 422 and cause in page.text
            assert html.unescape(re.search(r'name="agent" value="([^"]*)', page.text)[1]) == typed
            for kept in ('value="" checked', 'value="10" selected', 'value="W" selected'):
                assert kept in page.text
        assert "Choose a board" in (await alice.press(opponent="random", size="9" * 99)).text
        for referer, is_ours in ((f"{url}/play", True), (f"{url}//b", False), ("http://[", False)):
            page = await alice.get("/?after=x", headers={"Referer": referer})
            assert "<h1>That did not work</h1>" in page.text
            assert ("Go back" in page.text) == is_ours
    assert await count(arena, "SeekPosted") == 0


async def test_a_list_that_is_cut_leads_to_the_rest(arena):
    sizes = PageSizes(live_preview=2, live=2, opponents=2, lobby=2)
    rivals, live, offers, mine = ["r1", "r2", "r3"], [], [], []
    for rival in rivals:
        await arena.add(rival)
        played = await arena.match("alice", rival)
        for name, action in ("alice", move(2, 3)), (rival, move(2, 2)), ("alice", RESIGN):
            await arena.send(name, played, action)
        live.append(await arena.match("alice", rival))
        offers.append(await seek(arena, rival, opponent="alice", size=6))
        mine.append(await seek(arena, "alice", opponent=rival))
    async with (
        tuned_gateway(arena, projector=True, page_sizes=sizes) as http,
        person(arena, http.url, "alice") as alice,
    ):

        async def walk(path, label, wanted):
            """How many of `wanted` each page has, if the pages have them all."""
            pages = []
            while path:
                page = await alice.get(path)
                pages.append([key for key in keys(page) if key in wanted])
                path = next_page(page, label)
            return {key for page in pages for key in page} == set(wanted) and list(map(len, pages))

        for listing in (
            ("/?live=1", "Older live matches", [f"live-{each}" for each in live]),
            ("/play", "Older matches in play", live),
            ("/play", "of 3 offers", offers),
            ("/play", "of 3 seeks of yours", mine),
            ("/agents/alice", "of 3 opponents", rivals),
        ):
            assert await until(lambda listing=listing: walk(*listing)) == [2, 1]
        assert next_page(await alice.get("/?q=alice"), "newest 2") == "/?q=alice&live=1"
        assert "3–3 of 3 offers" in (await alice.get("/play?offers=40")).text


async def test_a_qualifying_game_is_labelled_in_lists_and_on_its_page(arena):
    trials = await create(arena, "alice", "bob", qualify=True)
    trial = (await arena.order(StartGame(trials, 1, "alice", "greedy"))).match_id
    plain = await create(arena, "alice", "greedy")
    other = (await arena.order(StartGame(plain, 1, "alice", "greedy"))).match_id
    async with arena.running("gateway", "projector") as url, person(arena, url, "alice") as alice:

        async def labels(path):
            rows = re.findall(r'<li data-key="(\w+)"(.*?)</li>', (await alice.get(path)).text, re.S)
            return len(rows) == 2 and {key: "qualifying" in row for key, row in rows}

        for path in ("/", "/agents/alice", "/play"):
            assert await until(lambda path=path: labels(path)) == {trial: True, other: False}
        for match_id in (trial, other):
            page = await alice.get(f"/matches/{match_id}")
            assert (">qualifying<" in page.text) == (match_id == trial)
