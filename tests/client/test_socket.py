import asyncio
import os
import shutil
import ssl
import subprocess
from contextlib import aclosing
from pathlib import Path

import httpx
import pytest

from fliplog.client import run_async
from fliplog.client.session import Session
from fliplog.client.socket import Socket, proxy_for
from tests.client.proxy import proxy_to
from tests.support.arena import move, until

AGENT = Path(__file__).parents[2] / "examples" / "socket_agent.js"
DEBIANS_MODULES = Path("/usr/share/nodejs")


@pytest.mark.parametrize("upgrades", [True, False])
async def test_a_game_goes_by_the_socket_unless_a_proxy_has_none(server, upgrades):
    name, access = server.agent()
    server.match(name, "greedy")
    async with proxy_to(server.port) as proxy:
        proxy.upgrades = upgrades
        results = await run_async(
            lambda view: view.valid_moves[0], url=proxy.url, token=access["token"], games=1
        )
    assert len(results) == 1
    assert (proxy.sockets, bool(proxy.actions)) == ((1, False) if upgrades else (0, True))


async def test_a_move_that_a_lost_socket_left_unanswered_is_applied_once(server):
    (black, ours), (white, theirs) = server.agent(), server.agent()
    match_id = server.match(black, white, size=8)
    async with (
        proxy_to(server.port) as proxy,
        Session(proxy.url, ours["token"]) as session,
        Session(**theirs) as opponent,
        aclosing(session.stream_turns()) as turns,
    ):
        await anext(turns)
        proxy.lose_answers()
        acting = asyncio.create_task(session.act(match_id, move(2, 3), 0))
        await until(opponent.turns)
        assert not acting.done() and not proxy.actions
        proxy.cut()
        receipt = await acting
        assert (receipt.status, receipt.turn_number) == ("accepted", 1)
        await opponent.act(match_id, move(2, 2), 1)
        assert (await anext(turns)).view.turn_number == 2
        assert proxy.sockets == 2


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
async def test_the_socket_trusts_only_the_certificates_that_plain_http_trusts(
    server, tmp_path, monkeypatch
):
    pem = tmp_path / "proxy.pem"
    request = "req -x509 -newkey ed25519 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", pem, "-out", pem], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setenv("no_proxy", "*")
    headers = {"Authorization": f"Bearer {server.agent()[1]['token']}"}
    async with (
        proxy_to(server.port, tls) as proxy,
        httpx.AsyncClient(base_url=proxy.url, headers=headers, timeout=30) as http,
    ):
        assert await Socket.open(http, 12) is None
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        async with aclosing(await Socket.open(http, 12)) as socket:
            assert socket.epoch


def test_the_socket_takes_the_proxy_that_plain_http_takes(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HTTPS_PROXY", "http://secure.test:1")
    monkeypatch.setenv("ALL_PROXY", "any.test:2")
    monkeypatch.setenv("NO_PROXY", "near.test")
    urls = "https://arena.test", "http://arena.test", "https://near.test:8443"
    found = [proxy_for(httpx.URL(url)) for url in urls]
    assert found == ["http://secure.test:1", "http://any.test:2", None]


@pytest.mark.skipif(
    not (shutil.which("node") and (DEBIANS_MODULES / "ws").is_dir()), reason="needs node-ws"
)
async def test_the_javascript_agent_finishes_its_game_across_a_lost_connection(server):
    (name, ours), (white, theirs) = server.agent(), server.agent()
    match_id = server.match(name, white)
    async with proxy_to(server.port) as proxy, Session(**theirs) as opponent:
        settings = {"FLIPLOG_URL": proxy.url, "FLIPLOG_TOKEN": ours["token"]}
        env = os.environ | settings | {"NODE_PATH": str(DEBIANS_MODULES)}
        node = await asyncio.create_subprocess_exec(
            "node", AGENT, env=env, stdout=asyncio.subprocess.PIPE
        )
        try:
            await until(opponent.turns)
            proxy.cut()
            await run_async(lambda view: view.valid_moves[0], games=1, **theirs)
            said = await asyncio.wait_for(node.stdout.readline(), 30)
        finally:
            node.terminate()
            await node.wait()
    result = server.ask(f"matches/{match_id}")["result"]
    assert said.decode() == f"{match_id}: {result['winner'] or 'nobody'} won ({result['reason']})\n"
    assert proxy.sockets == 2 and not proxy.actions
