"""Ways to reach Postgres: a store for one block, and a relay whose connections can go silent."""

import asyncio
from contextlib import asynccontextmanager, suppress

from sqlalchemy import text

from deploy.stack.process import HOST
from fliplog.errors import UnavailableError
from fliplog.store.postgres.store import PostgresStore
from fliplog.store.rollback_detector import RollbackDetector
from tests.support.arena import until


@asynccontextmanager
async def opened(url, **options):
    store = PostgresStore(url, RollbackDetector(), **options)
    try:
        yield store
    finally:
        await store.close()


def scalar(connection, statement):
    return connection.scalar(text(statement))


async def eventually(attempt):
    async def succeeds():
        with suppress(UnavailableError):
            return [await attempt()]

    return (await until(succeeds))[0]


class Relay:
    """Forwards bytes. On a silent connection nothing passes, not even that one end has closed."""

    def __init__(self, target):
        self.target, self.port = target, None
        self.silent = False
        """Whether new connections are silent from the start."""
        self.writers, self._forgotten = [], set()

    def url(self, direct):
        return direct.replace(f":{self.target}/", f":{self.port}/")

    def forget(self):
        """Silence the connections that are open now, as a NAT does that loses its table."""
        self._forgotten.update(self.writers)

    def silence(self):
        self.silent = True
        self.forget()

    async def serve(self, reader, writer):
        self.writers.append(writer)
        if not self.silent:
            from_server, to_server = await asyncio.open_connection(HOST, self.target)
            self.writers.append(to_server)
            await asyncio.gather(
                self._copy(reader, to_server, writer), self._copy(from_server, writer, writer)
            )

    async def _copy(self, reader, writer, client):
        with suppress(OSError):
            while data := await reader.read(65536):
                if client not in self._forgotten:
                    writer.write(data)
        if client not in self._forgotten:
            writer.close()


@asynccontextmanager
async def relay_to(port):
    relay = Relay(port)
    serving = []
    server = await asyncio.start_server(
        lambda *ends: serving.append(asyncio.create_task(relay.serve(*ends))), HOST, 0
    )
    relay.port = server.sockets[0].getsockname()[1]
    try:
        yield relay
    finally:
        server.close()
        for task in serving:
            task.cancel()
        await asyncio.gather(*serving, return_exceptions=True)
        for writer in relay.writers:
            writer.transport.abort()
        await asyncio.sleep(0)
