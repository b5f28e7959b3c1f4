"""A tournament's page in Chromium, as an operator with a phone uses it."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen

pytestmark = pytest.mark.slow


def test_an_operator_annuls_disqualifies_and_makes_final_on_a_phone(site, page):
    token = site.fliplog("agent", "add", "judge", "--operator").out
    site.post("/v1/agents", token, agentId=(absent := LONG_NAME))
    terms = {"size": 4, "name": "W" * 100, "concurrency": 12, "clock": {"perMoveMs": 600_000}}
    entrants = ["greedy", "random", "positional", absent]
    made = site.post("/v1/tournaments", token, entrants=entrants, **terms)
    here = f"/tournaments/{made['tournamentId']}"
    page.set_viewport_size(PHONE)
    site.sign_in(page, token)
    page.goto(here)
    expect(page.get_by_text("6 games played")).to_be_visible()
    assert off_screen(page) == []

    page.get_by_text("Disqualify an entrant").click()
    page.locator("#disqualify select").select_option(absent)
    page.locator("#disqualify [name=reason]").fill("<b>" + "x" * 200)
    page.locator("#standings h2").evaluate("heading => heading.textContent = 'Stale'")
    expect(page.locator("#standings h2")).to_have_text("Standings")  # The form outlives a refresh.
    assert off_screen(page) == []
    page.get_by_role("button", name="Disqualify").click()
    expect(page.locator("#standings")).to_contain_text("Disqualified: <b>xxx")
    expect(page.locator("h1")).to_contain_text("completed")

    events = httpx.get(f"{site.url}/v1{here}/events", trust_env=False, timeout=60).json()["events"]
    match_id = next(each["data"]["matchId"] for each in events if each["type"] == "GameEnded")
    assert "waits until both players are there" in page.request.get(f"/matches/{match_id}").text()
    site.post(f"/v1/matches/{match_id}/annul", token, reason="A cable was pulled")
    expect(page.locator("main")).to_have_attribute("data-refresh", "5")
    change = page.locator("#history li", has_text="A cable was pulled")
    expect(change).to_contain_text("It was played again")
    expect(page.locator("h1")).to_contain_text("completed")

    page.get_by_text("Make the standings final").click()
    page.get_by_role("button", name="Make final").click()
    expect(page.locator("h1 .tag.good")).to_have_text("final")
    expect(page.locator("#rulings form")).to_have_count(0)
    counted = next(each["data"]["matchId"] for each in events[::-1] if each["type"] == "GameEnded")
    promise = page.request.get(f"/matches/{counted}").text()
    assert "those standings still count it" in promise and "counts nowhere" not in promise
    for path in (f"{here}?of=greedy", f"{here}?of={absent}", "/tournaments"):
        page.goto(path)
        assert off_screen(page) == []


def test_an_operator_corrects_an_entrant_starts_a_tournament_and_cancels_it(site, page):
    site.sign_in(page, site.fliplog("agent", "add", "host", "--operator").out)
    page.set_viewport_size(PHONE)
    page.goto("/tournaments")
    page.get_by_role("link", name="New tournament").click()
    page.get_by_label("Name").fill("Spring cup")
    page.get_by_label("greedy", exact=True).check()
    page.get_by_label("Time for a move").select_option(label="10 min")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_contain_text("not 1")
    page.get_by_label("Part of an id").fill("HOS")
    page.keyboard.press("Enter")
    expect(page.locator("#candidates [name=entrants]")).to_have_count(1)
    assert off_screen(page) == []
    page.get_by_label("host", exact=True).check()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("h1")).to_contain_text("Spring cup")
    page.get_by_text("Cancel the tournament").click()
    page.get_by_role("button", name="Cancel it").click()
    expect(page.locator("h1")).to_contain_text("cancelled")
    expect(page.locator("#history")).to_contain_text("The tournament was cancelled")
