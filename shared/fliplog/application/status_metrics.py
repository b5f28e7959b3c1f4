"""The arena's status as Prometheus metrics. What could not be learnt is left out, never zero."""

from collections.abc import Iterator, Mapping
from functools import partial

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from fliplog.application.database import Database
from fliplog.application.status import Figures, survey
from fliplog.queue.contract import Queue


async def read_metrics(database: Database, queue: Queue) -> list[Metric]:
    check_topics = partial(queue.check_topics, database.identity.partitions)
    status = await survey(
        database.store, queue.backlog, bool(database.settings.kafka), check_topics
    )
    problems = {problem.code: 1 for problem in status.problems}
    up = {each.name: each.state == "up" for each in status.services if each.state != "unused"}
    ages = {
        service.name: service.heartbeat_age_ms / 1000
        for service in status.services
        if service.heartbeat_age_ms is not None
    }
    lag = status.consumer_lag or {}
    return [
        _by("code", "fliplog_problem", "Each problem that `fliplog status` reports.", problems),
        _by("service", "fliplog_service_up", "1 while a service covers every partition.", up),
        _by("service", "fliplog_heartbeat_age_seconds", "Since it last covered them all.", ages),
        _by("group", "fliplog_consumer_lag_messages", "Messages that wait for a service.", lag),
        *(_of_the_database(status.figures) if status.figures else ()),
    ]


def _of_the_database(figures: Figures) -> Iterator[Metric]:
    yield CounterMetricFamily("fliplog_events", "Events in the log.", figures.events)
    for name, meaning, value in (
        ("projector_lag_events", "Events that are not yet projected.", figures.projector_lag),
        ("feed_lag_events", "Events that are not yet published.", figures.feed_lag),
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


def _by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
