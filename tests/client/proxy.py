"""A loopback proxy that fails as networks do."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress


class Proxy:
    """Loses the answers to the next `losing` actions. `actions` has the key of each that passed."""

    def __init__(self, port):
        self.url, self.losing, self.actions, self.streams = "", 0, [], 0
        self.upgrades, self.sockets = True, 0
        self.waits = []
        """The `wait` of each long poll that passed."""
        self.before_action = None
        """An async function, called with the bytes of each action before they pass."""
        self._port, self._writers, self._muted = port, set(), set()
        self._to_clients = set()
        self._open = asyncio.Event()
        self._open.set()

    def go_silent(self):
        """Today's connections never speak again, nor close. New ones wait for `reopen`."""
        self._muted |= self._writers
        self._open.clear()

    def lose_answers(self):
        """Today's connections still carry what the client sends, but nothing back."""
        self._muted |= self._to_clients

    def cut(self):
        for writer in self._writers:
            writer.close()

    def reopen(self):
        self._open.set()

    async def _serve(self, from_client, to_client):
        await self._open.wait()
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers |= {to_client, to_server}
        self._to_clients.add(to_client)
        doomed = False

        async def requests():
            nonlocal doomed
            while data := await from_client.read(65536):
                if not self.upgrades:
                    data = data.replace(b"Upgrade: websocket\r\n", b"")
                self.sockets += b"Upgrade: websocket" in data
                self.streams += b"text/event-stream" in data or b"Upgrade: websocket" in data
                self.waits += map(float, re.findall(rb"[?&]wait=([0-9.]+)", data))
                if b"/actions" in data:
                    self.actions.append(data.split(b"Idempotency-Key: ")[1].split()[0])
                    doomed, self.losing = self.losing > 0, max(0, self.losing - 1)
                    if self.before_action:
                        await self.before_action(data)
                if to_server not in self._muted:
                    to_server.write(data)
            to_server.close()

        async def answers():
            while (data := await from_server.read(65536)) and not doomed:
                if to_client not in self._muted:
                    to_client.write(data)
            if to_client not in self._muted:
                to_client.close()

        with suppress(OSError):
            await asyncio.gather(requests(), answers())


@asynccontextmanager
async def proxy_to(port, tls=None):
    proxy = Proxy(port)
    listener = await asyncio.start_server(proxy._serve, "127.0.0.1", 0, ssl=tls)
    scheme = "https" if tls else "http"
    proxy.url = f"{scheme}://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    try:
        yield proxy
    finally:
        listener.close()
        proxy.cut()
