"""A match's page in Chromium, on a phone and with the longest names."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen

pytestmark = pytest.mark.slow

RIVAL = "m" * 64
REASON = "x" * 300 + " <b>and so on</b>"


@pytest.fixture(scope="module")
def tokens(site):
    boss = site.fliplog("agent", "add", "boss", "--operator").out
    names = (LONG_NAME, RIVAL)
    return {"boss": boss} | {n: site.post("/v1/agents", boss, agentId=n)["token"] for n in names}


def create(site, tokens, **terms):
    made = site.post("/v1/matches", tokens["boss"], black=LONG_NAME, white=RIVAL, **terms)
    return f"/matches/{made['matchId']}"


def test_a_player_sees_both_clocks_a_skip_and_never_an_old_position_as_its_move(site, tokens, page):
    clock = {"perMoveMs": 300_000, "initialMs": 1_200_000}
    path = create(site, tokens, opening="d3c3b3b2f5a3a1", clock=clock)
    page.set_viewport_size(PHONE)
    site.sign_in(page, tokens[RIVAL])
    page.goto(path)
    status, board = page.locator("#status"), page.locator(".felt").bounding_box()
    expect(page.locator(".moving .clocks")).to_contain_text(["move 4:"])
    expect(page.locator(".moving .clocks")).to_contain_text(["game 19:"])
    page.evaluate("document.getElementById('skipped').wasThere = true")
    page.get_by_label("c1, legal move").click()
    skipped = page.get_by_role("status").filter(has_text="Black is skipped: no legal move.")
    expect(skipped).to_be_in_viewport()
    assert skipped.evaluate("region => region.wasThere"), "only a region that changes is read out"
    expect(status).to_contain_text("Your move")
    page.keyboard.press("ArrowLeft")
    expect(status).to_contain_text("Earlier position")
    expect(status).not_to_contain_text("Your move")
    assert page.locator(".felt").bounding_box() == board
    page.get_by_role("link", name="Go to your turn").click()
    page.get_by_label("e3, legal move").click()
    expect(status).to_contain_text("to move")
    assert page.locator(".felt").bounding_box() == board
    assert page.get_by_role("slider").bounding_box()["width"] > 300
    assert not off_screen(page)


def test_an_operator_reads_a_time_out_annuls_it_and_aborts_another_match(site, tokens, page):
    page.set_viewport_size(PHONE)
    site.sign_in(page, tokens["boss"])
    page.goto(path := create(site, tokens, clock={"initialMs": 300}))
    expect(page.locator("#timeout")).to_contain_text("with 300 ms to move")
    expect(page.locator(".clocks")).to_have_text(["game 0:00.0", "game 0:00.3"])
    assert not off_screen(page)
    page.get_by_label("Reason").fill(REASON)
    page.get_by_role("button", name="Annul the result").click()
    expect(page.locator("#annulled")).to_contain_text(REASON)
    assert not off_screen(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Proof").click()
    assert download.value.suggested_filename == f"fliplog-{path.split('/')[-1]}-proof.json"
    key = page.request.get(page.get_by_role("link", name="log's key").get_attribute("href")).text()
    _, *command = page.locator("code", has_text="audit verify").inner_text().split()
    filled_in = {"FILE": download.value.path(), "KEY": key.strip()}
    site.fliplog(*(filled_in.get(word, word) for word in command))

    page.goto(create(site, tokens))
    page.get_by_label("Reason").fill(REASON)
    page.get_by_role("button", name="Abort the match").click()
    expect(page.locator("#aborted")).to_contain_text(REASON)
    assert not off_screen(page)


def test_the_better_move_is_marked_on_the_board(site, tokens, page):
    path = create(site, tokens, size=4, opening="b1")
    site.post(f"/v1{path}/actions", tokens[RIVAL], type="move", row=0, col=2)
    site.post(f"/v1{path}/actions", tokens[RIVAL], type="resign")
    page.goto(f"{path}?at=2")
    expect(page.get_by_label("a1, empty, the better move")).to_have_class("better")
    expect(page.locator(".caption")).to_have_text("a1 was better")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".felt .better")).to_have_count(0)
