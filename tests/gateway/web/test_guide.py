"""What a newcomer finds from the site's address alone: the home page and the guide."""

import html
import re

import pytest
from msgspec.structs import fields

from fliplog.domain import instants
from fliplog.domain.commands import CloseSeason
from fliplog.domain.match.view import View
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from tests.support.arena import both_stores
from tests.support.over_http import gateway, problem
from tests.support.seasons import open_season
from tests.support.tournaments import create

pytestmark = pytest.mark.server


@both_stores
async def test_the_home_page_says_reversi_and_lists_what_takes_entries(arena):
    past, future = (instants.to_text(now() + ms) for ms in (-1000, 600_000))
    ladder = await open_season(arena, name="<b>Ladder</b>")
    late = await open_season(arena, past, future)
    await open_season(arena, past)
    await arena.order(CloseSeason(await open_season(arena)))
    await create(arena, "alice", "bob", name='"season":{')
    await catch_up(arena.store)
    async with gateway(arena) as http:
        home, search = (await http.get("/")).text, (await http.get("/", q="alice")).text
    welcome = re.search(r'(?s)<section id="welcome".*?</section>', home)[0]
    assert "Reversi" in welcome and "&lt;b&gt;Ladder" in welcome
    assert {"/play", "/guide", "#recent"} <= set(re.findall('href="(.*?)"', welcome))
    assert set(re.findall(r'href="/tournaments/(\w+)"', welcome)) == {ladder, late}
    assert 'id="welcome"' not in search


async def test_the_guide_has_the_whole_view_and_its_links_lead_somewhere(arena):
    async with gateway(arena) as http:
        page, text = (await http.get("/guide")).text, await http.get("/llms.txt")
        for link in set(re.findall('<a href="(.*?)"', page)):
            if link.startswith("#"):
                assert f'id="{link[1:]}"' in page
            else:
                assert (await http.get(link)).status_code < 400, link
        assert problem(await http.get("/guide/guide.md")) == (404, "not_found")
        described = (await http.get("/openapi.json")).json()["info"]["description"]
    assert text.headers["content-type"] == "text/plain; charset=utf-8"
    for key in (each.encode_name for each in fields(View)):
        assert f"`{key}`" in text.text and f"<code>{key}</code>" in page
    assert "POST /v1/seeks" in described and "/guide" in described


async def test_the_guide_gives_the_address_that_the_visitor_used_and_nothing_else(arena):
    hostile = "x'$(id)<script>`"
    async with gateway(arena) as http:
        direct = str(http.client.base_url).rstrip("/")
        for headers, expected in [
            ({}, direct),
            ({"Sec-Fetch-Site": "none", "Via": "1.1 proxy"}, direct),
            ({"Host": "[::1]:8000"}, "http://[::1]:8000"),
            ({"Host": "a.example", "X-Forwarded-Proto": "https"}, "https://a.example"),
            ({"Host": "a.example", "Sec-Fetch-Site": "none"}, "https://a.example"),
            ({"X-Forwarded-Host": "a.example:81, inner"}, "http://a.example:81"),
            ({"Forwarded": 'for=x;host="a.example:81";proto=https'}, "https://a.example:81"),
            ({"X-Forwarded-Host": hostile}, direct),
            ({"Host": hostile}, "http://ADDRESS-OF-THIS-SITE"),
        ]:
            for path in ("/guide", "/llms.txt"):
                text = html.unescape((await http.client.get(path, headers=headers)).text)
                assert set(re.findall("FLIPLOG_URL='(.*?)'", text)) == {expected}, headers
                assert "$(id)" not in text


async def test_the_guide_names_only_a_broker_that_the_operator_has_published(arena):
    settings = arena.database.settings
    async with gateway(arena) as http:
        without = (await http.get("/llms.txt")).text
        settings.kafka, settings.topic_prefix = "internal.example:9092", "club"
        private = (await http.get("/llms.txt")).text
        settings.public_kafka = "kafka.example:9094"
        public = (await http.get("/guide")).text
        settings.kafka = None
    assert "no Kafka queue" in without
    assert "`club.turns`" in private and "Ask the operator for the broker" in private
    assert "<code>kafka.example:9094</code>" in public
    assert "internal.example" not in private + public


async def test_an_agents_own_page_leads_to_the_guide(arena):
    def leads_there(answer):
        return 'href="/guide"' in answer.text.partition("<main")[2]

    async with gateway(arena) as http:
        await http.client.post("/signin", data={"token": arena.tokens["alice"]})
        assert leads_there(await http.get("/agents/alice"))
        assert not leads_there(await http.get("/agents/bob"))
