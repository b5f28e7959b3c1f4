"""A WebSocket client by hand, for loads: a library would use more of the cores than the server."""

import asyncio
import os
from base64 import b64encode
from urllib.parse import urlsplit

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10
_FINAL = _MASKED = 0x80
_LENGTH_BYTES = {126: 2, 127: 8}


class BareSocket:
    """An agent's `/v1/socket`. Its end, or a refusal to open it, is an OSError or an EOFError."""

    def __init__(self, reader, writer):
        self._reader, self._writer = reader, writer

    @classmethod
    async def open(cls, url, token):
        server = urlsplit(url)
        reader, writer = await asyncio.open_connection(server.hostname, server.port)
        writer.write(
            f"GET /v1/socket HTTP/1.1\r\nHost: {server.netloc}\r\nAuthorization: Bearer {token}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        try:
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 101"):
                raise ConnectionRefusedError(head.splitlines()[0].decode())
        except BaseException:
            writer.close()
            raise
        return cls(reader, writer)

    def send(self, payload, opcode=TEXT):
        """Send one frame, of less than 64 KB."""
        size, key = len(payload), os.urandom(4)
        head = bytes([_FINAL | opcode, _MASKED | min(size, 126)])
        head += size.to_bytes(2) if size >= 126 else b""
        masked = int.from_bytes(payload) ^ int.from_bytes((key * (size // 4 + 1))[:size])
        if not self._writer.is_closing():
            self._writer.write(head + key + masked.to_bytes(size))

    async def receive(self):
        """The next frame's text, or None for a ping or a pong."""
        first, size = await self._reader.readexactly(2)
        if size in _LENGTH_BYTES:
            size = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES[size]))
        opcode, payload = first & 0x0F, await self._reader.readexactly(size)
        if opcode == CLOSE:
            raise ConnectionResetError(f"closed with {int.from_bytes(payload[:2])} {payload[2:]}")
        if opcode == PING:
            self.send(payload, PONG)
        return payload if opcode == TEXT else None

    def close(self):
        self._writer.close()
