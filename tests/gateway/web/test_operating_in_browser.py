"""In Chromium: tokens whose answer is lost, the list of agents, picking, rerunning and aborting."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.gateway.web.test_account_in_browser import press
from tests.support.browser import LONG_NAME, PHONE, off_screen, visitor, wait_until_held

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def boss(site):
    return site.fliplog("agent", "add", "boss", "--operator").out.strip()


def get(site, token, path):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.get(site.url + path, headers=headers, trust_env=False, timeout=60)


def lose_first_answer(page, pattern):
    """The server gets the next form, and the browser nothing of the answer, not even a cookie."""

    def lose(route):
        sent = route.request
        if lost or sent.method != "POST":
            return route.fallback()
        answer = httpx.post(
            sent.url,
            content=sent.post_data,
            headers=sent.all_headers(),
            trust_env=False,
            timeout=60,
        )
        lost.append(answer.status_code)
        return route.abort()

    lost = []
    page.route(pattern, lose)
    return lost


def copied_after_back(page, selector, link):
    """The secret on show, which must still be there after Back, and be what Copy copies."""
    secret = page.locator(selector).inner_text()
    page.get_by_role("main").get_by_role("link", name=link, exact=True).click()
    expect(page.locator(selector)).to_have_count(0)
    page.go_back()
    expect(page.locator(selector)).to_have_text(secret)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == secret
    return secret


def test_a_code_and_a_token_survive_a_lost_answer_and_back(chromium, site, boss, page):
    site.sign_in(page, boss)
    page.goto("/operator/invite")
    press(page, "Make a code")
    code = copied_after_back(page, "#code", "Make another")

    with visitor(chromium, site.url, viewport=PHONE) as phone:
        phone.goto("/join")
        phone.get_by_label("Invitation code").fill(code)
        phone.get_by_label("name").fill("carol")
        lost = lose_first_answer(phone, "**/join")
        press(phone, "Join")
        first = copied_after_back(phone, "#token", "Play")
        assert (lost, get(site, first, "/v1/me").status_code) == ([303], 200)

        phone.goto("/account")
        phone.get_by_label("Your current token").fill(first)
        lost = lose_first_answer(phone, "**/account")
        press(phone, "Make a new token")
        second = copied_after_back(phone, "#token", "Play")
        assert lost == [303]
        assert [get(site, each, "/v1/me").status_code for each in (first, second)] == [401, 200]

        press(phone, "Sign out")
        expect(phone.get_by_role("link", name="Sign in")).to_be_visible()
        phone.go_back()
        expect(phone.get_by_role("alert")).to_contain_text("only in the session that made it")


def test_an_operator_sees_an_agent_connect_replaces_its_token_and_revokes_it(site, boss, page):
    old = site.post("/v1/agents", boss, agentId=LONG_NAME)["token"]
    page.set_viewport_size(PHONE)
    site.sign_in(page, boss)
    page.get_by_role("link", name="Agents").click()
    page.get_by_label("Part of an id").fill("WWW")
    press(page, "Search")
    row = page.locator("#agents li")
    expect(row).to_have_count(1)
    expect(row).to_contain_text("never connected")
    with httpx.stream(
        "GET",
        f"{site.url}/v1/turns",
        headers={"Authorization": f"Bearer {old}", "Accept": "text/event-stream"},
        trust_env=False,
        timeout=60,
    ):
        expect(row.locator(".tag")).to_have_text("connected")
    assert off_screen(page) == []

    page.get_by_role("link", name="New token for").click()
    lost = lose_first_answer(page, "**/token")
    press(page, "Make a new token")
    new = copied_after_back(page, "#token", "To the agents")
    assert (lost, off_screen(page)) == ([303], [])
    assert [get(site, each, "/v1/me").status_code for each in (old, new)] == [401, 200]

    page.goto("/operator/agents")
    page.get_by_role("link", name=f"Revoke {LONG_NAME}").click()
    assert (get(site, new, "/v1/me").status_code, off_screen(page)) == (200, [])
    press(page, "Revoke for good")
    expect(page.locator("h1")).to_contain_text("is revoked")
    assert get(site, new, "/v1/me").status_code == 401


def test_a_lost_token_comes_by_itself_on_a_page_whose_scripts_are_late(site, boss, page):
    site.post("/v1/agents", boss, agentId="late")
    site.sign_in(page, boss)
    lost, held = lose_first_answer(page, "**/token"), []
    page.route("**/forms.js", lambda route: route.fallback() if held else held.append(route))
    page.goto("/operator/agents/late/token", wait_until="commit")
    wait_until_held(page, held)
    assert page.get_by_role("button", name="Make a new token").is_disabled()  # See `visitor`.
    held[0].continue_()
    press(page, "Make a new token")
    token = page.locator("#token").inner_text()
    assert (lost, get(site, token, "/v1/me").status_code) == ([303], 200)


def test_without_scripts_a_lost_token_comes_by_a_reload(chromium, site, boss):
    site.post("/v1/agents", boss, agentId="plain")
    with visitor(chromium, site.url, java_script_enabled=False) as page:
        site.sign_in(page, boss)
        lost = lose_first_answer(page, "**/token")
        page.goto("/operator/agents/plain/token")
        with page.expect_event("load", lambda _: page.url.startswith("chrome-error:")):
            press(page, "Make a new token")
        page.reload()
        token = page.locator("#token").inner_text()
    assert (lost, get(site, token, "/v1/me").status_code) == ([303], 200)


def test_without_scripts_entrants_are_picked_and_an_absent_one_is_rerun(chromium, site, boss):
    site.post("/v1/agents", boss, agentId="sleeper")
    with visitor(chromium, site.url, java_script_enabled=False) as page:
        site.sign_in(page, boss)
        page.goto("/tournaments/new")
        page.get_by_label("Games for each pair").fill("4")
        page.get_by_label("Board").select_option("4")
        page.get_by_label("Time for a move").select_option("100")
        page.get_by_label("greedy", exact=True).check()
        while not page.get_by_label("sleeper").count():
            press(page, "Search")
        page.get_by_label("Part of an id").fill("sleep")
        press(page, "Search")
        press(page, "Tick all that match")
        expect(page.locator("#picked :checked")).to_have_count(2)
        press(page, "Start")
        expect(page.locator("#standings tbody tr")).to_have_count(2)
        here = page.url

    with visitor(chromium, site.url) as page:
        site.sign_in(page, boss)
        page.goto(here)
        expect(page.locator("h1")).to_contain_text("completed")
        page.get_by_text("Rerun an entrant").click()
        page.get_by_label("Entrant to rerun").select_option(label="sleeper (did not answer)")
        press(page, "Rerun")
        expect(page.locator("#history")).to_contain_text("sleeper was rerun")
        expect(page.get_by_text("0 games played")).to_be_visible()
        expect(page.locator("#awaited")).to_contain_text("sleeper")


def test_an_abort_that_comes_too_late_keeps_its_reason_for_an_annulment(chromium, site, boss):
    token = site.post("/v1/agents", boss, agentId="hasty")["token"]
    here = f"/matches/{site.post('/v1/matches', boss, black='hasty', white='boss')['matchId']}"
    with visitor(chromium, site.url, java_script_enabled=False) as page:
        site.sign_in(page, boss)
        for tab in (tabs := (page, page.context.new_page())):
            tab.goto(here)
            tab.get_by_label("Reason").fill('A "cable" <b>')
        site.post(f"/v1{here}/actions", token, type="resign")
        for tab in tabs:
            press(tab, "Abort the match")
            expect(tab.get_by_role("alert")).to_contain_text("ended before it could be aborted")
            press(tab, "Annul the result")
        expect(page.locator("#annulled")).to_contain_text('A "cable" <b>')
        expect(tabs[1].get_by_role("alert")).to_contain_text("annulled already")
        expect(tabs[1].locator("main")).to_contain_text('Your reason was: A "cable" <b>')


def test_a_reason_stays_when_its_match_ends_and_the_annulment_is_confirmed(site, boss, page):
    token = site.post("/v1/agents", boss, agentId="quitter")["token"]
    made = site.post("/v1/matches", boss, black="quitter", white="boss")
    site.sign_in(page, boss)
    page.goto(here := f"/matches/{made['matchId']}")
    page.get_by_label("Reason").fill("A cable was")
    site.post(f"/v1{here}/actions", token, type="resign")
    expect(page.get_by_role("button", name="Annul the result")).to_be_visible()
    page.keyboard.type(" pulled")
    asked = []
    page.on("dialog", lambda question: (asked.append(question.message), question.accept()))
    page.keyboard.press("Enter")
    expect(page.locator("#annulled")).to_contain_text("A cable was pulled")
    assert asked == ["The match ended while you were typing. Annul its result?"]
