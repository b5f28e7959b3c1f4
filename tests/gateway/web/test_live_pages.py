"""Pages that change while someone uses them, in Chromium: nothing goes stale, is lost or jumps."""

import re

import pytest
from playwright.sync_api import expect

from tests.gateway.web.test_script import Club
from tests.support.browser import PHONE, off_screen, visitor, wait_until_held

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def club(site):
    return Club(site)


@pytest.fixture(scope="module")
def long_match(club):
    """A finished match of 30 moves, each with a private note, and a resignation."""
    players = club.agents(2)
    match_id = club.match(*players)
    for _ in range(30):
        club.move(match_id, *players, note={"text": "A thought"})
    club.act(players[0], match_id, type="resign")
    return match_id


def test_the_lobby_goes_on_after_a_refusal_and_a_phone_has_offers_first(site, club, page):
    ann, ben = club.agents(2)
    page.set_viewport_size(PHONE)
    site.sign_in(page, club.tokens[ann])
    name = page.get_by_label("That agent's id")
    name.fill("nobody")
    page.get_by_label("Board").select_option("6")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_contain_text("no agent 'nobody'")
    club.post(ben, "/v1/seeks", opponent=ann)
    accept = page.get_by_role("button", name="Accept")
    assert accept.bounding_box()["y"] < page.locator("#setup").bounding_box()["y"]
    expect(page.get_by_role("alert")).to_contain_text("no agent 'nobody'")
    expect(name).to_have_value("nobody")
    expect(page.get_by_label("Board")).to_have_value("6")
    assert not off_screen(page)

    name.fill(ben)
    page.get_by_role("radio", name="greedy").check()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("h1")).to_contain_text("greedy")


def test_a_search_and_an_agents_page_see_a_match_end(site, club, page):
    ann, ben = club.agents(2)
    match_id = club.match(ann, ben)
    site.fliplog("leaderboard")  # It waits for the projector.
    tabs = {f"/?q={match_id}": page, f"/agents/{ann}": page.context.new_page()}
    for path, tab in tabs.items():
        tab.goto(path)
        expect(tab.locator(".matches .live")).to_be_visible()
    club.act(ben, match_id, type="resign")
    for tab in tabs.values():
        expect(tab.locator(".matches")).to_contain_text("resignation")
        expect(tab.locator("main[data-refresh], .tiles")).to_have_count(0)


def test_a_challenge_and_a_seat_are_told_and_move_nothing(site, club, page, long_match):
    ann, ben = club.agents(2)
    site.sign_in(page, club.tokens[ann])
    page.goto(f"/matches/{long_match}")
    notices, board, title = page.locator("#notices"), page.locator(".felt"), page.title()
    place = board.bounding_box()
    club.post(ben, "/v1/seeks", opponent=ann, size=6)
    expect(notices).to_contain_text(f"{ben} challenges you on 6×6")
    expect(page).to_have_title(f"(Challenge) {title}")
    assert board.bounding_box() == place
    notices.get_by_role("button", name="Dismiss").click()
    expect(page).to_have_title(title)

    match_id = club.match(ben, ann)
    expect(page).to_have_title(f"(New match) {title}")
    club.move(match_id, ben)
    expect(page).to_have_title(f"(Your move) {title}")
    notices.get_by_role("link", name="Go to the match").click()
    page.wait_for_url(f"**/matches/{match_id}")
    expect(notices.locator(".notice")).to_have_count(0)


def test_two_who_accept_each_other_at_once_get_one_match(chromium, site, club, page):
    names, held = club.agents(2), []
    with visitor(chromium, site.url) as other:
        for name, rival in (names, names[::-1]):
            club.post(name, "/v1/seeks", opponent=rival, mark="B")
        for name, tab in zip(names, (page, other), strict=True):
            site.sign_in(tab, club.tokens[name])
            tab.route(
                "**/play",
                lambda route: held.append(route) if route.request.post_data else route.continue_(),
            )
            tab.get_by_role("button", name="Accept").click()
        wait_until_held(page, held, 2)
        for route in held:
            route.continue_()
        for tab in (page, other):
            expect(tab.locator(".felt, #refusal")).to_be_visible()
    assert not [seek for seek in club.get("/v1/seeks")["seeks"] if seek["agentId"] in names]
    site.fliplog("leaderboard")  # It waits for the projector.
    assert len([each for each in club.get("/v1/matches")["matches"] if each["black"] in names]) == 1


def test_steps_and_a_change_of_view_both_count_in_either_order(page, long_match):
    page.goto(f"/matches/{long_match}?at=3")
    for names, output, view in (
        (("Next move", "Next move", "Black's"), "5 / 31", "Black's"),
        (("White's", "Previous move"), "4 / 31", "White's"),
        (("Spectator", "First move"), "0 / 31", "Spectator"),
    ):
        # All in one task, so that no answer can come between two clicks.
        links = [page.get_by_role("link", name=name, exact=True).element_handle() for name in names]
        page.evaluate("links => links.forEach((link) => link.click())", links)
        expect(page.locator("output")).to_have_text(output)
        expect(page.locator(".choices [aria-current]")).to_have_text(view)
    expect(page.get_by_role("button", name="Go", exact=True)).to_be_hidden()


def test_the_events_list_keeps_its_place_when_notes_appear(site, club, page, long_match):
    page.goto(f"/matches/{long_match}?at=20")
    expect(page.locator(".graph")).to_be_visible()
    step = page.locator(".events [aria-current]").first
    place = step.bounding_box()["y"]
    expect(page.locator(".excerpt")).to_have_count(0)
    site.sign_in(page.context.new_page(), club.tokens["boss"])
    page.evaluate(
        "import(new URL('view.js', document.scripts[0].src)).then((view) => view.refresh())"
    )
    expect(page.locator(".excerpt")).to_have_count(30)
    assert step.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_a_list_stays_still_under_the_pointer_but_its_rows_keep_up(site, club, page):
    ann, ben = club.agents(2)
    first = club.match(ann, ben)
    page.goto("/")
    row = page.locator(f"#recent [data-key='{first}']")
    row.hover()
    page.clock.set_fixed_time(0)  # However slow the machine is, the pointer has only just moved.
    row.hover(position={"x": 9, "y": 9})
    place = row.bounding_box()
    second = club.match(ben, ann)
    site.fliplog("leaderboard")  # It waits for the projector.
    club.act(ben, first, type="resign")
    expect(row).to_contain_text("resignation")
    assert row.bounding_box() == place
    page.mouse.move(0, 0)
    expect(page.locator(f"#live [href='/matches/{second}']")).to_be_attached()


def test_the_slider_and_a_typed_opponent_work_without_scripts(chromium, site, club, long_match):
    ann, ben = club.agents(2)
    with visitor(chromium, site.url, java_script_enabled=False) as page:
        site.sign_in(page, club.tokens[ann])
        for typed, answer in ((ben, f"Waiting for {ben}"), ("nobody", "no agent 'nobody'")):
            page.get_by_label("That agent's id").fill(typed)
            page.get_by_role("button", name="Start").click()
            expect(page.locator("#waiting")).to_contain_text(answer)
        page.get_by_role("radio", name="greedy").check()
        page.get_by_role("button", name="Start").click()
        expect(page.locator("h1")).to_contain_text("greedy")

        page.goto(f"/matches/{long_match}?as=W")
        page.get_by_role("slider").press("ArrowLeft")
        page.get_by_role("button", name="Go", exact=True).click()
        expect(page).to_have_url(re.compile(r"\?at=30&as=W$"))
