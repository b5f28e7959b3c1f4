"""Where Kafka is, what our topics are called there, and how its failures reach us."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from aiokafka.errors import KafkaConnectionError, KafkaError

from fliplog.errors import UnavailableError, UsageError
from fliplog.queue.contract import Topic
from fliplog.queue.kafka.security import security_of, why_not_connected
from fliplog.runtime.settings import Settings

PATIENCE = 10.0
_ADDRESS = re.compile(r"([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?")


@dataclass(frozen=True)
class Broker:
    servers: str
    prefix: str = "fliplog"
    security: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def from_settings(cls, settings: Settings) -> "Broker":
        servers = settings.kafka or ""
        if not all(_ADDRESS.fullmatch(server.strip()) for server in servers.split(",")):
            raise UsageError("FLIPLOG_KAFKA must be HOST:PORT, or several with commas between.")
        return cls(servers.replace(" ", ""), settings.topic_prefix, security_of(settings))

    def name(self, topic_or_group: Topic | str) -> str:
        return f"{self.prefix}.{topic_or_group}"

    def options(self) -> dict[str, Any]:
        """The arguments that every aiokafka client takes."""
        return {
            "bootstrap_servers": self.servers,
            "client_id": "fliplog",
            "request_timeout_ms": int(PATIENCE * 1000),
            **self.security,
        }

    @asynccontextmanager
    async def reaching(self, seconds: float | None = PATIENCE) -> AsyncIterator[None]:
        """Put a deadline on a call, and report any failure as UnavailableError."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except (KafkaError, OSError) as error:
            cause = await self._cause_of(error)
            words = str(cause) or type(cause).__name__
            raise UnavailableError(f"Kafka at {self.servers} is unavailable ({words})") from cause

    async def _cause_of(self, error: Exception) -> Exception:
        if isinstance(error, KafkaConnectionError) and "Unable to bootstrap" in str(error):
            return await why_not_connected(self.servers, self.security) or error
        return error


async def close_with_timeout(closing: Awaitable[None]) -> None:
    """Close a client whose broker may be gone, without waiting long for it.

    The closing goes on behind our back: cut short, it would leave the client's tasks running.
    """
    task = asyncio.ensure_future(closing)
    task.add_done_callback(ignore_outcome)
    asyncio.get_running_loop().call_later(6 * PATIENCE, task.cancel)
    await asyncio.wait([task], timeout=2)


def ignore_outcome(task: asyncio.Future[None]) -> None:
    with suppress(asyncio.CancelledError):
        task.exception()


def is_news(record: logging.LogRecord) -> bool:
    """Not so a request that aiokafka abandoned in an outage, which asyncio reports as a bug."""
    error = record.exc_info[1] if record.exc_info else None
    abandoned = "exception was never retrieved" in record.getMessage()
    return not (abandoned and isinstance(error, KafkaError | ConnectionError))
