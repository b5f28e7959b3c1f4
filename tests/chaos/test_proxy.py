import asyncio
from contextlib import closing

import pytest

from deploy.stack.process import HOST
from tests.chaos.proxy import Proxy
from tests.support.arena import until


@pytest.fixture
async def proxy():
    async def echo_once(incoming, outgoing):
        with closing(outgoing):
            outgoing.write(await incoming.read(100))

    async with await asyncio.start_server(echo_once, HOST, 0) as server:
        with Proxy(server.sockets[0].getsockname()[1]) as proxy:
            yield proxy


@pytest.mark.parametrize(("barred", "heard"), [(False, b"hello"), (True, b"")])
async def test_a_silent_link_swallows_what_is_sent_and_stays_open(proxy, barred, heard):
    proxy.barriers.append(lambda _: barred)
    incoming, outgoing = await asyncio.open_connection(HOST, proxy.port)
    with closing(outgoing):
        outgoing.write(b"hello")
        if barred:
            await until(lambda: [link.swallowed for link in list(proxy.links)] == [5])
            assert proxy.cut() == 1

        assert await incoming.read() == heard
