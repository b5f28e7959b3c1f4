"""One WebSocket to a gateway. It only saves time: what it cannot do is left to plain HTTP."""

import asyncio
import logging
import urllib.request
from contextlib import suppress
from typing import Self

import httpx
import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from fliplog.client.transport import Action
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.view import View
from fliplog.protocol.limits import MAX_COMMAND_BYTES, is_id
from fliplog.protocol.messages import Receipt, Turn, encode

TICK_SECONDS = 1.0

# At the level DEBUG the library would log the handshake, and so the token.
_quiet_log = logging.getLogger("fliplog.client.socket")
_quiet_log.setLevel(logging.WARNING)


class _Problem(JsonStruct, frozen=True):
    command_id: str | None = None


class _Frame(JsonStruct, frozen=True):
    turn: Turn[View] | None = None
    receipt: Receipt | None = None
    problem: _Problem | None = None


_decode = msgspec.json.Decoder(_Frame).decode


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Follow no redirect, as the HTTP client follows none."""
        return exc


class Socket:
    """An open socket. `turns` gets each turn, and None each second and at the end."""

    def __init__(self, connection: ClientConnection, silence: float) -> None:
        response = connection.response
        self.epoch = response.headers.get("fliplog-epoch") if response else None
        self.turns: asyncio.Queue[Turn[View] | None] = asyncio.Queue()
        self.is_open = True
        self._connection, self._silence = connection, silence
        self._answers: dict[str, asyncio.Future[Receipt | None]] = {}
        self._tasks = asyncio.create_task(self._read()), asyncio.create_task(self._tick())

    @classmethod
    async def open(cls, http: httpx.AsyncClient, silence: float) -> Self | None:
        """Connect with an HTTP client's address, token, certificates and proxy. None on failure."""
        base = http.base_url
        secure = base.scheme == "https"
        url = base.copy_with(scheme="wss" if secure else "ws", userinfo=b"").join("v1/socket")
        try:
            connection = await _Connect(
                str(url),
                additional_headers={"Authorization": http.headers["authorization"]},
                ssl=httpx.create_ssl_context(trust_env=http.trust_env) if secure else None,
                proxy=proxy_for(base) if http.trust_env else None,
                compression=None,
                open_timeout=http.timeout.connect,
                ping_interval=silence / 2,
                ping_timeout=silence / 2,
                close_timeout=1,
                logger=_quiet_log,
            )
        except (OSError, EOFError, ValueError, ImportError, WebSocketException):
            return None  # The ImportError is for a SOCKS proxy, which needs one more package.
        return cls(connection, silence)

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._end()
        await self._connection.close()

    async def act(
        self, key: str, match_id: str, action: Action, turn_number: int | None
    ) -> Receipt | None:
        """Send an action. With no receipt it may have applied, so send it again under its key."""
        frame = encode(
            {"commandId": key, "matchId": match_id, "turnNumber": turn_number, "action": action}
        )
        # What is large or odd goes by HTTP, which has higher limits and explains its errors.
        is_plain = is_id(match_id) and abs(turn_number or 0) < 2**63
        if not self.is_open or not is_plain or len(frame) > MAX_COMMAND_BYTES // 2:
            return None
        answer: asyncio.Future[Receipt | None] = asyncio.get_running_loop().create_future()
        self._answers[key] = answer
        try:
            async with asyncio.timeout(self._silence):
                await self._connection.send(frame, text=True)
                return await answer
        except (ConnectionClosed, TimeoutError):
            return None
        finally:
            del self._answers[key]

    async def _read(self) -> None:
        with suppress(ConnectionClosed, msgspec.DecodeError):
            while True:
                frame = _decode(await self._connection.recv(decode=False))
                if frame.turn:
                    self.turns.put_nowait(frame.turn)
                elif about := frame.receipt or frame.problem:
                    answer = self._answers.get(about.command_id or "")
                    if answer and not answer.done():
                        answer.set_result(frame.receipt)
        self._end()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self.turns.put_nowait(None)

    def _end(self) -> None:
        self.is_open = False
        self.turns.put_nowait(None)
        for answer in self._answers.values():
            if not answer.done():
                answer.set_result(None)


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy that httpx would take from the environment. websockets would choose another."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
