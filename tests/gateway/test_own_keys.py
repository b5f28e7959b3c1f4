"""Agents' own keys over HTTP, on the web page and at the command line."""

import asyncio

from fliplog.features.accounts.agents import issue_sign_in_pass, own_agent
from tests.audit.tampering import found
from tests.gateway.web.test_pages import browser, sign_in
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem
from tests.support.own_keys import KEY, NEXT_KEY, public, set_key, sign_lines, signed


@both_stores
async def test_a_key_is_set_used_replaced_and_reset_over_http(arena):
    await arena.add("boss", "operator")
    match_id = await arena.match()
    async with gateway(arena) as http:

        async def put(**body):
            return await http.client.put("/v1/me/key", json=body, headers=http.headers("alice"))

        assert (await http.get("/v1/me", "alice")).json()["key"] is None
        assert problem(await put(key="00" * 32)) == (422, "malformed")
        me = (await put(key=public(KEY).upper())).json()
        assert (me["key"], me["keyNonce"]) == (public(KEY), 1)
        assert (
            (await put(key=public(KEY))).json() == (await http.get("/v1/me", "alice")).json() == me
        )

        assert problem(await http.act("alice", match_id, move(2, 3))) == (403, "bad_signature")
        action = await signed(arena, KEY, "alice", match_id, move(2, 3), log=me["logId"])
        assert (await http.act("alice", match_id, action)).json()["status"] == "accepted"

        new = public(NEXT_KEY)
        assert problem(await put(key=new)) == (403, "bad_signature")
        sig = sign_lines(KEY, "fliplog-key-1", me["logId"], "alice", me["key"], new, me["keyNonce"])
        assert (await put(key=new, sig=sig)).json()["key"] == new
        by_old_key = await signed(arena, KEY, "alice", match_id, RESIGN)
        assert problem(await http.act("alice", match_id, by_old_key)) == (403, "bad_signature")

        reset, why = "/v1/agents/alice/reset-key", {"reason": "lost"}
        assert problem(await http.post(reset, "alice", why)) == (403, "forbidden")
        assert problem(await http.post("/v1/agents/%00/reset-key", "boss", why))[1] == "malformed"
        assert (await http.post(reset, "boss", why)).json()["status"] == "accepted"
        assert (await http.act("alice", match_id, RESIGN)).json()["result"]["winner"] == "bob"
    assert await found(arena) == []


async def test_the_page_says_why_it_cannot_move_for_an_agent_with_a_key(arena):
    await set_key(arena, "alice", KEY)
    match_id = await arena.match()
    async with arena.running("command", "gateway") as url, browser(url) as client:
        form = {"key": await sign_in(client, arena.tokens["alice"]), "square": "d3", "turn": 0}
        page = await client.post(f"/matches/{match_id}/actions", data=form)
    assert (page.status_code, "this page cannot sign" in page.text) == (403, True)


async def test_printing_a_token_and_resetting_a_key_are_on_the_record(arena):
    await set_key(arena, "alice", KEY)
    assert (await asyncio.to_thread(fliplog, "agent", "token", "alice")).out == arena.tokens[
        "alice"
    ]
    await asyncio.to_thread(fliplog, "agent", "reset-key", "alice", "--reason", "lost")
    *_, shown, reset = await arena.events("agent:alice")
    assert (shown["type"], shown["actor"][:5]) == ("TokenShown", "@cli:")
    assert (reset["type"], reset["data"]) == ("SigningKeyReset", {"reason": "lost"})
    assert await found(arena) == []


async def test_a_sign_in_link_is_on_the_record_once_its_agent_exists(arena):
    await issue_sign_in_pass(arena.database, "zed")
    assert await arena.events("agent:zed") == []
    await own_agent(arena.ledger, "zed", print)
    await issue_sign_in_pass(arena.database, "zed")
    assert [e["type"] for e in await arena.events("agent:zed")] == ["AgentRegistered", "TokenShown"]


async def test_no_tournament_hosts_a_program_for_an_agent_with_a_key(arena, tmp_path):
    await set_key(arena, "alice", KEY)
    (entrants := tmp_path / "entrants.csv").write_text(
        "name,protocol,command\nalice,jsonl,cat\nbob,jsonl,cat\n"
    )
    run = await asyncio.to_thread(fliplog, "tournament", "run", "--entrants", entrants, exits=1)
    assert "cannot sign for an agent with its own key: alice" in run.err
    assert await arena.sql("SELECT 1 FROM events WHERE type = 'TournamentCreated'") == []
