"""Joining by an invitation, and looking after tokens, over HTTP."""

import asyncio
import logging

import pytest

from fliplog.features.accounts import invitations
from fliplog.protocol.signatures import invitation_id
from tests.support.arena import both_stores, until
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem


async def invite(arena, uses=1):
    return await invitations.invite(arena.ledger, "@cli:test", uses, 1)


async def join(http, code, name, key=None):
    return await http.post("/v1/agents", None, {"agentId": name, "invitation": code}, key)


async def opens(http, token):
    return (
        await http.client.get("/v1/me", headers={"Authorization": f"Bearer {token}"})
    ).is_success


async def rows(arena, *tables):
    return [await arena.sql(f"SELECT * FROM {table}") for table in tables]


async def test_a_code_admits_as_many_as_it_says_and_is_stored_nowhere(arena, caplog):
    caplog.set_level(logging.INFO)
    code = fliplog("agent", "invite", "--uses", "2", "--days", "3").out
    async with gateway(arena) as http:
        assert problem(await join(http, code, "ALICE")) == (409, "agent_exists")
        for name in ("carol", "dave"):
            joined = await join(http, code, name)
            assert (joined.status_code, joined.headers["cache-control"]) == (201, "no-store")
            arena.tokens[name] = joined.json()["token"]
            assert (await http.get("/v1/me", name)).json()["role"] == "player"
        late = await join(http, code, "erin")
        assert problem(late) == (403, "bad_invitation") and "used up" in late.text
        await join(http, code, f"{code}!")
        await http.post("/v1/seeks", "carol", {"size": "wrong", "invitation": code})
    kept = repr(await rows(arena, "events", "receipts", "refusals")) + caplog.text
    assert invitation_id(code) in kept and code.removeprefix("fli.") not in kept
    fliplog("audit", "verify")


@both_stores
async def test_a_race_of_many_writers_takes_no_more_than_the_uses(arena):
    code = await invite(arena, uses=3)
    tries = (invitations.join(arena.another_ledger(), code, f"p{n}") for n in range(12))
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    assert [each.code for each in outcomes if isinstance(each, Exception)] == ["bad_invitation"] * 9
    assert sum([bool(await arena.events(f"agent:p{n}")) for n in range(12)]) == 3


async def test_failed_tries_say_why_and_leave_no_event_or_receipt(arena):
    code = await invite(arena)
    async with gateway(arena) as http:
        before = await rows(arena, "events", "receipts")
        for given, name, expected in (
            ("fli." + "0" * 32, "carol", (403, "bad_invitation")),
            ("", "carol", (403, "bad_invitation")),
            ("\x00é", "carol", (403, "bad_invitation")),
            (code, "bob", (409, "agent_exists")),
            (code, "house.x", (403, "forbidden")),
            (code, "no spaces", (422, "malformed")),
            (code, None, (422, "malformed")),
            (7, "carol", (401, "unauthenticated")),
            (None, "carol", (401, "unauthenticated")),
            ("x" * 2000, "carol", (401, "unauthenticated")),
        ):
            assert problem(await join(http, given, name)) == expected, (given, name)
        for body in (b"", b"[", b"\xff", b'{"agentId": "carol", "invitation": "\\ud800"}'):
            assert (await http.post("/v1/agents", None, body)).status_code in (401, 403)
        slip = await http.post("/v1/agents", None, {"agentId": "carol", "code": code})
        assert '"invitation": CODE' in slip.json()["detail"]
        assert await rows(arena, "events", "receipts") == before
        assert (await join(http, code, "carol")).status_code == 201


async def test_a_newcomers_slips_are_named(arena):
    code = await invite(arena)
    arena.tokens |= {"invited": code, "mistyped": arena.tokens["alice"][:-1]}
    async with gateway(arena) as http:
        answers = {
            "JSON is malformed": await http.post("/v1/agents", None, b"{agentId: sam}"),
            "beginning with a letter or a digit": await join(http, code, "Sam Lee"),
            "an invitation, not a token": await http.post("/v1/seeks", "invited"),
            "no agent's current token": await http.post("/v1/seeks", "mistyped"),
            "Authorization: Bearer": await http.post("/v1/seeks", None),
        }
        assert (await join(http, code, "sam")).status_code == 201
        answers["If you joined as sam"] = await join(http, code, "sam")
        answers["Ask an operator for another"] = await join(http, code, "kim")
    for words, answer in answers.items():
        assert words in answer.json()["detail"]


async def test_a_repeated_joining_gives_no_token_whatever_its_key(arena):
    code = await invite(arena, uses=9)
    async with gateway(arena) as http:
        assert (await join(http, code, "carol", "mine")).status_code == 201
        [registered] = await arena.events("agent:carol")
        for key in ("mine", registered["commandId"]):
            assert problem(await join(http, code, "carol", key)) == (409, "agent_exists")


async def test_an_agent_rotates_its_own_token_and_the_old_one_cannot_ask_again(arena):
    async with gateway(arena) as http:
        for key in map(str, range(20)):
            old = arena.tokens["alice"]
            new = (await http.post("/v1/me/rotate", "alice", key=key)).json()["token"]
            assert problem(await http.post("/v1/me/rotate", "alice", key=key))[0] == 401
            assert await opens(http, new) and not await opens(http, old)
            arena.tokens["alice"] = new
        assert problem(await http.post("/v1/me/rotate", "alice")) == (429, "rate_limited")


async def test_an_operator_lists_rotates_and_revokes_agents_and_no_one_else_does(arena):
    await arena.add("boss", "operator")
    async with gateway(arena, "projector") as http:
        for caller, status in ((None, 401), ("alice", 403)):
            assert problem(await http.get("/v1/agents", caller))[0] == status
            for path in ("", "/bob/rotate", "/bob/revoke", "/alice/rotate"):
                answer = await http.post(f"/v1/agents{path}", caller, {"agentId": "carol"})
                assert problem(answer)[0] == status
        assert await opens(http, arena.tokens["bob"])
        rotated = (await http.post("/v1/agents/BOB/rotate", "boss", key="once")).json()
        assert rotated["agentId"] == "bob" and not await opens(http, arena.tokens["bob"])
        latest = (await http.post("/v1/agents/bob/rotate", "boss")).json()["token"]
        assert (await http.post("/v1/agents/BOB/rotate", "boss", key="once")).json() == rotated
        assert await opens(http, latest)
        assert (await http.post("/v1/agents/bob/revoke", "boss")).json()["status"] == "accepted"
        assert not await opens(http, latest)
        for path in ("bob/rotate", "nobody/revoke"):
            assert problem(await http.post(f"/v1/agents/{path}", "boss")) == (422, "unknown_agent")

        async def first_page():
            page = (await http.get("/v1/agents", "boss", limit=2)).json()
            return [(each["agentId"], each["revoked"]) for each in page["agents"]]

        async def is_listed():
            return await first_page() == [("alice", False), ("bob", True)]

        await until(is_listed)
        after_bob = (await http.get("/v1/agents", "boss", limit=2)).json()["next"]
        rest = (await http.get("/v1/agents", "boss", after=after_bob)).json()
        assert (rest["agents"][0]["role"], rest["next"]) == ("operator", None)


@pytest.mark.parametrize("option", [("--uses", "0"), ("--days", "366")])
def test_an_invitation_out_of_range_is_a_usage_error(option):
    assert option[0] in fliplog("agent", "invite", *option, exits=2).err
