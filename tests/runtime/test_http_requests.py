"""What every process's HTTP server makes of a request's bytes: its headers, and its upgrades."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import pytest

from fliplog.runtime.http.connections import MAX_HEADER_BYTES, MAX_PIPELINED

pytestmark = pytest.mark.server

H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA\r\n"
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"


class Wire:
    """A connection, on which a test writes a request's bytes itself."""

    def __init__(self, reader, writer, token):
        self.reader, self.writer, self._token = reader, writer, token

    def seek_head(self, headers):
        lines = f"Host: a\r\nAuthorization: Bearer {self._token}\r\n{headers}"
        return f"POST /v1/seeks HTTP/1.1\r\n{lines}\r\n".encode()

    async def send(self, data):
        self.writer.write(data)
        await self.writer.drain()

    async def answer(self):
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"content-length: (\d+)", head)
        return int(head[9:12]), length and json.loads(await self.reader.readexactly(int(length[1])))


@asynccontextmanager
async def connected(arena):
    async with arena.running("gateway", "command") as url:
        server = urlsplit(url)
        reader, writer = await asyncio.open_connection(server.hostname, server.port)
        try:
            async with asyncio.timeout(60):
                yield Wire(reader, writer, arena.tokens["alice"])
        finally:
            writer.close()


def head_of(size):
    start, end = b"GET /healthz HTTP/1.1\r\nHost: a\r\nFiller: ", b"\r\n\r\n"
    return start + b"x" * (size - len(start) - len(end)) + end


async def test_each_request_may_have_64_kib_of_headers_and_no_more(arena):
    async with connected(arena) as wire:
        for size, status in ((65_536, 200), (65_536, 200), (65_537, 431)):
            await wire.send(head_of(size))
            assert (await wire.answer())[0] == status
        assert await wire.reader.read() == b""


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (b"GET /", b"x"),
        (b"GET /readyz HTTP/1.1\r\nFiller: ", b"x"),
        (b"GET /metrics HTTP/1.1\r\n", b"a:b\r\n"),
        (b"", b"\r\n"),
    ],
    ids=["line", "one header", "many headers", "blank lines"],
)
async def test_endless_headers_are_refused_before_they_end(arena, start, filler):
    async with connected(arena) as wire:
        await wire.send(start + filler * ((16 << 20) // len(filler)))
        status, problem = await wire.answer()
    assert (status, problem["code"]) == (431, "headers_too_large")


@pytest.mark.parametrize("start", [b"0\r\nTrailer: ", b"1;extension="])
async def test_a_chunked_body_has_the_same_limit_on_what_is_not_its_content(arena, start):
    async with connected(arena) as wire:
        head = wire.seek_head("Transfer-Encoding: chunked\r\n")
        await wire.send(head + b"2\r\n{}\r\n" + start + b"x" * 2 * MAX_HEADER_BYTES)
        assert (await wire.answer())[0] == 431
    assert await arena.sql("SELECT * FROM events WHERE type = 'SeekPosted'") == []


async def test_bodies_behind_an_upgrade_are_delivered_on_one_connection(arena):
    body = b'{"size": 6}'
    sized, chunked = f"Content-Length: {len(body)}\r\n", "Transfer-Encoding: chunked\r\n"
    async with connected(arena) as wire:
        plain = wire.seek_head(H2C + sized) + body
        await wire.send(plain + plain)
        answers = [await wire.answer(), await wire.answer()]

        await wire.send(wire.seek_head(H2C + chunked) + b"b\r\n%s\r\n0\r\n\r\n" % body)
        answers.append(await wire.answer())

        await wire.send(wire.seek_head(H2C + sized + "Expect: 100-continue\r\n"))
        assert await wire.answer() == (100, None)
        await wire.send(body)
        answers.append(await wire.answer())

        last = "Connection: Upgrade, close\r\nUpgrade: websocket\r\n"
        await wire.send(wire.seek_head(last + sized) + body)
        answers.append(await wire.answer())
        assert await wire.reader.read() == b""
    assert [(status, seek["size"]) for status, seek in answers] == [(201, 6)] * 5


async def test_a_connection_that_piles_up_requests_is_cut(arena):
    async with connected(arena) as wire:
        await wire.send(HEALTH * MAX_PIPELINED)
        assert {(await wire.answer())[0] for _ in range(MAX_PIPELINED)} == {200}
        await wire.send(HEALTH * 1000)
        with suppress(ConnectionResetError):
            assert (await wire.reader.read()).count(b"HTTP/1.1 200") < 1000
