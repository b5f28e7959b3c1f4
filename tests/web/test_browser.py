"""The pages in Chromium, against `fliplog serve`."""

import os
import re
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from deploy.stack.process import free_port
from deploy.stack.services import Service
from tests.support.command_line import fliplog

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=document.title=1><script>document.title=1</script>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is missing; install it, as with: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def site(chromium):
    """A server, and a page that fails the test on a script's error or a breach of the policy."""
    port, troubles = free_port(), []
    server = Service(["serve", "--port", str(port)], {}, Path(os.environ["FLIPLOG_HOME"], "log"))
    server.start()
    url = f"http://127.0.0.1:{port}"
    with chromium.new_context(base_url=url) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: troubles.append(str(error)))
        page.on(
            "console", lambda line: "Content Security" in line.text and troubles.append(line.text)
        )
        yield SimpleNamespace(server=server, url=url, page=page)
    server.kill()
    assert not troubles


def sign_in_as_owner(site):
    site.page.goto(re.search(r"Play at +(\S+)", site.server.log_path.read_text())[1])


def test_a_live_match_is_watched_across_a_restart_and_then_scrubbed(site):
    page, tokens = site.page, {name: fliplog("agent", "add", name).out for name in ("ann", "ben")}
    match_id = fliplog("match", "create", "ann", "ben", "--size", 6).out

    def act(agent, **action):
        headers = {"Authorization": f"Bearer {tokens[agent]}"}
        place = f"{site.url}/v1/matches/{match_id}/actions"
        httpx.post(
            place, json=action, headers=headers, trust_env=False, timeout=30
        ).raise_for_status()

    page.goto("/")
    page.locator(".tiles a").click()
    page.wait_for_url(f"**/{match_id}")
    page.evaluate("window.neverReloaded = true")
    act("ann", type="move", row=1, col=2)
    expect(page.get_by_label("c3, Black")).to_have_class("B flipped")
    expect(page.locator(".clock[data-left]")).to_have_text(re.compile(r"9:5\d"))
    site.server.kill()
    expect(page.locator("#offline")).to_be_visible()
    site.server.start()
    act("ben", type="move", row=1, col=1)
    expect(page.get_by_label("b2, White")).to_have_class("W last")
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator(".graph")).to_have_count(0)
    act("ann", type="resign")
    expect(page.locator("#status")).to_have_text("ben wins by resignation")
    expect(page.locator(".graph")).to_be_visible()

    page.keyboard.press("Home")
    expect(page.locator(".felt .B")).to_have_count(2)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".felt .B")).to_have_count(4)
    page.get_by_role("link", name="White's").click()
    expect(page.locator("#view")).to_contain_text('"you": "ben"')
    expect(page.locator(".felt .legal")).to_have_count(3)
    page.get_by_role("slider").fill("2")
    expect(page.locator(".events [aria-current]")).to_contain_text("b2")
    assert page.evaluate("window.neverReloaded")
    page.reload()
    expect(page.locator("output")).to_have_text("2 / 3")
    with page.expect_download() as download:
        page.get_by_role("link", name="Transcript").click()
    assert "c2b2" in Path(download.value.path()).read_text()


@pytest.mark.server
def test_the_owner_plays_a_game_by_keyboard_on_a_phone_and_reads_the_leaderboard(site):
    page = site.page
    page.set_viewport_size({"width": 360, "height": 740})
    sign_in_as_owner(site)
    page.get_by_role("radio", name="greedy").check()
    page.get_by_label("Board").select_option("4")
    page.get_by_role("button", name="Start").click()
    page.locator(".felt button:enabled").first.click()
    played = 0
    while True:
        later = f"[name=turn]:not([value='{played}']) ~ .felt button:enabled"
        expect(page.locator(f"{later}, #status:not(:has(.live))").first).to_be_visible()
        if not page.locator(later).count():
            break
        played = page.locator("[name=turn]").get_attribute("value")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text(re.compile(r"(wins|Draw) \d+–\d+"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    fliplog("leaderboard")  # It waits for the projector.
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.get_by_role("row").filter(has_text="greedy")).to_contain_text("1000")
    expect(page.locator("tbody .interval.faint")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.server
def test_an_imported_name_stays_text_and_another_site_cannot_act(site, tmp_path):
    page = site.page
    (tmp_path / "game.csv").write_text(f"black,white,event,moves\n{HOSTILE},Bo,{HOSTILE},f5\n")
    fliplog("import", tmp_path / "game.csv")
    page.goto("/")
    page.get_by_role("link", name=HOSTILE).click()
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    assert page.locator("main img, main script").count() == 0 and HOSTILE in page.title()

    sign_in_as_owner(site)
    page.get_by_role("button", name="Start").click()
    match_url, key = page.url, page.locator("[name=key]").first.get_attribute("value")
    # Another port is the same site to a cookie, and this page even knows the form's key.
    (tmp_path / "index.html").write_text(
        f'<form method=post action="{match_url}/actions"><input name=key value="{key}">'
        "<button name=resign value=yes>Win a prize</button></form>"
    )
    elsewhere = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=elsewhere.serve_forever, daemon=True).start()
    page.goto(f"http://127.0.0.1:{elsewhere.server_port}/")
    page.get_by_role("button").click()
    expect(page.get_by_role("alert")).to_have_text("That form came from another site.")
    page.goto(match_url)
    expect(page.locator("#status")).to_contain_text("Your move")
    threading.Thread(target=elsewhere.shutdown, daemon=True).start()
