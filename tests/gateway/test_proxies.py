"""A gateway behind a proxy: who a visitor is, and where a command finds the gateway."""

import asyncio
from pathlib import Path

import httpx
import pytest
import yaml
from starlette.responses import PlainTextResponse

from deploy.stack.process import free_port
from fliplog.bootstrap import ensure_services, open_database
from fliplog.errors import UsageError
from fliplog.runtime.clock import now
from fliplog.runtime.http.proxies import behind_proxies
from fliplog.runtime.settings import load_settings
from fliplog.store.queries import instances
from tests.client.proxy import proxy_to
from tests.support.arena import until
from tests.support.over_http import gateway

DEPLOY = Path(__file__).parents[2] / "deploy"
KUBERNETES = yaml.safe_load((DEPLOY / "kubernetes/settings.yaml").read_text())["data"]
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["gateway"][
    "environment"
]


@pytest.fixture
def seen_as(monkeypatch):
    """The address that the app sees, given the settings, the peer and its X-Forwarded-For."""
    monkeypatch.delenv("FORWARDED_ALLOW_IPS", raising=False)

    async def app(scope, receive, send):
        await PlainTextResponse(scope["client"][0])(scope, receive, send)

    async def ask(settings, peer, *forwarded):
        for name, value in settings.items():
            if "PROX" in name or "FORWARDED" in name:
                monkeypatch.setenv(name, value)
        transport = httpx.ASGITransport(behind_proxies(app, load_settings()), client=(peer, 1))
        async with httpx.AsyncClient(transport=transport) as http:
            headers = [("X-Forwarded-For", each) for each in forwarded]
            return (await http.get("http://gateway/", headers=headers)).text

    return ask


@pytest.mark.parametrize("deployed", [KUBERNETES, COMPOSE], ids=["kubernetes", "compose"])
@pytest.mark.parametrize("visitor", ["192.0.2.7", "10.9.9.9"])
async def test_as_deployed_a_visitor_is_who_the_proxy_says(seen_as, deployed, visitor):
    assert await seen_as(deployed, "172.18.0.1", visitor) == visitor
    assert await seen_as(deployed, "172.18.0.1", f"198.51.100.1, {visitor}") == visitor
    assert await seen_as(deployed, "172.18.0.1", "198.51.100.1", visitor) == visitor
    assert await seen_as(deployed, "203.0.113.5", visitor) == "203.0.113.5"


@pytest.mark.parametrize(
    ("settings", "peer", "expected"),
    [
        ({}, "127.0.0.1", "10.0.0.2"),
        ({}, "10.0.0.1", "10.0.0.1"),
        ({"FORWARDED_ALLOW_IPS": "10.0.0.0/8"}, "10.0.0.1", "192.0.2.7"),
        ({"FLIPLOG_TRUSTED_PROXIES": "none"}, "127.0.0.1", "127.0.0.1"),
        (
            {"FLIPLOG_TRUSTED_PROXIES": "10.0.0.0/8", "FLIPLOG_PROXY_HOPS": "2"},
            "10.0.0.1",
            "192.0.2.7",
        ),
    ],
)
async def test_the_settings_say_whose_word_counts(seen_as, settings, peer, expected):
    assert await seen_as(settings, peer, "198.51.100.1, 192.0.2.7, 10.0.0.2") == expected


@pytest.mark.parametrize("listed", ["*", "ingress", "10.0.0.1/8", "10.0.0.1,"])
def test_a_proxy_that_is_no_address_is_refused(monkeypatch, listed):
    monkeypatch.setenv("FLIPLOG_TRUSTED_PROXIES", listed)
    with pytest.raises(UsageError, match="FLIPLOG_TRUSTED_PROXIES"):
        load_settings()


@pytest.mark.server
async def test_each_visitor_has_a_limit_that_no_header_of_its_own_evades(arena):
    settings = arena.database.settings
    settings.trusted_proxies, settings.rate_limit = "127.0.0.1,10.0.0.0/8", 1
    async with gateway(arena) as http:

        async def status(forwarded):
            headers = {"X-Forwarded-For": forwarded}
            return (await http.client.get("/v1/seeks", headers=headers)).status_code

        flood = await asyncio.gather(*(status(f"192.0.2.{n}, 10.0.0.7") for n in range(30)))
        assert set(flood) == {200, 429}
        assert await status("10.0.0.8") == 200


@pytest.mark.server
async def test_a_command_prefers_fliplog_url_if_that_leads_to_this_log(arena, monkeypatch):
    async def found(url):
        monkeypatch.setenv("FLIPLOG_URL", url)
        async with open_database(load_settings()) as database, ensure_services(database) as used:
            return used

    async def another_log(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 401 No\r\nFliplog-Log: other\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with (
        arena.running("gateway") as announced,
        proxy_to(httpx.URL(announced).port) as ingress,
        await asyncio.start_server(another_log, "127.0.0.1", 0) as other,
    ):
        await until(lambda: arena.store.read(instances.alive, "gateway", now()))
        assert await found(f"{ingress.url}/") == ingress.url
        assert await found("") == announced
        assert await found(f"http://127.0.0.1:{other.sockets[0].getsockname()[1]}") == announced
        assert await found(f"http://127.0.0.1:{free_port()}") == announced
