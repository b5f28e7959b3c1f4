"""What a stopping server does with the requests that outlast its time for closing."""

import asyncio

import httpx
import pytest

from fliplog.runtime.http import server as http_server
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.settings import load_settings
from tests.support.over_http import problem


async def test_a_late_request_gets_a_503_and_a_begun_answer_is_cut_with_no_traceback(caplog):
    life, arrived = Lifetime(), asyncio.Barrier(3)

    async def never_finish(scope, _receive, send):
        if scope["path"] == "/begun":
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body", "body": b"half", "more_body": True})
        await arrived.wait()
        await asyncio.Future()

    with http_server.listen("127.0.0.1", 0) as listener:
        server = http_server.HttpServer(listener, life, load_settings(), awaits_app=True)
        server.app = never_finish
        serving = asyncio.create_task(server.run(closing_seconds=0.01))
        async with httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as client:
            waiting, begun = (asyncio.create_task(client.get(p)) for p in ("/waiting", "/begun"))
            await arrived.wait()
            life.stop()
            await serving
            assert problem(await waiting) == (503, "unavailable")
            with pytest.raises(httpx.RemoteProtocolError, match="incomplete"):
                await begun
    assert "Cancel 2 running task" in caplog.text
    assert not [record for record in caplog.records if record.exc_info]
