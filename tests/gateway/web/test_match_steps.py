"""Stepping through a match sends only what changes, and ends in the page that a reload gives."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from fliplog.rules import Board
from tests.gateway.web.test_pages import browser, sign_in
from tests.gateway.web.test_script import Club
from tests.support.arena import RESIGN

MAX_STEP_BYTES = 20_000
CONTENT = """() => {
    const describe = (element) => [
        element.nodeName,
        [...element.attributes].map(({ name, value }) => `${name}=${value}`).sort(),
        element.children.length ? [...element.children].map(describe) : element.textContent,
    ];
    const parts = ".files, .ranks, .felt, .seats b, .events, #analysis, #notes, #extras, .account";
    return [...document.querySelectorAll(parts)].map(describe);
}"""


def random_opening(size, moves):
    chance, board, mark, squares = Random(1), Board.start(size), "B", []
    for _ in range(moves):
        squares.append(chance.choice(board.legal_moves(mark)))
        board = board.play(mark, squares[-1])
        mark = board.next_to_move(mark)
    return "".join(map(str, squares))


async def test_a_step_on_the_largest_board_is_small(arena):
    match_id = await arena.match(size=26, opening=random_opening(26, 660))
    await arena.send("alice", match_id, RESIGN)
    async with arena.running("gateway") as url, browser(url) as client:
        await sign_in(client, await arena.add("boss", "operator"))
        for turn, before in ((1, 0), (330, 331), (600, 599), (659, 660)):
            for view in ({}, {"as": "B"}, {"as": "W"}):
                query = {"at": turn, "from": before} | view
                step = await client.get(f"/matches/{match_id}", params=query)
                assert f"<output>{turn} / 661</output>" in step.text
                assert len(step.content) <= MAX_STEP_BYTES, query
        for before, status in ((5000, 200), (-1, 422), ("x", 422)):
            assert (await client.get(f"/matches/{match_id}?from={before}")).status_code == status


@pytest.fixture(scope="module")
def club(site):
    return Club(site)


def assert_is_as_if_reloaded(page, output):
    expect(page.locator("output")).to_have_text(output)
    with page.context.new_page() as reloaded:
        reloaded.goto(page.url)
        assert page.evaluate(CONTENT) == reloaded.evaluate(CONTENT)


@pytest.mark.slow
def test_steps_and_jumps_end_in_the_page_that_a_reload_gives(site, club, page):
    players = club.agents(2)
    match_id = club.match(*players, opening="d3c3b3b2f5a3a1c1")
    for _ in range(3):
        club.move(match_id, *players, note={"text": "A thought"})
    club.act(players[0], match_id, type="resign")
    page.goto(f"/matches/{match_id}?at=7&as=W")
    expect(page.locator(".graph")).to_be_visible()

    with page.expect_response(re.compile(r"\?at=8")) as answered:
        page.get_by_role("link", name="Next move").click()
    sent = answered.value.text()
    assert sent.count('name="square"') < 20 and "Match created" not in sent and "<rect" not in sent
    assert_is_as_if_reloaded(page, "8 / 12")
    for key, output in (("ArrowLeft", "7 / 12"), ("End", "12 / 12"), ("Home", "0 / 12")):
        page.keyboard.press(key)
        assert_is_as_if_reloaded(page, output)

    # Signing in elsewhere reveals White's notes, in rows that this step does not touch.
    site.sign_in(page.context.new_page(), club.tokens["boss"])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".excerpt")).to_have_count(2)
    assert_is_as_if_reloaded(page, "1 / 12")
