"""Names, dates, clocks, results and refusals, as Chromium lays them out on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen

pytestmark = pytest.mark.slow

GAME = '[Black "Caspard Emmanuel"]\n[White "Zoë 為則"]\n[Result "*"]\n\n1. f5 d6\n'


@pytest.fixture(scope="module")
def tokens(site):
    boss = site.fliplog("agent", "add", "boss", "--operator").out
    names = ("annabelle-v2", "ben", LONG_NAME)
    return {"boss": boss} | {n: site.post("/v1/agents", boss, agentId=n)["token"] for n in names}


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


def create(site, tokens, **terms):
    made = site.post("/v1/matches", tokens["boss"], black="ben", white="annabelle-v2", **terms)
    return f"/matches/{made['matchId']}"


def broken_words(page):
    """The words of up to 12 letters in `main` that are split over lines, or cut off."""
    return page.evaluate(
        r"""() => {
            const broken = [], range = new Range();
            const texts = document.createTreeWalker(
                document.querySelector("main"), NodeFilter.SHOW_TEXT);
            for (let text; (text = texts.nextNode()); ) {
                const holder = text.parentElement.closest(".name, .who, .side");
                for (const word of holder ? text.data.matchAll(/\b[a-z]{2,12}\b/gi) : []) {
                    range.setStart(text, word.index);
                    range.setEnd(text, word.index + word[0].length);
                    const [first, second] = range.getClientRects();
                    if (second || first?.right > holder.getBoundingClientRect().right + 1)
                        broken.push(word[0]);
                }
            }
            return broken;
        }"""
    )


def test_imported_names_are_whole_on_the_page_and_in_a_download(site, phone, tmp_path):
    (tmp_path / "game.pgn").write_text(GAME)
    site.fliplog("import", tmp_path / "game.pgn")
    phone.goto("/")
    phone.locator(".matches a", has_text="Caspard").click()
    expect(phone.locator(".seat .name").first).to_have_text("Caspard Emmanuel")
    assert not broken_words(phone) and not off_screen(phone)
    with phone.expect_download() as download:
        phone.get_by_role("link", name="PGN").click()
    assert "Zoë-為則" in download.value.suggested_filename


def test_a_player_sees_days_run_down_a_view_marked_and_a_resignations_result(site, tokens, phone):
    path = create(site, tokens, opening="f5d6", clock={"perMoveMs": 3 * 86_400_000})
    site.sign_in(phone, tokens["ben"])
    phone.goto(path)
    board, clock = phone.locator(".felt").bounding_box(), phone.locator(".clock[data-left]")
    expect(clock).to_have_text(re.compile(r"^2 d 23:5\d:\d\d$"))
    expect(clock).not_to_have_text(clock.inner_text())
    expect(clock).to_have_text(re.compile(r"^2 d 23:5\d:\d\d$"))
    phone.goto(f"{path}?as=W")
    expect(phone.locator(".seats").get_by_text("White's view")).to_be_in_viewport()
    assert phone.locator(".felt").bounding_box() == board
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Resign").evaluate("e => e.scrollIntoView({block: 'center'})")
    phone.get_by_role("button", name="Resign").click()
    expect(phone.locator("#own-result")).to_have_text("annabelle-v2 wins by resignation")
    expect(phone.locator("#own-result")).to_be_in_viewport(ratio=1)
    phone.goto("/")
    expect(phone.locator(f".matches [href='{path}'] time")).to_be_visible()
    assert not broken_words(phone) and not off_screen(phone)


def test_a_long_name_does_not_break_the_short_ones_in_a_table(site, tokens, phone):
    terms = {"entrants": ["positional", "greedy", LONG_NAME], "size": 4}
    cup = site.post("/v1/tournaments", tokens["boss"], clock={"perMoveMs": 300}, **terms)
    phone.goto(f"/tournaments/{cup['tournamentId']}?of=positional")
    expect(phone.locator("#games tbody tr")).to_have_count(4)
    assert not broken_words(phone) and not off_screen(phone)
    for path in ("/leaderboard?size=4", "/agents/greedy?size=4", "/tournaments"):
        phone.goto(path)
        assert not broken_words(phone) and not off_screen(phone), path


def test_a_refused_reason_comes_back_in_a_form_and_is_put_right(site, tokens, phone):
    site.sign_in(phone, tokens["boss"])
    phone.goto(create(site, tokens))
    phone.get_by_label("Reason").fill("Room\t4")
    phone.get_by_role("button", name="Abort the match").click()
    expect(phone.get_by_role("alert")).to_contain_text("character 5 is a tab")
    expect(phone.get_by_label("Reason")).to_have_value("Room\t4")
    phone.get_by_label("Reason").fill("Room\xa04")
    phone.get_by_role("button", name="Send again").click()
    expect(phone.locator("#aborted")).to_contain_text("Room\xa04")
