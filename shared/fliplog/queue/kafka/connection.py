"""Kafka's address, our names on it, and the handling of its clients' failures."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from aiokafka import AIOKafkaClient
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaConnectionError, KafkaError

from fliplog.errors import UnavailableError, UsageError
from fliplog.queue.kafka.security import security_options, why_not_connected
from fliplog.queue.kafka.watchdog import Watchdog
from fliplog.runtime.settings import Settings

TIMEOUT_SECONDS = 10.0
INBOX_PREFIX = "inbox."
_ADDRESS = re.compile(r"([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?")


@dataclass(frozen=True)
class Broker:
    """How to reach a Kafka cluster, and the prefix of our topics and groups there."""

    servers: str
    prefix: str = "fliplog"
    security: dict[str, Any] = field(default_factory=dict, repr=False)
    replication: int | None = None

    @classmethod
    def from_settings(cls, settings: Settings) -> "Broker":
        servers = settings.kafka or ""
        if not all(_ADDRESS.fullmatch(server.strip()) for server in servers.split(",")):
            raise UsageError("FLIPLOG_KAFKA must be HOST:PORT, or several with commas between.")
        servers, security = servers.replace(" ", ""), security_options(settings)
        return cls(servers, settings.topic_prefix, security, settings.kafka_replication)

    @cached_property
    def watchdog(self) -> Watchdog:
        """The watchdog of every client that play depends on."""
        return Watchdog(self.options())

    def name(self, topic_or_group: str) -> str:
        return f"{self.prefix}.{topic_or_group}"

    def inbox(self, agent_id: str) -> str:
        return self.name(INBOX_PREFIX + agent_id)

    def options(self) -> dict[str, Any]:
        """The arguments that every aiokafka client takes."""
        return {
            "bootstrap_servers": self.servers,
            "client_id": "fliplog",
            "request_timeout_ms": int(TIMEOUT_SECONDS * 1000),
            **self.security,
        }

    @asynccontextmanager
    async def deadline(self, seconds: float | None = TIMEOUT_SECONDS) -> AsyncIterator[None]:
        """Put a deadline on a call, and report any failure as UnavailableError."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except (KafkaError, OSError) as error:
            cause: Exception = error
            if isinstance(error, KafkaConnectionError) and "Unable to bootstrap" in str(error):
                cause = await why_not_connected(self.servers, self.security) or error
            words = str(cause) or type(cause).__name__
            raise UnavailableError(f"Kafka at {self.servers} is unavailable ({words})") from cause

    @asynccontextmanager
    async def admin(self, seconds: float = TIMEOUT_SECONDS) -> AsyncIterator[AIOKafkaAdminClient]:
        """An admin client, for a block that is under `deadline`."""
        admin = AIOKafkaAdminClient(**self.options())
        try:
            async with self.deadline(seconds):
                await admin.start()
                yield admin
        finally:
            await close_with_timeout(admin.close())

    @asynccontextmanager
    async def client(self) -> AsyncIterator[AIOKafkaClient]:
        """A client for single requests. It knows every topic that we may see, and has none made."""
        client = AIOKafkaClient(**self.options())
        self.watchdog.watch(client)
        try:
            async with self.deadline():
                await client.bootstrap()
                if not await client.force_metadata_update():
                    raise KafkaConnectionError("no broker lists the topics")
            yield client
        finally:
            self.watchdog.forget(client)
            await close_with_timeout(client.close())


async def close_with_timeout(closing: Awaitable[None]) -> None:
    """Close a client whose broker may be gone, without waiting long for it.

    The closing goes on in the background: cut short, it would leave the client's tasks running.
    """
    task = asyncio.ensure_future(closing)
    task.add_done_callback(ignore_outcome)
    asyncio.get_running_loop().call_later(6 * TIMEOUT_SECONDS, task.cancel)
    await asyncio.wait([task], timeout=2)


def ignore_outcome(task: asyncio.Future[None]) -> None:
    with suppress(asyncio.CancelledError):
        task.exception()
