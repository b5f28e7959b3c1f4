"""The pages in Chromium, against `fliplog serve`."""

import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, off_screen

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=document.title=1><script>document.title=1</script>"


def test_a_live_match_is_watched_across_a_restart_and_then_scrubbed(site, page):
    tokens = {name: site.fliplog("agent", "add", name).out for name in ("ann", "ben")}
    match_id = site.fliplog("match", "create", "ann", "ben", "--size", 6).out

    def act(agent, **action):
        site.post(f"/v1/matches/{match_id}/actions", tokens[agent], **action)

    page.goto("/")
    page.locator(".tiles a").click()
    page.wait_for_url(f"**/{match_id}")
    page.evaluate("window.neverReloaded = true")
    act("ann", type="move", row=1, col=2)
    expect(page.get_by_label("c3, Black")).to_have_class("B flipped")
    expect(page.locator(".clock[data-left]")).to_have_text(re.compile(r"9:\d\d"))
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


def test_the_owner_plays_a_game_by_keyboard_on_a_phone_and_reads_the_leaderboard(site, page):
    page.set_viewport_size(PHONE)
    site.sign_in_as_owner(page)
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
    assert not off_screen(page)
    site.fliplog("leaderboard")  # It waits for the projector.
    page.get_by_role("link", name="Leaderboard").click()
    page.get_by_role("link", name="Show the games on other boards").click()
    expect(page.get_by_role("row").filter(has_text="greedy")).to_contain_text("1000")
    expect(page.locator("tbody .interval.faint").first).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_imported_name_stays_text_and_another_site_cannot_act(site, page, tmp_path):
    (tmp_path / "game.csv").write_text(f"black,white,event,moves\n{HOSTILE},Bo,{HOSTILE},f5\n")
    site.fliplog("import", tmp_path / "game.csv")
    page.goto("/")
    page.get_by_role("link", name=HOSTILE).click()
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    assert page.locator("main img, main script").count() == 0 and HOSTILE in page.title()

    site.sign_in_as_owner(page)
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/matches/*")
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
