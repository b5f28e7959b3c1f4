"""The operators' page and an agent's own commands in Chromium, on a phone."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tokens(site):
    """An operator's and a bot's. The bot sent three unreadable moves, and one with a bad token."""
    boss = site.fliplog("agent", "add", "boss", "--operator").out
    bot = site.post("/v1/agents", boss, agentId=LONG_NAME)["token"]
    match = site.post("/v1/matches", boss, black=LONG_NAME, white="boss")["matchId"]
    for token in (bot, bot, bot, f"flp.{LONG_NAME}.{'0' * 40}"):
        assert send(site, token, match, "<b>d3</b>" + "x" * 300) in (401, 422)
    return {"boss": boss, "bot": bot}


def send(site, token, match, body):
    url, headers = f"{site.url}/v1/matches/{match}/actions", {"Authorization": f"Bearer {token}"}
    return httpx.post(url, content=body, headers=headers, trust_env=False, timeout=60).status_code


def test_an_operator_finds_a_bots_refusals_and_is_told_of_a_slip_in_the_filter(site, tokens, page):
    page.set_viewport_size(PHONE)
    site.sign_in(page, tokens["boss"])
    page.goto(f"/agents/{LONG_NAME}")
    page.get_by_role("link", name="Commands and refusals").click()
    rows = page.locator("#refusals li")
    expect(rows.filter(has_text="malformed")).to_have_count(3)
    expect(rows.filter(has_text="unauthenticated")).to_contain_text("unproven")
    expect(page.locator("#commands")).to_contain_text("messages were refused")
    rows.last.locator("summary").click()
    expect(rows.last.get_by_text("<b>d3</b>")).to_be_visible()
    assert not off_screen(page)

    page.get_by_label("Agent", exact=True).fill("v" * 64)
    page.get_by_label("Code", exact=True).fill("no_flip")
    page.get_by_role("button", name="Filter").click()
    expect(page.get_by_text("There is no agent")).to_be_visible()
    expect(page.get_by_text("Did you mean no_flips?")).to_be_visible()
    expect(page.locator("#commands")).not_to_contain_text("No rejected command")
    assert not off_screen(page)


def test_an_agent_reaches_its_own_commands_and_the_refusals_in_its_name(site, tokens, page):
    assert send(site, tokens["bot"], "n" * 16, '{"type": "resign"}') == 404
    page.set_viewport_size(PHONE)
    site.sign_in(page, tokens["bot"])
    page.goto(f"/agents/{LONG_NAME}")
    page.get_by_role("link", name="Your commands").click()
    expect(page.locator("#commands li")).to_contain_text("unknown_match")
    expect(page.locator("#refusals li")).to_have_count(4)
    assert not off_screen(page)


def test_a_page_that_has_lost_the_server_shows_no_service_as_up(site, tokens, page):
    site.sign_in(page, tokens["boss"])
    page.clock.install()
    page.goto("/operator")
    health = page.locator("#health")
    up = health.get_by_text("up", exact=True).filter(visible=True)
    expect(up.first).to_be_visible()
    page.context.set_offline(True)
    page.clock.fast_forward(10_000)
    expect(health.get_by_text("the state of its services is unknown")).to_be_visible()
    expect(up).to_have_count(0)
    page.context.set_offline(False)
    expect(up.first).to_be_visible()
