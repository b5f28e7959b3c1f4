"""An open tournament in Chromium, as its teacher and its students use it."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from fliplog.features.tournaments.season.entering import MAX_UPLOAD_BYTES
from tests.support.browser import PHONE, off_screen, visitor
from tests.support.servers import require

pytestmark = pytest.mark.slow

BOT = """
int makeMove(const char b[][26], int n, char me, int *row, int *col) {
  for (int i = 0; i < n * n; i++) for (int way = 0; way < 9; way++) {
    int r = i / n, c = i % n, x = way / 3 - 1, y = way % 3 - 1, steps = 0;
    if (b[r][c] != EMPTY || way == 4) continue;
    do r += x, c += y, steps++;
    while (r >= 0 && c >= 0 && r < n && c < n && b[r][c] != EMPTY && b[r][c] != me);
    if (steps > 1 && r >= 0 && c >= 0 && r < n && c < n && b[r][c] == me)
      return *row = i / n, *col = i % n, 0;
  }
  return 0;
}
"""
GOOD = f"#define EMPTY 'U'\n{BOT}"


@pytest.fixture(scope="module")
def teacher(site):
    require("gcc")
    require("bwrap", "bubblewrap")
    return site.fliplog("agent", "add", "teacher", "--operator").out


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, here, name, text):
    page.goto(here)
    page.get_by_label("Your program").set_input_files(file(name, text))
    press(page, "Upload")


def hand_in(site, here, name, text):
    token = site.fliplog("agent", "add", name).out
    url, headers = f"{site.url}/v1{here}/entries?file=bot.c", {"Authorization": f"Bearer {token}"}
    httpx.post(url, content=text, headers=headers, trust_env=False, timeout=60).raise_for_status()


def opened(site, teacher):
    made = site.post("/v1/tournaments", teacher, size=6, season={}, clock={"perMoveMs": 300_000})
    return f"/tournaments/{made['tournamentId']}"


def test_a_student_joins_mends_a_program_and_appears_in_the_standings(
    site, teacher, page, tmp_path
):
    (weak := tmp_path / "weak.py").write_text("def choose(view): raise SystemExit")
    terms = "--qualify-against", str(weak), "--size", "6", "--per-move-ms", "20000"
    here = f"/tournaments/{site.fliplog('tournament', 'open', 'Lab 8', *terms).out}"
    page.set_viewport_size(PHONE)
    page.goto(here)
    expect(page.locator("#standings")).to_contain_text("No one has entered")
    page.get_by_role("link", name="Join by invitation").click()
    page.get_by_label("Invitation code").fill(site.fliplog("agent", "invite").out)
    page.get_by_label("name").fill("ada")
    press(page, "Join")
    page.get_by_role("link", name="Continue").click()

    page.get_by_label("Your program").set_input_files(file("bot.c", "int makeMove( { <b>"))
    hand_in(site, here, "rival", GOOD)
    expect(page.locator("#standings")).to_contain_text("rival")  # The file outlives this refresh.
    press(page, "Upload")
    expect(page.locator("#standing")).to_contain_text("It could not be built")
    expect(page.locator("#build pre")).to_contain_text("int makeMove( { <b>")
    assert off_screen(page) == []

    upload(page, here, "bot.py", "def choose(view): return 1 / 0")
    expect(page.locator("#standing")).to_contain_text("It did not qualify")
    expect(page.locator("#faults")).to_contain_text("ZeroDivisionError")

    upload(page, here, "bot.c", GOOD)
    expect(page.locator("#standing")).to_contain_text("It is the current version")
    expect(page.locator("#results")).to_contain_text("Won, drawn, lost")
    assert off_screen(page) == []
    page.locator("#qualifying td.text a").first.click()
    expect(page).to_have_url(re.compile("/matches/"))
    page.goto(here)
    expect(page.locator("#standings [data-key=ada]")).to_contain_text("v3")
    expect(page.locator("#ratings figcaption")).to_contain_text("ada (you)")
    expect(page.locator("#versions .tag")).to_have_text(["current", "failed", "failed"])
    assert off_screen(page) == []
    assert page.request.get(f"{here}/entries?of=rival&version=1").status == 403
    assert "rival" not in page.request.get(f"{here}/entries").text()


def test_a_teacher_opens_with_a_header_reads_the_entries_and_finalizes(site, teacher, page):
    site.sign_in(page, teacher)
    page.goto("/tournaments")
    page.get_by_role("link", name="Open one for entries").click()
    page.get_by_label("Name", exact=True).fill("Lab 9")
    page.get_by_label("Board").select_option("6")
    page.get_by_label("Time for a move").select_option(label="10 s")
    page.get_by_label("Bots to beat").fill("gredy")
    page.get_by_label("Entries are due").fill("2999-01-31T18:00")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    page.get_by_label("Flags").fill("-DLAB=9")
    press(page, "Open")
    expect(page.get_by_role("alert")).to_contain_text("gredy")
    page.get_by_label("Bots to beat").fill("")
    headers = [
        file("lab.h", '#if LAB == 9\n#include "u.h"\n#endif'),
        file("u.h", "#define EMPTY 'U'"),
    ]
    page.get_by_label("The lab's files").set_input_files(headers)
    press(page, "Open")
    expect(page.locator("#season")).to_contain_text("31 Jan 2999, 09:00 UTC")

    here = page.url.removeprefix(site.url)
    for name in ("bob", "cy"):
        hand_in(site, here, name, f'#include "lab.h"\n{BOT}')
    page.get_by_role("link", name="All entries").click()
    page.get_by_role("link", name="bob, version 1").click()
    expect(page.locator("#standing")).to_contain_text("current version")
    page.get_by_role("link", name="Back to the tournament").click()
    expect(page.get_by_text("2 games played")).to_be_visible()
    page.get_by_text("Make the standings final").click()
    press(page, "Make final")
    expect(page.locator("h1 .tag.good")).to_have_text("final")
    expect(page.locator("#standings")).to_contain_text("Ranked by points")
    expect(page.locator("#upload")).to_have_count(0)

    with page.expect_download() as marks:
        page.get_by_role("link", name="Marks").click()
    assert marks.value.path().read_text().count("bot.c,ok") == 2
    for private in ("marks", "roster", "sources"):
        assert httpx.get(f"{site.url}{here}/{private}", trust_env=False).status_code == 401
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Erase the sources and the roster")
    expect(page.get_by_text("Uploads erased: 2.")).to_be_visible()


def test_without_scripts_a_resend_is_one_version_and_refusals_say_why(
    chromium, site, teacher, page
):
    here = opened(site, teacher)
    with visitor(chromium, site.url, java_script_enabled=False) as plain:
        site.sign_in(plain, site.fliplog("agent", "add", "dee").out)
        upload(plain, here, "bot.c", "")
        expect(plain.get_by_role("alert")).to_contain_text("bot.c is empty")
        upload(plain, here, "bot.c", "x" * (MAX_UPLOAD_BYTES + 2**16))
        expect(plain.locator("main")).to_contain_text("at most 4 MiB")

        plain.goto(here)
        form = {n: plain.locator(f"#upload [name={n}]").input_value() for n in ("key", "commandId")}
        form["file"] = file("bot.py", "import time\ndef choose(view): time.sleep(600)")
        for _ in range(2):
            report = plain.request.post(f"{here}/entries", multipart=form)
            assert report.url.endswith("version=1")
        assert report.headers["cache-control"] == "no-store"
        assert plain.request.post(f"{here}/entries", multipart=form | {"key": "old"}).status == 403

        hand_in(site, here, "eve", GOOD)
        plain.goto(here)
        site.sign_in(page, teacher)
        page.goto(here)
        page.get_by_text("Make the standings final").click()
        press(page, "Make final")
        expect(page.locator("#closed")).to_contain_text("Those received are played out first")
        plain.get_by_text("Enter an agent that runs").click()
        press(plain, "Enter dee")
        expect(plain.get_by_role("alert")).to_contain_text("takes no more entries")
    page.get_by_text("Cancel the tournament").click()
    press(page, "Cancel it")
    expect(page.locator("h1")).to_contain_text("cancelled")


def test_the_page_goes_on_after_a_refusal_and_shows_who_is_not_connected(site, teacher, page):
    here, token = opened(site, teacher), site.fliplog("agent", "add", "away").out
    site.sign_in(page, teacher)
    upload(page, here, "bot.c", "")
    expect(page.get_by_role("alert")).to_contain_text("bot.c is empty")
    site.post(f"/v1{here}/entries", token)
    row = page.locator("#standings [data-key=away]")
    expect(row).to_contain_text("not connected")
    headers = {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}
    with httpx.stream("GET", f"{site.url}/v1/turns", headers=headers, trust_env=False, timeout=60):
        expect(row).not_to_contain_text("not connected")
    expect(page.get_by_role("alert")).to_contain_text("bot.c is empty")
    assert page.url == site.url + here


def test_an_agent_enters_itself_and_pages_through_its_versions(site, teacher, page):
    made = site.post("/v1/tournaments", teacher, season={"entriesPerDay": 30})
    here, token = f"/tournaments/{made['tournamentId']}", site.fliplog("agent", "add", "far").out
    for _ in range(26):
        site.post(f"/v1{here}/entries", token)
    page.goto(f"{here}/entries")
    page.locator("[name=token]").fill(token)
    press(page, "Sign in")
    page.get_by_role("link", name="Earlier entries").click()
    expect(page.locator("tbody a")).to_have_text(["Version 1"])
    page.goto(here)
    expect(page.locator("#versions tbody tr")).to_have_count(5)
    page.get_by_text("Enter an agent that runs").click()
    page.get_by_label("This version's public label").fill("<i>deeper")
    press(page, "Enter far")
    expect(page.locator("h1")).to_contain_text("far, version 27")
    expect(page.locator(".facts")).to_contain_text("<i>deeper")
