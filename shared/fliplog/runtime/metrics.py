"""The Prometheus metrics that a process counts as it works."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

BOUNDS_MS = (1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 10_000, 60_000)
_SECONDS = [bound / 1000 for bound in BOUNDS_MS]


class BatchHistogram(Collector):
    """A histogram that takes a whole batch for about the price of one observation."""

    def __init__(self, name: str, meaning: str, registry: CollectorRegistry) -> None:
        self._name, self._meaning = name, meaning
        self._within = [0] * len(BOUNDS_MS)
        self._count = self._sum_ms = 0
        registry.register(self)

    def observe(self, began: Iterable[int], ended: int) -> None:
        """Record jobs that ended together. A start in the future counts as now."""
        waits = sorted([ended - at if at < ended else 0 for at in began])
        for place, bound in enumerate(BOUNDS_MS):
            self._within[place] += bisect_right(waits, bound)
        self._count += len(waits)
        self._sum_ms += sum(waits)

    def collect(self) -> Iterator[Metric]:
        buckets = [*zip(map(str, _SECONDS), self._within, strict=True), ("+Inf", self._count)]
        yield HistogramMetricFamily(self._name, self._meaning, buckets, self._sum_ms / 1000)


REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

COMMANDS = Counter(
    "fliplog_commands",
    "Commands from the queue that got a receipt.",
    ["outcome", "code"],
    registry=REGISTRY,
)
# An alert on the increase would miss the first failure of a series that began at 1.
COMMANDS.labels("rejected", "internal")
TIMEOUTS = Counter("fliplog_timeouts", "Matches that were lost on time.", registry=REGISTRY)
STALLED_SECONDS = Counter(
    "fliplog_stalled_seconds", "Time for which this process held up play.", registry=REGISTRY
)
COMMAND_SECONDS = BatchHistogram(
    "fliplog_command_seconds", "From a command's entry to its published receipt.", REGISTRY
)
PROJECTION_SECONDS = Histogram(
    "fliplog_projection_seconds",
    "From reading a batch of events to its stored views and published turns.",
    buckets=_SECONDS,
    registry=REGISTRY,
)
HTTP_SECONDS = Histogram(
    "fliplog_http_seconds",
    "From a request to the first byte of its answer.",
    ["method", "route", "status"],
    buckets=_SECONDS,
    registry=REGISTRY,
)
