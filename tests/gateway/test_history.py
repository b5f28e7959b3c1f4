"""Who reads which commands and refusals, over HTTP, on the pages and from the command line."""

import dataclasses
import re
from dataclasses import replace
from html import unescape

import pytest

from fliplog.command.matchmaker import Matchmaker
from fliplog.command.service import Intake
from fliplog.domain.commands import AbortMatch
from fliplog.features.command_history.refusals import CLAIMS_KEPT
from fliplog.gateway.tuning import PageSizes
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from tests.gateway.web.test_pages import browser, sign_in
from tests.support.arena import SECRET, both_stores, move, until
from tests.support.command_line import fliplog
from tests.support.gateway_parts import tuned_gateway
from tests.support.over_http import gateway, problem

pytestmark = pytest.mark.server


async def from_the_queue(arena, *values):
    """Hand the command service some messages, each with a wrong signature."""
    queue = MemoryQueue(arena.database.identity.partitions)
    intake = Intake(arena.ledger, queue, "epoch", SECRET, Matchmaker(arena.ledger))
    await intake.handle([Message("key", value, {"signature": "v1=0"}, now()) for value in values])
    await intake.refusals.flush()


@both_stores
async def test_an_agent_reads_its_own_commands_and_what_claims_its_name(arena):
    match = await arena.match()
    await arena.add("olga", "operator")
    hers, his = (arena.entry(name, match, move(2, 3)).signed for name in ("alice", "bob"))
    await from_the_queue(arena, hers, b'{"agentId": "ALICE", oops')
    strangers = [his.replace(b"bob", b"x%d" % number) for number in range(120)]
    await from_the_queue(arena, *[his] * 120, *strangers, *[b"oops"] * 120)
    async with gateway(arena) as http:
        for agent, action in (("bob", move(0, 0)), ("alice", move(0, 0)), ("alice", move(2, 3))):
            await http.act(agent, match, action)
        await http.act("alice", match, b"{")
        arena.tokens["old"] = "flp.alice." + "0" * 40
        assert problem(await http.act("old", match, move(2, 3)))[0] == 401
        await until(lambda: arena.sql("SELECT 1 FROM refusals WHERE reason = 'unauthenticated'"))

        async def listed(path, caller, **query):
            pages = [(await http.get(path, caller, limit=1, **query)).json()]
            while after := pages[-1]["next"]:
                pages.append((await http.get(path, caller, after=after, **query)).json())
            return [row for page in pages for row in page[path.rpartition("/")[2]]]

        for path in ("/v1/me/commands", "/v1/me/refusals"):
            assert problem(await http.get(path, "alice", agent="bob")) == (422, "malformed")
        own = await listed("/v1/me/commands", "alice")
        assert [(c["agentId"], c["code"]) for c in own] == [("alice", "no_flips"), ("alice", None)]
        assert await listed("/v1/me/commands", "alice", status="accepted", match=match) == own[1:]
        refused = await listed("/v1/me/refusals", "alice")
        assert {(r["code"], r["agentId"], r["claimedAgentId"], r["proven"]) for r in refused} == {
            ("wrong_signature", None, "alice", False),
            ("not_json", None, "alice", False),
            ("unauthenticated", None, "alice", False),
            ("malformed", "alice", None, True),
        }
        assert await listed("/v1/refusals", "olga", agent="Alice") == refused
        flood = await listed("/v1/me/refusals", "bob", match=match)
        assert (len(flood), flood[-1]["count"]) == (CLAIMS_KEPT, 120)
        assert len(await arena.sql("SELECT DISTINCT agent_id FROM refusals")) == 4

        for path in ("/v1/me/commands", "/v1/me/refusals"):
            assert problem(await http.get(path)) == (401, "unauthenticated")
            for bad in ({"after": "é"}, {"code": "\0"}, {"since": "9" * 99}, {"limit": 10**30}):
                assert problem(await http.get(path, "alice", **bad)) == (422, "malformed")
        slips = await http.get("/v1/refusals", "olga", agent="alcie", code="no_flip", match="m")
        assert slips.json()["warnings"] == [
            "There is no agent 'alcie'.",
            "No match has the id 'm'.",
            "'no_flip' is no rejection's code, and no refusal has it. Did you mean no_flips?",
        ]
        fine = await http.get("/v1/commands", "olga", agent="BOB", code="not_json", match=match)
        assert fine.json()["warnings"] == []


@both_stores
async def test_operators_acts_are_listed_apart(arena):
    await arena.add("olga", "operator")
    await arena.send("alice", match := await arena.match(), move(2, 3))
    await arena.attempt("olga", AbortMatch(), match)
    listed = fliplog("audit", "commands", "--operators", "--code", "x", "--agent", "eve")
    assert "There is no agent 'eve'" in listed.err and "'x' is no rejection's code" in listed.err
    printed = fliplog("audit", "commands", "--operators").out
    assert "olga" in printed and "@cli:test" in printed and "@setup" not in printed
    async with gateway(arena) as http:
        acts = (await http.get("/v1/commands", "olga", operators=True, match=match)).json()
    assert [each["agentId"] for each in acts["commands"]] == ["@cli:test", "olga"]


async def test_rejections_that_are_not_kept_are_sampled(arena):
    settings = dataclasses.replace(arena.database.settings, kept_rejections=1)
    arena.database = replace(arena.database, settings=settings)
    match, seats = await arena.match(), {"black": "bob", "white": "nobody"}
    async with gateway(arena) as http:
        answers = [await http.act("alice", match, move(0, 0), turnNumber=0) for _ in range(2)]
        answers += [await http.act("alice", match, move(0, 0))]
        answers += [await http.post("/v1/matches", "bob", seats) for _ in range(2)]
        assert [problem(answer)[0] for answer in answers] == [422, 422, 429, 403, 429]

        async def sampled():
            rows = await arena.sql("SELECT source, agent_id, reason FROM refusals ORDER BY 1")
            return rows if len(rows) == 3 else None

        senders = [("gateway", "bob"), ("queue", "alice"), ("queue", "alice")]
        assert await until(sampled) == [(*each, "too_many_rejections") for each in senders]


@both_stores
async def test_the_pages_list_both_kinds_and_lead_to_the_rest(arena):
    match = await arena.match()
    for number in range(9):
        await arena.send("bob" if number % 4 else "alice", match, move(0, 0), at=1000 + number // 2)
    await from_the_queue(arena, *[b'{"agentId": "bob", <i>'] * 5)
    short = {"page_sizes": PageSizes(command_history=2), "max_commands_searched": 3}
    async with tuned_gateway(arena, **short) as http, browser(http.url) as client:

        async def rows(path, section):
            found = []
            while path:
                page = (await client.get(path)).text
                assert "<i>" not in page
                part = re.search(f'<section id="{section}">(.*?)</section>', page, re.DOTALL)[1]
                found += re.findall('data-key="([^"]+)"', part)
                older = re.search('rel="next" href="([^"#]+)', part)
                path = older and unescape(older[1])
            return found

        assert (await client.get("/me/commands")).url.path == "/signin"
        await sign_in(client, arena.tokens["alice"])
        hers = ["alice c9", "alice c5", "alice c1"]
        assert await rows("/me/commands?agent=bob", "commands") == hers
        assert await rows("/me/commands?agent=bob", "refusals") == []
        assert (await client.get("/operator")).status_code == 403

        client.cookies.clear()
        await sign_in(client, await arena.add("olga", "operator"))
        assert await rows("/operator?agent=alice", "commands") == hers
        assert len(set(await rows("/operator", "commands"))) == 9
        assert len(await rows(f"/operator?show=all&match={match[:6]}", "commands")) == 10
        claims = await rows("/operator?agent=bob", "refusals")
        assert [key[-1] for key in claims] == list("54321")
        page = unescape((await client.get("/operator?agent=eve&code=oops&match=zzz9")).text)
        for words in ("no agent 'eve'", "'oops' is no rejection's code", "No match's id begins"):
            assert words in page
        assert "No rejected command" not in page
        for query in ("agent=%00", "agent=%ED%A0%80", "before=x", "refused_before=W10", "show=1"):
            assert (await client.get(f"/operator?{query}")).status_code < 500
