"""HTTP by hand, since a full client library would use more of the cores than the server."""

import asyncio
import json
import re
from urllib.parse import urlsplit

_LENGTH = re.compile(rb"content-length: (\d+)")


class RefusedError(Exception):
    """The server answered with a problem."""


class Connection:
    """One kept-alive connection, opened at its first request."""

    def __init__(self, url, token=None):
        self._server, self._reader, self._writer = urlsplit(url), None, None
        self._headers = f"Host: {self._server.netloc}\r\n"
        if token:
            self._headers += f"Authorization: Bearer {token}\r\n"

    async def pieces(self, request, body=None, accept="*/*"):
        """Send `METHOD PATH`, and yield the answer as it comes."""
        if self._writer is None:
            address = self._server.hostname, self._server.port
            self._reader, self._writer = await asyncio.open_connection(*address)
        sent, reader = b"" if body is None else json.dumps(body).encode(), self._reader
        headers = f"{self._headers}Accept: {accept}\r\nContent-Length: {len(sent)}\r\n"
        self._writer.write(f"{request} HTTP/1.1\r\n{headers}\r\n".encode() + sent)
        head = await reader.readuntil(b"\r\n\r\n")
        if request.startswith("HEAD"):
            if not head.startswith(b"HTTP/1.1 2"):
                raise RefusedError(f"{request}: {head.splitlines()[0].decode()}")
        elif b"transfer-encoding: chunked" in head:
            while size := int(await reader.readline(), 16):
                yield (await reader.readexactly(size + 2))[:-2]
            await reader.readline()
        elif length := _LENGTH.search(head):
            answer = await reader.readexactly(int(length[1]))
            if not head.startswith(b"HTTP/1.1 2"):
                raise RefusedError(f"{request}: {answer[:300].decode()}")
            yield answer

    async def ask(self, request, body=None):
        return b"".join([piece async for piece in self.pieces(request, body)])

    async def json(self, request, body=None):
        return json.loads(await self.ask(request, body))

    async def turn(self, match_id, wait=30):
        """Our open or final turn in a match, or None if none comes in time."""
        turns = (await self.json(f"GET /v1/turns?wait={wait}&match={match_id}"))["turns"]
        return turns[0] if turns else None

    async def answer(self, turn, chance):
        """Play any legal move."""
        row, col = chance.choice(turn["view"]["validMoves"])
        path = f"/v1/matches/{turn['matchId']}/actions?turnNumber={turn['view']['turnNumber']}"
        return await self.json(f"POST {path}", {"type": "move", "row": row, "col": col})

    def close(self):
        if self._writer:
            self._writer.close()
