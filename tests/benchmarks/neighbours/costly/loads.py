"""Neighbours whose few requests could cost the server much. Each runs in a process of its own."""

import asyncio
import os
import socket
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.benchmarks.neighbours.connection import Connection
from tests.support.own_keys import public, sign_lines

UNREAD_CONNECTIONS, HEADER_SENDERS, HEADER_MEBIBYTES = 100, 4, 64


async def read(tally, url, request, readers=1, token=None, a_second=None):
    """Make a request again and again, and count whole answers. Each reader keeps to its share."""

    async def keep_reading():
        connection = Connection(url, token)

        async def once():
            pause = asyncio.create_task(asyncio.sleep(readers / a_second if a_second else 0))
            async for _ in connection.pieces(request):
                pass
            tally.done.value += 1
            await pause

        await tally.repeat(once)

    await tally.begin()
    await asyncio.gather(*(keep_reading() for _ in range(readers)))


async def never_read(tally, url, path, headers):
    """Make a request on each of many connections, and read no byte of any answer."""
    server, connections = urlsplit(url), []
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    await tally.begin()
    for _ in range(UNREAD_CONNECTIONS):
        connections.append(connection := socket.socket())
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect((server.hostname, server.port))
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: {server.netloc}\r\n{lines}\r\n".encode())
        tally.done.value += 1
        await asyncio.sleep(0.005)
    await asyncio.Event().wait()


def socket_handshake():
    return {
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Version": 13,
        "Sec-WebSocket-Key": b64encode(os.urandom(16)).decode(),
    }


async def huge_headers(tally, url):
    """With no token. It counts the mebibytes that it gets rid of."""
    server, line = urlsplit(url), b"Filler: " + b"x" * (1 << 20) + b"\r\n"

    async def send():
        reader, writer = await asyncio.open_connection(server.hostname, server.port)
        with suppress(ConnectionError):
            writer.write(b"GET /healthz HTTP/1.1\r\n")
            for _ in range(HEADER_MEBIBYTES):
                writer.write(line)
                await writer.drain()
                tally.done.value += 1
            writer.write(b"\r\n")
            tally.refused.value += b" 200 " not in await reader.readline()
        writer.close()

    await tally.begin()
    await asyncio.gather(*(tally.repeat(send) for _ in range(HEADER_SENDERS)))


async def key_changes(tally, url, token, match_id):
    """Change a key without pause, refused or not, while another reads an earlier match's proof."""
    connection = Connection(url, token)
    me, key = await connection.json("GET /v1/me"), None

    async def change():
        nonlocal me, key
        new = Ed25519PrivateKey.generate()
        lines = "fliplog-key-1", me["logId"], me["agentId"], me["key"], public(new), me["keyNonce"]
        body = {"key": public(new)} | ({"sig": sign_lines(key, *lines)} if key else {})
        tally.done.value += 1
        me, key = await connection.json("PUT /v1/me/key", body), new

    proofs = read(tally, url, f"GET /v1/matches/{match_id}/proof")
    await asyncio.gather(proofs, tally.repeat(change, pause=0))
