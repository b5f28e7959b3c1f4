"""A replay that waits for a person, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen

pytestmark = pytest.mark.slow


def test_the_page_says_for_whom_a_game_waits_and_a_person_comes_by_opening_play(site, page):
    judge = site.fliplog("agent", "add", "judge", "--operator").out
    person = site.post("/v1/agents", judge, agentId=LONG_NAME)["token"]
    terms = {"size": 4, "concurrency": 1, "clock": {"perMoveMs": 600_000}}
    made = site.post("/v1/tournaments", judge, entrants=[LONG_NAME, "greedy"], **terms)
    page.set_viewport_size(PHONE)
    here = f"/tournaments/{made['tournamentId']}"
    page.goto(f"/signin?next={here}")
    page.locator("[name=token]").fill(person)
    page.get_by_role("button", name="Sign in").click()
    for waiting in ("1 game", "2 games"):
        match = page.locator(".playing a").get_attribute("href")
        site.post(f"/v1{match}/abort", judge)
        expect(page.locator("#awaited")).to_contain_text(
            f"Waiting for {LONG_NAME} ({waiting}) to connect."
        )
    expect(page.locator(".playing")).to_have_text("No game is in play.")
    assert off_screen(page) == []

    page.locator("#awaited").get_by_role("link", name="Play").click()
    expect(page.locator("#in-play")).to_contain_text("greedy")
    page.goto(here)
    expect(page.locator("#awaited")).to_have_count(0)
