"""Listing invitations, and the ways in which one ends early."""

import pytest

from fliplog.domain.commands import RevokeAgent, RotateKey
from fliplog.features.accounts import invitations
from fliplog.protocol.signatures import invitation_code, invitation_id
from tests.features.accounts.test_joining import invite, join
from tests.gateway.web.test_account import shown
from tests.gateway.web.test_pages import browser, sign_in
from tests.support.arena import both_stores
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem


def listed():
    return [each["invitationId"] for each in fliplog("agent", "invitations", "--json").json()]


@pytest.mark.command_line
async def test_the_command_line_lists_and_withdraws_by_a_short_id_or_the_code(arena):
    codes = [fliplog("agent", "invite", "--uses", "2").out for _ in range(2)]
    first, second = map(invitation_id, codes)
    await invitations.join(arena.ledger, codes[0], "carol")
    assert listed() == [first, second]
    table = fliplog("agent", "invitations").out
    assert first[:12] in table and "1 of 2" in table

    fliplog("agent", "uninvite", first[:12])
    assert listed() == [second]
    fliplog("agent", "uninvite", codes[1])

    for code in codes:
        with pytest.raises(invitations.NotJoinedError, match="withdrawn"):
            await invitations.join(arena.ledger, code, "dave")
    assert "withdrawn" in fliplog("agent", "uninvite", first, exits=1).err
    assert "no such" in fliplog("agent", "uninvite", "", exits=1).err
    fliplog("audit", "verify")


@both_stores
async def test_only_an_operator_lists_and_withdraws_over_http(arena):
    await arena.add("boss", "operator")
    await invitations.join(arena.ledger, await invite(arena), "spender")
    codes = sorted([await invite(arena) for _ in range(3)], key=invitation_id)
    ids = [invitation_id(code) for code in codes]
    async with gateway(arena) as http:

        async def withdraw(caller, id_, key=None):
            path = f"/v1/invitations/{id_}"
            return await http.client.delete(path, headers=http.headers(caller, key))

        for caller, status in ((None, 401), ("alice", 403)):
            assert (await http.get("/v1/invitations", caller)).status_code == status
            assert (await withdraw(caller, ids[0])).status_code == status
        page = (await http.get("/v1/invitations", "boss", limit=2)).json()
        rest = (await http.get("/v1/invitations", "boss", after=page["next"])).json()
        assert [each["invitationId"] for each in page["invitations"] + rest["invitations"]] == ids
        assert rest["next"] is None

        for _ in range(2):
            assert (await withdraw("boss", ids[0], "once")).json()["status"] == "accepted"
        assert problem(await withdraw("boss", ids[0])) == (409, "invitation_closed")
        assert problem(await withdraw("boss", "0" * 64)) == (404, "unknown_invitation")
        assert problem(await join(http, codes[0], "carol")) == (403, "bad_invitation")
        assert (await join(http, codes[1], "carol")).status_code == 201


@pytest.mark.parametrize("change", [RotateKey, RevokeAgent])
async def test_an_invitation_ends_with_the_token_that_issued_it(arena, change):
    for name in ("boss", "other"):
        await arena.add(name, "operator")
    await arena.order(RotateKey("other"))
    ended, kept = [await invitations.invite(arena.ledger, by, 1, 1) for by in ("boss", "other")]

    await arena.order(change("boss"))

    [still_open] = await invitations.list_open(arena.ledger)
    assert (still_open.invitation_id, still_open.issued_by) == (invitation_id(kept), "other")
    with pytest.raises(invitations.NotJoinedError, match="token of the operator"):
        await invitations.join(arena.ledger, ended, "carol")
    await invitations.join(arena.ledger, kept, "carol")


async def test_a_token_and_the_public_log_do_not_give_a_code_and_the_page_withdraws_it(arena):
    token, form = await arena.add("boss", "operator"), {"uses": 1, "days": 1, "commandId": "public"}
    async with arena.running("gateway") as url, browser(url) as boss, browser(url) as other:
        key = await sign_in(boss, token)
        code = shown(await boss.post("/operator/invite", data=form | {"key": key}), "code")
        assert code != invitation_code(token, "public")
        repeat = form | {"key": await sign_in(other, token)}
        assert (await other.post("/operator/invite", data=repeat)).status_code == 409

        path = f"/operator/invitations/{invitation_id(code)}/withdraw"
        assert path in (await boss.get("/operator/invite")).text
        page = await boss.post(path, data={"key": key})
        assert page.status_code == 200 and path not in page.text


@pytest.mark.command_line
async def test_replacing_the_secret_withdraws_every_open_invitation(arena):
    for _ in range(3):
        await invite(arena)
    fliplog("db", "replace-secret", env={"FLIPLOG_SECRET": bytes(range(32)).hex()})
    assert listed() == []
