"""From an operator's invitation to a player's signing out, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import LONG_NAME, PHONE, off_screen, visitor

pytestmark = pytest.mark.slow


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_person_is_invited_joins_changes_the_token_and_signs_out(chromium, site, page):
    page.goto("/operator/invite")
    page.locator("[name=token]").fill(site.fliplog("agent", "add", "boss", "--operator").out)
    press(page, "Sign in")
    press(page, "Make a code")
    code = page.locator("#code").inner_text()

    with visitor(chromium, site.url, viewport=PHONE) as phone:
        phone.goto("/join")
        phone.get_by_label("Invitation code").fill(code)
        phone.get_by_label("name").fill("boss")
        press(phone, "Join")
        expect(phone.get_by_role("alert")).to_contain_text("is taken")
        phone.get_by_label("name").fill(LONG_NAME)
        phone.get_by_role("button", name="Join").dblclick()
        first = phone.locator("#token").inner_text()
        assert off_screen(phone) == []

        phone.get_by_role("link", name=LONG_NAME).click()
        phone.get_by_role("link", name="Change your token").click()
        phone.get_by_label("Your current token").fill(first)
        press(phone, "Make a new token")
        assert first != phone.locator("#token").inner_text()

        copied = phone.context.cookies()
        press(phone, "Sign out")
        expect(phone.get_by_role("link", name="Sign in")).to_be_visible()
        phone.context.add_cookies(copied)
        phone.goto("/account")
        expect(phone.get_by_role("heading", name="Sign in")).to_be_visible()


def test_an_operator_withdraws_an_invitation_on_a_phone(chromium, site):
    site.fliplog("agent", "invite")
    with visitor(chromium, site.url, viewport=PHONE) as phone:
        site.sign_in(phone, site.fliplog("agent", "add", "chief", "--operator").out)
        phone.goto("/operator/invite")
        assert off_screen(phone) == []
        phone.on("dialog", lambda question: question.accept())
        press(phone, "Withdraw")
        expect(phone.get_by_role("heading", name="Open invitations")).to_be_hidden()
    assert site.fliplog("agent", "invitations", "--json").json() == []
