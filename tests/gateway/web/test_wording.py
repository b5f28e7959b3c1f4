"""What the pages say about counts, names, clocks and values that cannot be used."""

import html
import re

from fliplog.domain.clock import Clock
from fliplog.domain.commands import ImportMatch
from fliplog.projections.follow import catch_up
from tests.gateway.web.test_pages import browser, shows, sign_in
from tests.support.seasons import open_season
from tests.support.tournaments import create, play_game


async def test_a_tournament_counts_one_game_and_gives_no_score_before_any(arena):
    cup, trial = [await create(arena, "alice", "bob", qualify=each) for each in (False, True)]
    await play_game(arena, cup, 1)
    async with arena.running("gateway") as url, browser(url) as client:
        assert await shows(client, f"/tournaments/{cup}", " 1 game played")
        page = (await client.get(f"/tournaments/{trial}")).text
    assert "no points yet" in page and "0 of 2" not in page


async def test_every_page_says_which_tournament_is_open_for_entries(arena):
    is_open = {await open_season(arena): True, await create(arena, "alice", "bob"): False}
    await catch_up(arena.store)
    async with arena.running("gateway") as url, browser(url) as client:
        for address in ("/", "/tournaments"):
            assert (await client.get(address)).text.count(">open for entries<") == 1
        for tournament_id, expected in is_open.items():
            page = await client.get(f"/tournaments/{tournament_id}")
            assert (">open for entries<" in page.text) == expected


async def test_a_name_may_have_any_space_and_one_of_only_spaces_is_no_name(arena):
    await arena.order(ImportMatch("imported", " \xa0", "Zoë", "f5"))
    async with arena.running("gateway") as url, browser(url) as client:
        key = await sign_in(client, await arena.add("boss", "operator"))
        for name, title in ((" \xa0\u200b", "Round robin"), ("Cup\xa01", "Cup\xa01")):
            form = {"key": key, "name": name, "entrants": ["alice", "bob"]}
            page = await client.post("/tournaments/new", data=form)
            assert f"<h1><bdi>{title}</bdi>" in page.text
            await catch_up(arena.store)
            assert await shows(client, "/tournaments", f"<bdi>{title}")
        assert await shows(client, "/tournaments/latest?name=Cup%C2%A01", "<h1><bdi>Cup")
        assert await shows(client, "/matches/imported", "<bdi>Unknown</bdi>")


async def test_a_value_that_cannot_be_used_is_explained_in_our_own_words(arena):
    here = f"/matches/{await arena.match()}"
    async with arena.running("gateway") as url, browser(url) as client:
        for path, advice in (
            (f"{here}?at=x", "`at` must be a whole number."),
            (f"{here}?at=-1", "`at` must be at least 0."),
            (f"{here}?as=red", "`as` must be 'B' or 'W'."),
            ("/?q=" + "x" * 301, "`q` is too long: the greatest length is 300."),
            ("/?q=%00", "`q` has a character that is not allowed there, or the wrong length."),
            ("/tournaments/latest", "`name` is missing."),
        ):
            page = (await client.get(path)).text
            assert html.unescape(re.search(r'role="alert">(.*)</p>', page)[1]) == advice


async def test_a_long_clock_is_read_in_hours_and_days(arena):
    match_id = await arena.match(clock=Clock(per_move_ms=3_600_000, initial_ms=3 * 86_400_000))
    async with arena.running("gateway") as url, browser(url) as client:
        page = (await client.get(f"/matches/{match_id}")).text
    assert ">1:00:00<" in page and ">3 d 0:00:00<" in page


async def test_a_form_without_the_visitors_key_is_not_offered_again(arena):
    path = f"/matches/{await arena.match()}/abort"
    async with arena.running("gateway") as url, browser(url) as client:
        await sign_in(client, await arena.add("boss", "operator"))
        page = await client.post(path, data={"key": "stale", "commandId": "é", "reason": "Why"})
    assert page.status_code == 422 and "Send again" not in page.text
