"""The main ways through the site, in Firefox."""

import pytest

from tests.support.firefox import firefox_tab

pytestmark = pytest.mark.slow

HOME_KEY, RIGHT_KEY = "\ue011", "\ue014"


def test_a_person_signs_in_plays_a_house_bot_and_steps_through_the_match(site, tmp_path):
    token = site.fliplog("agent", "add", "ann").out
    with firefox_tab(tmp_path) as tab:
        tab.goto(f"{site.url}/signin?next=/play")
        tab.click("[name=token]")
        tab.type(token)
        tab.click("main button", "Sign in")
        tab.click("[name=opponent][value=greedy]")
        tab.click("label:has([name=mark])")
        tab.type("B")
        tab.click("main button", "Start")
        tab.click(".felt button:enabled")
        tab.wait_for("output", "2 / 2")
        tab.click("main button", "Resign")
        tab.wait_for("#status", "greedy wins by resignation")
        tab.type(HOME_KEY)
        tab.wait_for("output", "0 / 3")
        tab.type(RIGHT_KEY)
        tab.wait_for("output", "1 / 3")
        tab.click("[aria-label='Next move']")
        tab.wait_for("output", "2 / 3")
