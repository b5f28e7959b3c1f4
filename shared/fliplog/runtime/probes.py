"""`/healthz`, `/readyz` and `/metrics`: what every process says of itself."""

import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import without_tokens
from fliplog.runtime.batcher import Batcher
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.metrics import REGISTRY

PATHS = frozenset({"/healthz", "/readyz", "/metrics"})
FRESH_SECONDS = 1.0
"""Anyone may scrape, so the database and the broker are asked no more often than this."""

Survey = Callable[[], Awaitable[Sequence[Metric]]]


class Reply(NamedTuple):
    status: int
    body: bytes
    content_type: str = "application/json"


class Probes:
    """`survey`, once it is set, gives the metrics that are worked out only when asked for."""

    def __init__(self, life: Lifetime) -> None:
        self.survey: Survey | None = None
        self._life = life
        self._surveyed: Batcher[None, Sequence[Metric]] = Batcher(self._recent_survey)
        self._last: Sequence[Metric] = ()
        self._stale_at = 0.0

    async def answer(self, path: str) -> Reply:
        """Only `/metrics` waits for anything, and it answers in an outage too."""
        troubles = self._troubles()
        if path == "/metrics":
            ready = GaugeMetricFamily("fliplog_ready", "1 while /readyz says so.", not troubles)
            gathered = _Gathered([ready, *await self._surveyed(None), *REGISTRY.collect()])
            return Reply(200, generate_latest(gathered), "text/plain; version=0.0.4; charset=utf-8")
        # A restart would mend no outage, so a process that can answer is healthy.
        status = 503 if troubles and path == "/readyz" else 200
        return Reply(status, encode({"ready": not troubles, "troubles": troubles}))

    def _troubles(self) -> dict[str, str]:
        troubles = {task: without_tokens(cause) for task, cause in self._life.troubles.items()}
        return troubles | ({"process": "stopping"} if self._life.draining else {})

    async def _recent_survey(self, _askers: list[None]) -> Sequence[Metric]:
        if self.survey and time.monotonic() >= self._stale_at:
            self._last = await self.survey()
            self._stale_at = time.monotonic() + FRESH_SECONDS
        return self._last


class _Gathered(Collector):
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        # Beside each series the library keeps another for its time of birth, which no one reads.
        for metric in self._metrics:
            metric.samples = [s for s in metric.samples if not s.name.endswith("_created")]
            yield metric
