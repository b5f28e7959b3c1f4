"""The lobby, its notices and the lists of matches, in Chromium."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen, visitor

pytestmark = pytest.mark.slow

MATCH_PAGE = re.compile(r"/matches/\w+$")


@pytest.fixture(scope="module")
def tokens(site):
    boss = site.fliplog("agent", "add", "boss", "--operator").out
    names = ("ann", "ben", "cat", LONG_NAME)
    return {"boss": boss} | {n: site.post("/v1/agents", boss, agentId=n)["token"] for n in names}


def start(page, opponent):
    page.get_by_label("That agent's id").fill(opponent)
    page.get_by_role("button", name="Start").click()


def logged(site, kind):
    log = httpx.get(f"{site.url}/v1/events?limit=1000", trust_env=False, timeout=60).json()
    events = (json.loads(row["body"]) for row in log["events"])
    return [event for event in events if event["type"] == kind]


def test_two_people_who_seek_each_other_meet_wherever_they_are(chromium, site, page, tokens):
    site.sign_in(page, tokens["ann"])
    page.get_by_label("Board").select_option("6")
    start(page, "bne")
    expect(page.get_by_role("alert")).to_contain_text("no agent 'bne'")
    expect(page.get_by_label("That agent's id")).to_have_value("bne")
    expect(page.get_by_label("Board")).to_have_value("6")
    page.get_by_label("That agent's id").fill("ben")
    page.get_by_role("button", name="Start").dblclick()
    expect(page.get_by_text("Waiting for ben")).to_be_visible()
    page.get_by_role("link", name="Leaderboard").click()
    page.wait_for_url("**/leaderboard")

    with visitor(chromium, site.url) as ben:
        site.sign_in(ben, tokens["ben"])
        ben.get_by_label("Board").select_option("6")
        start(ben, "ann")
        ben.wait_for_url(MATCH_PAGE)
        expect(page.locator("#notices")).to_contain_text("accepted by ben")
        page.get_by_role("link", name="Go to the match").click()
        page.wait_for_url(ben.url)
    expect(page.locator("#notices .notice")).to_have_count(0)
    seekers = [event["data"]["agentId"] for event in logged(site, "SeekPosted")]
    assert (seekers.count("ann"), seekers.count("ben")) == (1, 1)


def test_lists_and_notices_fit_a_phone_with_the_longest_name(site, page, tokens):
    page.set_viewport_size(PHONE)
    mine, cat = tokens[LONG_NAME], tokens["cat"]
    site.sign_in(page, mine)
    start(page, "cat")
    expect(page.get_by_text("Waiting for cat")).to_be_visible()
    page.goto("/agents/cat")
    match_id = site.post("/v1/seeks", cat, opponent=LONG_NAME)["matchId"]
    for token, action in (
        (mine, {"type": "move", "row": 2, "col": 3}),
        (cat, {"type": "move", "row": 2, "col": 2}),
        (cat, {"type": "resign"}),
    ):
        site.post(f"/v1/matches/{match_id}/actions", token, **action)
    site.post("/v1/seeks", mine, opponent="random", size=26)
    site.post("/v1/seeks", cat, size=10, mark="W")
    site.fliplog("leaderboard")  # It waits for the projector.
    for path in ("/", "/play", "/agents/cat", f"/agents/{LONG_NAME}", f"/?q={'z' * 300}"):
        page.goto(path)
        assert not off_screen(page), path
        for button in ("Sign out", "Dismiss"):
            expect(page.get_by_role("button", name=button).first).to_be_in_viewport(ratio=1)
    page.goto("/agents/cat")
    page.locator(f"[data-key]:has([href='/matches/{match_id}']) button").click()
    expect(page.locator(f"#notices [href='/matches/{match_id}']")).to_have_count(0)
    assert page.url.endswith("/agents/cat")


def test_a_cut_list_a_short_link_and_a_problem_each_lead_on(site, page, tokens):
    boss = tokens["boss"]
    oldest, *_ = [
        site.post("/v1/matches", boss, black="boss", white="cat", opening="f5")["matchId"]
        for _ in range(9)
    ]
    site.post("/v1/tournaments", boss, entrants=["ann", "ben"], qualify=True, concurrency=1)
    page.set_viewport_size(PHONE)
    site.sign_in(page, boss)
    page.goto("/")
    expect(page.get_by_role("link", name="Operate")).to_be_in_viewport(ratio=1)
    expect(page.locator("#recent li", has_text="qualifying").first).to_contain_text("greedy")
    expect(page.locator("#live")).to_contain_text("These are the newest 8.")
    tile = page.locator(f"#live [href='/matches/{oldest}']")
    expect(tile).to_have_count(0)
    page.get_by_role("link", name="All live matches").click()
    expect(tile).to_be_visible()

    page.goto(f"/matches/{oldest[:8]}?at=0&as=W")
    assert page.url == f"{site.url}/matches/{oldest}?at=0&as=W"
    expect(page.locator("output")).to_have_text("0 / 1")
    came_from = page.url
    page.goto("/?after=x", referer=came_from)
    expect(page.locator("h1")).to_have_text("That did not work")
    page.get_by_role("link", name="Go back").click()
    page.wait_for_url(came_from)
