"""The forms for inviting, joining, changing a token and signing out, with no script."""

import re

from fliplog.features.accounts import invitations
from tests.gateway.web.test_pages import browser, shows, sign_in
from tests.support.command_line import fliplog


def shown(page, element_id):
    return re.search(f'id="{element_id}">([^<]+)', page.text)[1]


async def test_only_an_operator_invites_and_a_form_sent_twice_makes_one_code(arena):
    path, form = "/operator/invite", {"uses": 2, "days": 1, "commandId": "once"}
    async with arena.running("gateway") as url, browser(url) as client:
        assert (await client.get(path)).url.params["next"] == path
        assert (await client.post(path, data=form)).status_code == 401
        key = await sign_in(client, arena.tokens["alice"])
        assert (await client.get(path)).status_code == 403
        assert (await client.post(path, data=form | {"key": key})).status_code == 403
        key = await sign_in(client, await arena.add("boss", "operator"))
        assert (await client.post(path, data=form)).status_code == 403
        too_long = await client.post(path, data={"key": key, "uses": 1, "days": 366})
        assert "`days` must be at most 365" in too_long.text
        codes = [shown(await client.post(path, data=form | {"key": key}), "code") for _ in "12"]
    assert codes[0] == codes[1]
    assert codes[0][4:] not in repr(await arena.sql("SELECT * FROM receipts"))


async def test_a_refused_joining_comes_back_to_the_form_with_its_cause(arena):
    code = await invitations.invite(arena.ledger, "@cli:test", 1, 1)
    good = {"invitation": code, "agentId": "carol"}
    async with arena.running("gateway") as url, browser(url) as client:
        for form, status, cause in (
            ({}, 403, "no such invitation"),
            (good | {"agentId": "<b>\x00"}, 422, "is not an agent id"),
            (good | {"agentId": "Bob"}, 409, "is taken"),
        ):
            page = await client.post("/join", data=form)
            assert (page.status_code, cause in page.text) == (status, True)
            assert 'action="/join"' in page.text and "<b>" not in page.text
        elsewhere = {"Sec-Fetch-Site": "cross-site"}
        assert (await client.post("/join", data=good, headers=elsewhere)).status_code == 403
        assert not client.cookies and not await arena.events("agent:carol")


async def test_a_cookie_alone_gets_no_new_token_and_a_new_token_ends_other_sessions(arena):
    old = arena.tokens["alice"]
    async with arena.running("gateway") as url, browser(url) as client, browser(url) as other:
        assert (await client.post("/account", data={"token": old})).status_code == 401
        await sign_in(other, old)
        key = await sign_in(client, old)
        for form in ({"token": old}, {"key": key}, {"key": key, "token": arena.tokens["bob"]}):
            assert (await client.post("/account", data=form)).status_code == 403
        page = await client.post("/account", data={"key": key, "token": old})
        assert old != shown(page, "token") == await arena.database.token("alice")
        assert await shows(client, "/", "Sign out") and not await shows(other, "/", "Sign out")


async def test_signing_out_ends_a_copy_of_the_cookie_at_any_gateway_and_no_other_session(arena):
    async with arena.running("gateway") as url, browser(url) as client, browser(url) as phone:
        key = await sign_in(client, arena.tokens["alice"])
        await sign_in(phone, arena.tokens["alice"])
        copied, kept = dict(client.cookies), dict(phone.cookies)
        assert (await client.post("/signout")).status_code == 403
        await client.post("/signout", data={"key": key})
        assert not client.cookies
    async with arena.running("gateway") as url, browser(url) as client:
        client.cookies = kept
        assert await shows(client, "/", "Sign out")
        client.cookies = copied
        assert not await shows(client, "/", "Sign out")
        assert (await client.post("/play", data={"key": key})).status_code == 401
        assert (await client.post("/signout", data={"key": key})).status_code == 200
    assert len(await arena.events("sessions:alice")) == 1
    fliplog("audit", "verify")
    fliplog("rebuild")


async def test_signing_in_returns_to_no_other_site(arena):
    async with arena.running("gateway") as url, browser(url) as client:
        for destination in ("//localhost/x", "/\\localhost", "http://localhost/", "/\t/localhost"):
            form = {"token": arena.tokens["alice"], "next": destination}
            answer = await client.post("/signin", data=form, follow_redirects=False)
            assert answer.headers["location"] == "/play"
