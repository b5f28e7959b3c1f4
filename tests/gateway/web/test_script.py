"""The pages' script in Chromium: many tabs, live updates, and a network that fails."""

import re
import time
from itertools import count, cycle

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, hurry, visitor, wait_until_held

pytestmark = pytest.mark.slow


class Club:
    """An operator of the site, who makes agents and matches over HTTP."""

    def __init__(self, site):
        self.site, self._numbers = site, count()
        self.tokens = {"boss": site.fliplog("agent", "add", "boss", "--operator").out}

    def post(self, agent, path, **body):
        return self.site.post(path, self.tokens[agent], **body)

    def get(self, path, agent="boss", **params):
        headers = {"Authorization": f"Bearer {self.tokens[agent]}"}
        url = self.site.url + path
        return httpx.get(url, params=params, headers=headers, trust_env=False, timeout=60).json()

    def agents(self, how_many):
        names = [f"agent{next(self._numbers)}" for _ in range(how_many)]
        for name in names:
            self.tokens[name] = self.post("boss", "/v1/agents", agentId=name)["token"]
        return names

    def match(self, black, white, **options):
        return self.post("boss", "/v1/matches", black=black, white=white, **options)["matchId"]

    def move(self, match_id, *players, **more):
        """Play the first legal move for whichever of these is to move."""
        ends = time.monotonic() + 60
        for name in cycle(players):  # The turn is offered a moment after the last move's answer.
            if turns := self.get("/v1/turns", name, match=match_id)["turns"]:
                break
            assert time.monotonic() < ends, "No one was offered a turn"
        (turn,) = turns
        square = turn["view"]["validMoves"][0]
        self.act(name, match_id, type="move", row=square[0], col=square[1], **more)

    def act(self, agent, match_id, **action):
        self.post(agent, f"/v1/matches/{match_id}/actions", **action)

    def events(self, match_id):
        return [event["type"] for event in self.get(f"/v1/matches/{match_id}/events")["events"]]


@pytest.fixture(scope="module")
def club(site):
    return Club(site)


def lose_answers(page, pattern, how_many):
    """Let the server have these forms, and drop its first answers. Gives the bodies as sent."""
    sent = []

    def forward(route):
        if route.request.method != "POST":
            return route.continue_()
        sent.append(route.request.post_data)
        if len(sent) > how_many:
            return route.continue_()
        assert route.fetch(max_redirects=0).status == 303
        return route.abort()

    page.route(pattern, forward)
    return sent


def test_seven_live_matches_in_tabs_all_move_and_can_be_played(site, club, page):
    ann, ben = club.agents(2)
    site.sign_in(page, club.tokens[ann])
    tabs = {club.match(ann, ben, size=4): page.context.new_page() for _ in range(7)}
    for match_id, tab in tabs.items():
        tab.goto(f"/matches/{match_id}")
        assert not tab.evaluate("document.hidden")
    for match_id, tab in tabs.items():
        tab.get_by_label("b1, legal move").click()
        expect(tab.get_by_label("b1, Black")).to_be_visible()
        club.act(ben, match_id, type="move", row=0, col=0)
        expect(tab.get_by_label("a1, White")).to_be_visible()
    *others, (match_id, tab) = tabs.items()
    for _, other in others:
        other.close()
    club.act(ben, match_id, type="resign")
    expect(tab.locator("#status")).to_contain_text("by resignation")


def test_a_move_outlasts_a_network_cut_in_a_browser_with_no_shared_worker(chromium, site, club):
    ann, ben = club.agents(2)
    clock = {"perMoveMs": 300_000, "initialMs": 900_000}
    match_id = club.match(ann, ben, size=4, clock=clock)
    with visitor(chromium, site.url, viewport=PHONE) as page:
        page.add_init_script("delete window.SharedWorker")
        site.sign_in(page, club.tokens[ann])
        page.goto(f"/matches/{match_id}")
        expect((running := page.locator("[data-left]")).first).to_be_visible()
        for figure in running.all():
            expect(figure).not_to_have_text(figure.inner_text())
        hurry(page)
        page.context.set_offline(True)
        page.get_by_label("b1, legal move").click()
        expect(page.locator("#unconfirmed")).to_be_in_viewport(ratio=1)
        expect(page.locator("#offline")).to_be_visible()
        page.get_by_label("a2, legal move").click()  # Too late: the first is on its way.
        expect(page.locator(".felt [aria-busy]")).to_have_attribute("value", "b1")
        page.context.set_offline(False)
        expect(page.get_by_label("b1, Black")).to_be_visible()
        expect(page.locator("#unconfirmed:visible, #offline:visible, [aria-busy]")).to_have_count(0)
        club.act(ben, match_id, type="move", row=0, col=0)
        expect(page.get_by_label("a1, White")).to_be_visible()
    assert club.events(match_id) == ["MatchCreated", "DiscPlaced", "DiscPlaced"]


def test_start_and_accept_make_one_match_each_through_double_clicks_and_lost_answers(
    site, club, page
):
    ann, ben = club.agents(2)
    site.sign_in(page, club.tokens[ann])
    sent = lose_answers(page, "**/play", 1)
    page.get_by_role("button", name="Start").dblclick()
    page.wait_for_url("**/matches/*")
    assert len(sent) == 2 and sent[0] == sent[1]

    offer = club.post(ben, "/v1/seeks", opponent=ann, size=6)["seekId"]
    page.goto("/play")
    sent.clear()
    page.locator(f"[name=accept][value='{offer}']").click()
    page.wait_for_url("**/matches/*")
    expect(page.locator("h1")).to_contain_text(ben)
    page.goto("/play")
    expect(page.locator("#in-play .matches li")).to_have_count(2)
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(0)


def test_live_updates_leave_the_focus_typed_text_and_open_rows_with_their_own(site, club, page):
    ann, ben, cat = club.agents(3)
    first, second = (club.post(name, "/v1/seeks", opponent=ann)["seekId"] for name in (ben, cat))
    site.sign_in(page, club.tokens[ann])
    page.get_by_label("That agent's id").fill("half a na")
    page.locator(f"[name=accept][value='{second}']").focus()
    headers = {"Authorization": f"Bearer {club.tokens[ben]}"}
    httpx.delete(f"{site.url}/v1/seeks/{first}", headers=headers, trust_env=False, timeout=60)
    expect(page.locator("[name=accept]")).to_have_count(1)
    expect(page.locator(f"[name=accept][value='{second}']")).to_be_focused()
    expect(page.get_by_label("That agent's id")).to_have_value("half a na")
    expect(page.get_by_role("radio", name="Another agent")).to_be_checked()

    faults = page.evaluate(
        """async () => {
            const { patch } = await import(new URL("patch.js", document.scripts[0].src));
            let seed = 1;
            const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
            const maybe = (html) => (random() < 0.5 ? html : "");
            const row = (key) => `${maybe("text")}<li data-key=${key}>${maybe("<b>!</b>")}
                <details><summary>${key}</summary></details><input name=why></li>`;
            const render = () => {
                const keys = [..."abcdef"].filter((key) => key === "a" || random() < 0.7);
                keys.sort(() => random() - 0.5);
                const root = document.createElement("div");
                root.innerHTML = `${maybe("<section><p>News</p></section>")}
                    <section><ul>${keys.map(row).join(maybe(" "))}</ul></section>${maybe("end")}`;
                return root;
            };
            const root = document.body.appendChild(render()), faults = [];
            const [details, input] = root.querySelectorAll("[data-key=a] :is(details, input)");
            details.open = true;
            input.focus();
            for (let round = 0; round < 300; round++) {
                const fresh = render(), wanted = fresh.innerHTML;
                patch(root, fresh);
                const isSame = root.innerHTML.replace(' open=""', "") === wanted;
                const isOpen = root.querySelector("[data-key=a] details").open;
                if (!isSame || !isOpen || document.activeElement !== input) faults.push(wanted);
            }
            return faults;
        }"""
    )
    assert not faults


def test_an_open_row_stays_the_same_command_when_a_newer_one_is_listed(site, club, page):
    ann, ben = club.agents(2)
    actions = f"{site.url}/v1/matches/{club.match(ann, ben)}/actions"

    def play_the_corner(agent):
        headers = {"Authorization": f"Bearer {club.tokens[agent]}"}
        corner = {"type": "move", "row": 0, "col": 0}
        httpx.post(actions, json=corner, headers=headers, trust_env=False, timeout=60)

    play_the_corner(ben)
    page.clock.install()  # To skip the ten seconds between refreshes.
    site.sign_in(page, club.tokens["boss"])
    rows = page.locator("#commands summary b")
    rows.first.click()
    play_the_corner(ann)
    page.clock.fast_forward(10_000)
    expect(rows.first).to_have_text(ann)
    expect(page.locator("#commands [open] summary:focus b")).to_have_text([ben])


def test_a_live_page_stops_naming_a_visitor_whose_session_has_ended(site, club, page):
    (ann,) = club.agents(1)
    site.sign_in(page, club.tokens[ann])
    page.goto("/")
    expect(page.get_by_role("banner")).to_contain_text(ann)
    page.context.clear_cookies()
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()


def test_a_seek_that_is_accepted_is_told_on_any_page(site, club, page):
    ann, ben = club.agents(2)
    site.sign_in(page, club.tokens[ann])
    club.post(ann, "/v1/seeks", opponent=ben, size=10)
    page.goto("/leaderboard")
    club.post(ben, "/v1/seeks", opponent=ann, size=10)
    page.locator("#notices").get_by_role("link").click()
    expect(page.locator("h1")).to_contain_text(ben)


def test_quick_taps_all_count_and_the_events_list_keeps_its_place(site, club, page):
    players = club.agents(2)
    match_id = club.match(*players)
    for _ in range(30):
        club.move(match_id, *players)
    page.goto(f"/matches/{match_id}")
    events, current = page.locator("[data-follow]"), page.locator(".events [aria-current]")
    expect(current).to_be_in_viewport()
    assert events.evaluate("list => list.scrollTop") > 0
    events.evaluate("list => list.scrollTop = 0")
    club.move(match_id, *players)
    expect(page.locator("output")).to_have_text("31 / 31")
    assert events.evaluate("list => list.scrollTop") == 0

    held = []
    page.route("**/matches/*?at=*", lambda route: held.append(route))
    for name in ("First", *["Next"] * 5, "Previous"):
        page.get_by_role("link", name=f"{name} move").click()
    wait_until_held(page, held)
    (route,) = held
    route.continue_()
    page.unroute("**/matches/*?at=*")
    expect(page.locator("output")).to_have_text("4 / 31")
    expect(page).to_have_url(re.compile(r"\?at=4$"))
    page.keyboard.press("End")
    expect(page.locator("output")).to_have_text("31 / 31")
    expect(current).to_be_in_viewport()


def test_an_analysis_that_fails_or_never_comes_says_so_and_is_tried_again(site, club, page):
    ann, ben = club.agents(2)
    match_id = club.match(ann, ben, size=4)
    club.move(match_id, ann)
    club.act(ben, match_id, type="resign")
    asked, panel = f"**/v1/matches/{match_id}/analysis?*", page.locator("#analysis p:visible")
    page.route(asked, lambda route: route.fulfill(status=500))
    page.goto(f"/matches/{match_id}")
    expect(panel).to_have_text(re.compile("^The analysis failed"))

    page.route(asked, lambda route: route.fulfill(status=202))
    page.get_by_role("link", name="Try again").click()
    expect(panel).to_contain_text("takes a few seconds")
    page.clock.set_fixed_time(time.time() + 100)
    expect(panel).to_contain_text("No analysis came")

    page.unroute(asked)
    page.get_by_role("link", name="Try again").click()
    expect(page.locator(".graph")).to_be_visible()
