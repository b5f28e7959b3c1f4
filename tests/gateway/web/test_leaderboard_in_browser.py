"""The leaderboard and the comparison in Chromium, on a phone and with the longest names."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.arena import RESIGN, move
from tests.support.browser import LONG_NAME, PHONE, off_screen

pytestmark = pytest.mark.slow

RIVAL = "m" * 64
FIRST_MOVES = {8: ((4, 5), (5, 3)), 6: ((3, 4), (4, 2))}


@pytest.fixture(scope="module", autouse=True)
def games(site):
    """The longest name leads its rival 3-1, having lost on 6x6. Cat wins with no disc placed."""
    boss = site.fliplog("agent", "add", "boss", "--operator").out
    names = (LONG_NAME, RIVAL, "cat")
    tokens = {name: site.post("/v1/agents", boss, agentId=name)["token"] for name in names}
    played = [(LONG_NAME, RIVAL, 8)] * 3 + [(RIVAL, LONG_NAME, 6), ("cat", RIVAL, 8)]
    for winner, loser, size in played:
        match = site.post("/v1/matches", boss, black=winner, white=loser, size=size)["matchId"]
        first, second = FIRST_MOVES[size]
        moves = [] if winner == "cat" else [(winner, move(*first)), (loser, move(*second))]
        for name, action in (*moves, (loser, RESIGN)):
            site.post(f"/v1/matches/{match}/actions", tokens[name], **action)
    site.fliplog("leaderboard")  # It waits for the projector.


def test_a_visitor_on_a_phone_reads_the_chances_and_chooses_the_games(page):
    page.set_viewport_size(PHONE)
    page.goto("/leaderboard")
    rows = page.locator("tbody tr")
    expect(rows).to_contain_text([LONG_NAME, RIVAL])
    expect(rows).to_have_count(2)
    expect(rows.first.get_by_role("link", name=re.compile(r"^\d\d%$"))).to_be_visible()
    assert "3–0–0" in rows.first.inner_text() and not off_screen(page)

    page.get_by_role("combobox", name="Board").select_option("6")
    page.get_by_role("button", name="Show").click()
    expect(rows).to_contain_text([RIVAL, LONG_NAME])
    page.get_by_role("combobox", name="Board").select_option("8")
    page.get_by_role("button", name="Last 30 days").click()
    expect(page.locator("main")).to_contain_text("Fitted to 3 games on 8×8 from")
    page.get_by_role("combobox", name="Board").select_option("6")
    page.get_by_role("button", name="Last 7 days").click()
    expect(page.locator("main")).to_contain_text("Fitted to 1 game on 6×6 from")
    page.get_by_label("From").fill("2001-01-01")
    page.get_by_label("To", exact=True).fill("2001-12-31")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("main")).to_contain_text("No rated game fits this period and board")
    page.get_by_role("link", name="Show all games").click()
    expect(rows).to_contain_text([LONG_NAME, RIVAL])
    assert "3–0–1" in rows.first.inner_text()


def test_a_visitor_compares_two_and_can_mend_a_mistyped_name(page):
    page.set_viewport_size(PHONE)
    page.goto("/leaderboard?size=8")
    link = page.get_by_role("link", name=re.compile(r"^\d\d%$"))
    answer = f"{LONG_NAME} is better than {RIVAL} is {link.inner_text()}."
    link.click()
    expect(page.locator(".matchup")).to_contain_text(answer)
    expect(page.locator(".matchup")).to_contain_text("won 3, drew 0 and lost 0")
    assert not off_screen(page)

    page.get_by_role("link", name="Back to the leaderboard").click()
    page.get_by_role("combobox", name="Agent").fill(RIVAL)
    page.get_by_label("Against").fill("x" * 64)
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no agent 'xxx")
    assert not off_screen(page)
    page.get_by_label("Against").fill(LONG_NAME)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".matchup")).to_contain_text("won 0, drew 0 and lost 3")
