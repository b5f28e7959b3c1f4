"""When the link that `serve` prints ends, and when a session's cookie is `Secure`."""

import pytest

from fliplog.domain.commands import RevokeAgent, RotateKey
from fliplog.features.accounts.agents import (
    LINK_HOURS,
    issue_sign_in_pass,
    own_agent,
    redeem_sign_in_pass,
)
from fliplog.protocol import passes
from fliplog.runtime.clock import now
from tests.gateway.web.test_pages import browser
from tests.support.arena import SECRET


async def signs_in(url, link_pass):
    async with browser(url) as client:
        page = await client.get("/signin", params={"pass": link_pass})
        assert page.status_code == (200 if client.cookies else 401)
        return bool(client.cookies)


@pytest.mark.parametrize("change", [RotateKey, RevokeAgent])
async def test_a_link_ends_with_its_agents_token_and_registers_no_other(arena, change):
    async with arena.running("gateway") as url:
        first = await issue_sign_in_pass(arena.database, "zed")
        assert await signs_in(url, first) and await signs_in(url, first)
        second = await issue_sign_in_pass(arena.database, "zed")

        await arena.order(change("zed"))

        assert not await signs_in(url, first) and not await signs_in(url, second)
        assert await arena.events("agent:zed-2") == []
        await own_agent(arena.ledger, "zed", print)
        assert not await signs_in(url, first)
        assert await signs_in(url, await issue_sign_in_pass(arena.database, "zed"))


async def test_a_link_holds_for_its_own_user_hours_secret_and_epoch(arena):
    genuine, epoch = await issue_sign_in_pass(arena.database, "zed"), arena.database.identity.epoch
    name, until, signature = genuine.split(".")
    assert now() < passes.lasts_until(genuine) <= now() + LINK_HOURS * 3_600_000
    for text in (f"{b'eve'.hex()}.{until}.{signature}", f"{name}.{until}0.{signature}", "é"):
        assert await redeem_sign_in_pass(arena.ledger, SECRET, epoch, text) is None
    assert await redeem_sign_in_pass(arena.ledger, "another", epoch, genuine) is None
    assert await redeem_sign_in_pass(arena.ledger, SECRET, "restored", genuine) is None
    assert await arena.events("agent:zed") == await arena.events("agent:eve") == []


def test_a_pass_lapses():
    text = passes.issue("key", "link", "zed", 1000)
    assert passes.holds("key", "link", text, 999) and not passes.holds("key", "link", text, 1000)


async def test_the_cookie_is_secure_if_the_browser_or_any_proxy_tells_of_https(arena):
    form = {"token": arena.tokens["alice"]}
    async with arena.running("gateway") as url, browser(url) as client:
        for headers, is_secure in (
            ({"Origin": "https://arena.test", "Sec-Fetch-Site": "same-origin"}, True),
            ({"X-Forwarded-Proto": "https"}, True),
            ({"X-Forwarded-Proto": "HTTPS, http"}, True),
            ({"Forwarded": 'for=192.0.2.1;proto="https"'}, True),
            ({"Origin": url}, False),
            ({}, False),
        ):
            answer = await client.post(
                "/signin", data=form, headers=headers, follow_redirects=False
            )
            assert ("; Secure" in answer.headers["set-cookie"]) == is_secure, headers


async def test_a_link_behind_a_proxy_that_hides_the_scheme_sets_no_cookie_before_a_click(arena):
    link = f"/signin?pass={await issue_sign_in_pass(arena.database, 'zed')}"
    typed = {"Sec-Fetch-Site": "none", "Connection": "keep-alive"}
    async with arena.running("gateway") as url, browser(url) as client:
        for proxy in (
            {"Connection": "close"},
            {"Host": "arena.test"},
            {"Host": "localhost:1"},
            {"X-Forwarded-For": "::1"},
        ):
            page = await client.get(link, headers=typed | proxy)
            assert 'name="pass"' in page.text and not client.cookies
        await client.get(link, headers=typed)
        assert client.cookies
