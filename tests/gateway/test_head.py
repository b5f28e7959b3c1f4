"""HEAD gives what GET would, without the body, the wait or the work."""

import asyncio
import re

import pytest

from fliplog.features.accounts.agents import issue_sign_in_pass
from fliplog.gateway.api import (
    agents,
    audit,
    leaderboard,
    log,
    matches,
    operators,
    play,
    proofs,
    seeks,
    tournaments,
)
from fliplog.gateway.web import leaderboard as leaderboard_pages
from fliplog.gateway.web import lists, lobby, operator, rendering
from fliplog.gateway.web import tournaments as tournament_pages
from fliplog.gateway.web.match import page as match
from tests.support.arena import RESIGN, until
from tests.support.over_http import gateway
from tests.support.tournaments import hold_a_tournament

pytestmark = pytest.mark.server

API = (agents, audit, log, matches, operators, play, seeks, tournaments, leaderboard, proofs)
PAGES = (lists, leaderboard_pages, tournament_pages, lobby, match, operator, rendering)
PATHS = [r.path for module in API + PAGES for r in module.router.routes if "GET" in r.methods]


async def test_head_answers_as_get_does_on_every_route_and_page(arena):
    await arena.add("op", "operator")
    names = {"match_id": await arena.match("op", "bob"), "agent_id": "bob", "name": "page.css"}
    names["tournament_id"] = await hold_a_tournament(arena)
    names |= {"path": "0/000.p/1", "version": "any"}
    more = ["/docs", "/openapi.json", "/healthz", "/v1/export?format=svg", "/v1/export?at=1", "/x"]
    async with gateway(arena, "projector") as http:
        names["seek_id"] = (await http.post("/v1/seeks", "alice", {})).json()["seekId"]
        await http.client.post("/signin", data={"token": arena.tokens["op"]})
        await until(lambda: arena.sql("SELECT * FROM tournaments"))
        for path in PATHS + more:
            url, headers = path.replace(":path", "").format(**names), http.headers("op")
            head = await http.client.head(url, headers=headers)
            get = await http.client.get(url, headers=headers)
            assert head.status_code == get.status_code != 405, path
            assert head.headers.get("content-type") == get.headers.get("content-type"), path
        page = await http.client.head("/static/page.css")
        assert int(page.headers["content-length"]) > 0 and not page.content
        assert (await http.client.head("/v1/me")).status_code == 401
        assert (await http.client.head("/v1/me/rotate")).status_code == 405
        assert (await http.client.put("/v1/me")).headers["allow"] == "GET, HEAD"
        assert re.search('method="HEAD",route="/v1/me"', (await http.get("/metrics")).text)


async def test_head_waits_for_nothing_holds_no_stream_and_starts_no_work(arena, monkeypatch):
    live, over = await arena.match(), await arena.match()
    await arena.send("alice", over, RESIGN)
    arena.database.settings.max_open_streams = 1
    invitation = await issue_sign_in_pass(arena.database, "carol")
    async with gateway(arena, "projector") as http, asyncio.timeout(25):

        async def head(path, **headers):
            return await http.client.head(path, headers=http.headers("bob", **headers))

        async def is_a_stream(path):
            answer = await head(path, Accept="text/event-stream")
            return answer.headers["content-type"].startswith("text/event-stream")

        await until(lambda: is_a_stream("/v1/turns"))
        await until(lambda: is_a_stream(f"/v1/matches/{live}/events"))
        await until(lambda: is_a_stream("/v1/turns"))
        assert (await head("/v1/turns?wait=60")).status_code == 200
        assert (await head(f"/matches/{over}/analysis")).is_redirect
        assert (await head(f"/v1/matches/{over}/analysis?wait=60")).status_code == 202
        assert "set-cookie" not in (await head(f"/signin?pass={invitation}")).headers

        await until(lambda: arena.sql("SELECT * FROM matches"))
        read, streams = [], arena.store.streams
        monkeypatch.setattr(arena.store, "streams", lambda ids: read.extend(ids) or streams(ids))
        exported = await head("/v1/export?format=csv")
        assert "fliplog-matches.csv" in exported.headers["content-disposition"]
        assert not {live, over} & {*read}
