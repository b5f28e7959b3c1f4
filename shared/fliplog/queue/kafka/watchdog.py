"""The watchdog, which replaces connections to Kafka that have gone silent.

A firewall or a proxy may forget a connection without closing it. aiokafka finds that out by each
connection's own time-out, one after the other, and a group's member loses its place meanwhile.

aiokafka has no public way to list connections, so `pyproject.toml` bounds its version.
"""

import asyncio
import time
from typing import Any

from aiokafka import AIOKafkaClient
from aiokafka.conn import AIOKafkaConnection
from aiokafka.errors import KafkaError
from aiokafka.protocol.group import JoinGroupRequest, SyncGroupRequest

from fliplog.runtime.logs import log

CHECK_SECONDS = 1.0
"""No fetch of ours asks a broker to wait for longer."""
MIN_GRACE_SECONDS = 0.5
CALM_SECONDS = 15.0
"""For this long after a drop the grace is doubled, so that a slow request does get through."""
_PROBE_TIMEOUT_MS = 2000
_WAITS_FOR_OTHER_MEMBERS = (JoinGroupRequest.API_KEY, SyncGroupRequest.API_KEY)

_Waits = dict[AIOKafkaConnection, tuple[int, int]]
"""For each waiting connection: its oldest request's number, and the bytes of answer so far."""


class Watchdog:
    """Watches the clients of one cluster, whose arguments are `options`.

    A connection is silent if it receives nothing for a check and a grace, though every broker
    answers a new one. While some broker does not, the wait may be for that broker's replica.
    """

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options | {"request_timeout_ms": _PROBE_TIMEOUT_MS}
        self._clients: set[AIOKafkaClient] = set()
        self._task: asyncio.Task[None] | None = None

    def watch(self, client: AIOKafkaClient) -> None:
        self._clients.add(client)
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())

    def forget(self, client: AIOKafkaClient) -> None:
        self._clients.discard(client)
        if self._task and not self._clients:
            self._task.cancel()
            self._task = None

    async def _run(self) -> None:
        grace, calm_at = MIN_GRACE_SECONDS, 0.0
        while True:
            waits = self._waits()
            await asyncio.sleep(CHECK_SECONDS)
            if not (self._still_waiting(waits) and await self._every_broker_answers()):
                continue
            if time.monotonic() > calm_at:
                grace = MIN_GRACE_SECONDS
            await asyncio.sleep(grace)
            if silent := self._still_waiting(waits):
                log.warning("reconnecting to Kafka", silent=f"{silent.host}:{silent.port}")
                # Whatever forgot this one has probably forgotten the others too.
                for connection in self._connections():
                    connection.close()
                grace, calm_at = 2 * grace, time.monotonic() + CALM_SECONDS

    async def _every_broker_answers(self) -> bool:
        probe = AIOKafkaClient(**self._options)
        try:
            await probe.bootstrap()
            for broker in probe.cluster.brokers():
                if not await probe.ready(broker.nodeId):
                    return False
        except KafkaError:
            return False
        finally:
            await probe.close()
        return True

    def _connections(self) -> list[AIOKafkaConnection]:
        return [each for client in self._clients for each in client._conns.values()]

    def _waits(self) -> _Waits:
        waits = {}
        for connection in self._connections():
            if connection._requests:
                number, request, _ = connection._requests[0]
                if request.API_KEY not in _WAITS_FOR_OTHER_MEMBERS:
                    waits[connection] = number, len(connection._reader._buffer)
        return waits

    def _still_waiting(self, before: _Waits) -> AIOKafkaConnection | None:
        """A connection that has received nothing since it was seen to wait."""
        return next((each for each, _ in before.items() & self._waits().items()), None)
