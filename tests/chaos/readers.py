"""Anonymous visitors who read as hard as they can, over bare sockets to spare our own CPU."""

import asyncio
import itertools
from collections import Counter
from contextlib import closing, suppress

from deploy.stack.process import HOST

EXPORTS = ("/v1/export?format=csv", "/v1/export?format=pgn") * 4
SEARCHES = ("/v1/matches?search=no-such-player", "/v1/matches?limit=1000") * 2
WATCHERS = 200
READERS = {"export", "search", "watcher"}
OVERTIME_SECONDS = 15


async def read_heavily(ports, match_ids, seconds):
    """Loop exports and searches, and watch matches. Counts the answers by reader and status.

    On a slow machine it goes on past `seconds`, until each kind of reader has been served.
    """
    streams = itertools.cycle(f"/v1/matches/{match_id}/events" for match_id in match_ids)
    answers, gateways = Counter(), itertools.cycle(ports)

    async def ask(reader, path):
        accept = "text/event-stream" if reader == "watcher" else "*/*"
        head = f"Host: {HOST}\r\nAccept: {accept}\r\nConnection: close\r\n"
        with suppress(OSError):
            incoming, outgoing = await asyncio.open_connection(HOST, next(gateways))
            with closing(outgoing):
                outgoing.write(f"GET {path} HTTP/1.1\r\n{head}\r\n".encode())
                if status_line := await incoming.readline():
                    answers[reader, int(status_line.split()[1])] += 1
                while await incoming.read(65536):
                    pass

    async def keep_asking(reader, path):
        while True:
            await ask(reader, path)
            await asyncio.sleep(0.05)

    readers = asyncio.gather(
        *(keep_asking("export", path) for path in EXPORTS),
        *(keep_asking("search", path) for path in SEARCHES),
        *(ask("watcher", path) for path in itertools.islice(streams, WATCHERS)),
    )
    await asyncio.sleep(seconds)
    with suppress(TimeoutError):
        async with asyncio.timeout(OVERTIME_SECONDS):
            while match_ids and not all(answers[reader, 200] for reader in READERS):
                await asyncio.sleep(0.1)
    readers.cancel()
    with suppress(asyncio.CancelledError):
        await readers
    return answers
