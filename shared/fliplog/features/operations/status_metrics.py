"""The arena's status as Prometheus metrics. What could not be learnt is left out, never zero."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from time import monotonic
from typing import get_args

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy import Connection

from fliplog.domain.events import OriginKind, Reason
from fliplog.domain.match.timing import Credit, Service, Span, merged
from fliplog.features.database import Database
from fliplog.features.operations import totals
from fliplog.features.operations.status import (
    MAX_WAIT_SECONDS,
    Figures,
    Status,
    answer_or_error,
    survey,
)
from fliplog.queue.contract import Queue

CACHE_FACTOR = 100
"""The totals read whole tables, so they are kept this many times as long as they took to read."""
MAX_CACHE_SECONDS = 60


class ArenaMetrics:
    """The metrics that describe the whole arena, as one process reads them for its scrapes."""

    def __init__(
        self, database: Database, queue: Queue, clock: Callable[[], float] = monotonic
    ) -> None:
        self._database, self._queue, self._clock = database, queue, clock
        self._totals: list[Metric] = []
        self._stale_at = 0.0

    async def read(self) -> list[Metric]:
        """Read the metrics within a few seconds, in an outage too."""
        database, queue = self._database, self._queue
        check_topics = partial(queue.check_topics, database.identity.partitions)
        status, _ = await asyncio.gather(
            survey(database.store, queue.backlog, bool(database.settings.kafka), check_topics),
            self._refresh_totals(),
        )
        if status.figures is None:
            # Totals that were slow because of the outage are due as soon as it is over.
            self._totals, self._stale_at = [], 0.0
            return _service_metrics(status)
        return [*_service_metrics(status), *_database_metrics(status.figures), *self._totals]

    async def _refresh_totals(self) -> None:
        if self._clock() < self._stale_at:
            return
        found = await answer_or_error(
            self._database.store.read(_read_totals, self._clock), "The database"
        )
        self._totals, seconds = ([], MAX_WAIT_SECONDS) if isinstance(found, str) else found
        self._stale_at = self._clock() + min(MAX_CACHE_SECONDS, CACHE_FACTOR * seconds)


def _service_metrics(status: Status) -> list[Metric]:
    problems = {problem.code: 1 for problem in status.problems}
    up = {each.name: each.state == "up" for each in status.services if each.state != "unused"}
    ages = {
        service.name: service.heartbeat_age_ms / 1000
        for service in status.services
        if service.heartbeat_age_ms is not None
    }
    lag = status.consumer_lag or {}
    return [
        _gauge_by(
            "code", "fliplog_problem", "Each problem that `fliplog status` reports.", problems
        ),
        _gauge_by("service", "fliplog_service_up", "1 while a service covers every partition.", up),
        _gauge_by(
            "service", "fliplog_heartbeat_age_seconds", "Since it last covered them all.", ages
        ),
        _gauge_by(
            "group", "fliplog_consumer_lag_messages", "Messages that wait for a service.", lag
        ),
    ]


def _database_metrics(figures: Figures) -> Iterator[Metric]:
    yield CounterMetricFamily("fliplog_events", "Events in the log.", figures.events)
    for name, meaning, value in (
        ("projector_lag_events", "Events that are not yet projected.", figures.projector_lag),
        ("feed_lag_events", "Events that are not yet published.", figures.feed_lag),
        ("tree_lag_events", "Events that the results tree has yet to take in.", figures.tree_lag),
        ("left_out_streams", "Streams that the projector left out.", figures.left_out_streams),
        ("open_turns", "Turns that wait for a move.", figures.open_turns),
        ("oldest_turn_seconds", "The age of the oldest open turn.", figures.oldest_turn_ms / 1000),
    ):
        yield GaugeMetricFamily(f"fliplog_{name}", meaning, value)
    refusals = CounterMetricFamily(
        "fliplog_refusals", "Messages that got no receipt.", labels=["source", "reason"]
    )
    for refused in figures.refusals:
        refusals.add_metric([refused.source, refused.reason], refused.count)
    yield refusals


def _read_totals(connection: Connection, clock: Callable[[], float]) -> tuple[list[Metric], float]:
    """The totals, and the seconds that they took once there was a connection."""
    began = clock()
    size, tables = totals.database_bytes(connection), totals.table_bytes(connection)
    metrics = [
        *_match_metrics(totals.match_counts(connection)),
        *_outage_metrics(connection),
        GaugeMetricFamily("fliplog_database_bytes", "The size of the database.", size),
        _gauge_by("table", "fliplog_table_bytes", "A table's size, with its indexes.", tables),
    ]
    return metrics, clock() - began


def _match_metrics(counted: Mapping[tuple[str, str | None], int]) -> Iterator[Metric]:
    # Every series begins at zero: `increase` would miss the first match of one that began at 1.
    kinds = product(get_args(OriginKind), (None, *get_args(Reason)))
    in_play = {}
    ended = CounterMetricFamily(
        "fliplog_matches_ended", "Matches that are over.", labels=["origin", "reason"]
    )
    for (origin, reason), count in {**dict.fromkeys(kinds, 0), **counted}.items():
        if reason is None:
            in_play[origin] = count
        else:
            ended.add_metric([origin, reason], count)
    yield _gauge_by("origin", "fliplog_matches_in_play", "Matches that are not over.", in_play)
    yield ended


def _outage_metrics(connection: Connection) -> Iterator[Metric]:
    outages = totals.all_outages(connection)
    absent = CounterMetricFamily(
        "fliplog_outage_seconds", "A service's outages that are over.", labels=["service"]
    )
    for service in get_args(Service):
        spans = merged((began, ended) for of, began, ended in outages if of == service)
        absent.add_metric([service], _seconds(spans))
    yield absent
    credit = Credit.of(outages)
    credited = CounterMetricFamily(
        "fliplog_credited_seconds", "Time for which the clocks stood still.", labels=["players"]
    )
    credited.add_metric(["house_bots"], _seconds(credit.for_house_bots))
    credited.add_metric(["others"], _seconds(credit.for_others))
    yield credited


def _seconds(spans: Iterable[Span]) -> float:
    return sum(ended - began for began, ended in spans) / 1000


def _gauge_by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
