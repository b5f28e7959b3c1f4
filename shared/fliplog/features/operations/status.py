"""The arena's status: how its services are doing, what is wrong, and what to do about it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from sqlalchemy import Connection

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.timing import GATEWAY_RETIRED_MS
from fliplog.domain.wording import plural
from fliplog.errors import UnavailableError
from fliplog.features.accounts.agents import inbox_owners
from fliplog.features.clock.queries import skews
from fliplog.features.command_history.queries import latest_codes, refusal_counts
from fliplog.features.tournaments import queries as tournaments
from fliplog.projections import left_out
from fliplog.queue.contract import TopicFault
from fliplog.runtime.clock import now
from fliplog.store.contract import Store, write_on_exit
from fliplog.store.queries import identity, instances, projections, tree
from fliplog.store.queries.heartbeats import silences
from fliplog.store.queries.instances import SILENT_MS, Instance
from fliplog.store.queries.turns import count_open

SERVICES = ("command", "projector", "bot", "gateway", "arena", "host")
MAX_WAIT_SECONDS = 4.0
MAX_BACKLOG = 10_000
"""The backlog, in events or messages, that counts as a problem."""
LATEST_COMMANDS = 1000
MAX_SKEW_MS = 1000

Backlog = Callable[[], Awaitable[Mapping[str, int]]]
TopicCheck = Callable[..., Awaitable[Sequence[TopicFault]]]
"""A queue's `check_topics`, with all its arguments bound but `inboxes`."""
State = Literal["up", "down", "unknown", "unused"]
_T = TypeVar("_T")

_EFFECT_OF_ABSENCE = {
    "command": "no move is decided, and the clocks stand still",
    "projector": "no turn is offered, and the clocks stand still",
    "bot": "the house bots do not move",
    "gateway": "HTTP agents cannot play, and the clocks stand still for up to an hour",
    "arena": "tournaments start no games",
    "host": "the games that it began do not go on",
}


class Problem(JsonStruct, frozen=True):
    """Something that is wrong, and what to do about it."""

    code: str
    message: str
    advice: str


class ServiceStatus(JsonStruct, frozen=True):
    """One service's state, over all its processes."""

    name: str
    state: State
    heartbeat_age_ms: int | None


class RefusalCount(JsonStruct, frozen=True):
    """How many messages were refused for one reason since the log began."""

    source: str
    reason: str
    count: int


class Figures(JsonStruct, frozen=True):
    """The database's counts. `latestCommands` are by rejection code, or `accepted`."""

    events: int
    projector_lag: int
    feed_lag: int
    open_turns: int
    oldest_turn_ms: int
    latest_commands: dict[str, int]
    refusals: list[RefusalCount]
    tree_leaves: int
    tree_lag: int
    left_out_streams: int


class Status(JsonStruct, frozen=True):
    """The status. `figures` needs the database to answer, and `consumer_lag` the broker."""

    ok: bool
    problems: list[Problem]
    services: Sequence[ServiceStatus] = ()
    figures: Figures | None = None
    consumer_lag: dict[str, int] | None = None
    is_mirror: bool = False


class _Snapshot(NamedTuple):
    """One snapshot of the database. `unattended` are running tournaments that no command hosts.

    `has_hosted_games` says whether one of those has a match in play that waits for a host.
    """

    silent_ms: dict[str, int]
    announced: set[str]
    unattended: set[str]
    has_hosted_games: bool
    figures: Figures
    is_mirror: bool
    skews_ms: dict[str, int]
    a_left_out_stream: str | None


async def _no_faults(inboxes: Sequence[str] = ()) -> Sequence[TopicFault]:
    return ()


async def _topic_faults(
    store: Store, check_topics: TopicCheck, seconds: float
) -> Sequence[TopicFault]:
    """Check the topics, and the inboxes too unless the database is slow to name them."""
    owners = await answer_or_error(store.read(inbox_owners), "The database", seconds / 2)
    return await check_topics(inboxes=() if isinstance(owners, str) else owners)


async def survey(
    store: Store,
    backlog: Backlog,
    on_kafka: bool,
    check_topics: TopicCheck = _no_faults,
    seconds: float = MAX_WAIT_SECONDS,
) -> Status:
    """Find the status within `seconds`. An outage is reported, not raised."""
    snapshot, lag, faults = await asyncio.gather(
        answer_or_error(store.read(_read_snapshot), "The database", seconds),
        answer_or_error(backlog(), "Kafka", seconds),
        answer_or_error(
            _topic_faults(store, check_topics, seconds) if on_kafka else _no_faults(),
            "Kafka",
            seconds,
        ),
    )
    problems, services, figures = [], [], None
    if isinstance(snapshot, str):
        problems.append(database_unavailable(snapshot))
    if isinstance(lag, str):
        advice = "Check the broker and the FLIPLOG_KAFKA settings. Services reconnect unaided."
        problems.append(Problem("kafka_unavailable", lag, advice))
    elif isinstance(faults, str):
        problems.append(Problem("topics_unchecked", faults, "If it lasts, check the brokers."))
    else:
        problems += [Problem("topic_misconfigured", each.message, each.advice) for each in faults]
    waiting = None if isinstance(lag, str) else dict(lag)
    if not isinstance(snapshot, str):
        services = [_service_status(name, snapshot, on_kafka) for name in SERVICES]
        figures = snapshot.figures
        if rollback := store.witness.objection:
            problems.append(Problem("log_rolled_back", rollback.cause, rollback.ADVICE))
        if on_kafka or any(service.state == "up" for service in services):
            problems += _stopped_services(services, on_kafka)
        elif not snapshot.is_mirror:
            problems.append(await _no_server_problem(store))
        problems += [*_backlog_problems(snapshot, waiting or {}), *_clock_problems(snapshot)]
    is_mirror = not isinstance(snapshot, str) and snapshot.is_mirror
    return Status(not problems, problems, services, figures, waiting, is_mirror)


async def leave(store: Store, instance: Instance) -> None:
    """Remove a stopping process from the running instances."""
    await write_on_exit(store, instances.withdraw, instance)


def database_unavailable(cause: str) -> Problem:
    advice = "Check the database and FLIPLOG_DATABASE_URL. Services reconnect unaided."
    return Problem("database_unavailable", cause, advice)


async def answer_or_error(
    question: Awaitable[_T], whom: str, seconds: float = MAX_WAIT_SECONDS
) -> _T | str:
    """Await an answer, or say in words why `whom` gave none within `seconds`.

    A cancelled call may hang, so its end is not awaited.
    """
    asked = asyncio.ensure_future(question)
    try:
        return await asyncio.wait_for(asyncio.shield(asked), seconds)
    except UnavailableError as error:
        return str(error)
    except TimeoutError:
        return f"{whom} did not answer in {seconds:g} s"
    finally:
        asked.cancel()


def _read_snapshot(connection: Connection) -> _Snapshot:
    at, progress = now(), projections.progress(connection).values()
    open_turns, oldest = count_open(connection)
    left_out_streams, a_left_out_stream = left_out.summary(connection)
    codes = Counter(code or "accepted" for code in latest_codes(connection, LATEST_COMMANDS))
    refused: Counter[tuple[str, str]] = Counter()
    for kind, count in refusal_counts(connection).items():
        refused[kind.source, kind.reason] += count
    unattended = set(tournaments.running(connection)) - instances.hosts(connection, at)
    return _Snapshot(
        silences(connection, at),
        {name for name in SERVICES if _is_announced(connection, name, at)},
        unattended,
        tournaments.any_awaits_host(connection, unattended),
        Figures(
            events=sum(each.appended for each in progress),
            projector_lag=sum(each.appended - each.projected for each in progress),
            feed_lag=sum(max(0, each.appended - each.published) for each in progress),
            open_turns=open_turns,
            oldest_turn_ms=max(0, at - (oldest or at)),
            latest_commands=dict(codes.most_common()),
            refusals=[RefusalCount(*kind, count) for kind, count in sorted(refused.items())],
            tree_leaves=tree.size(connection),
            tree_lag=sum(at.appended - at.taken for at in tree.progress(connection).values()),
            left_out_streams=left_out_streams,
        ),
        identity.read(connection).is_mirror,
        skews(connection, at),
        a_left_out_stream,
    )


def _is_announced(connection: Connection, service: str, at: int) -> bool:
    if service == "host":
        return "" in instances.hosts(connection, at)
    return bool(instances.alive(connection, service, at))


def _service_status(name: str, snapshot: _Snapshot, on_kafka: bool) -> ServiceStatus:
    if snapshot.is_mirror:
        return ServiceStatus(name, "unused", None)
    age = snapshot.silent_ms.get(name)
    state: State = "up" if age is not None and age <= SILENT_MS else "down"
    if name == "gateway":
        expected = not on_kafka or (age is not None and age < GATEWAY_RETIRED_MS)
        state = "up" if name in snapshot.announced else "down" if expected else "unused"
    elif name == "arena":
        state = "up" if name in snapshot.announced else "down" if snapshot.unattended else "unused"
    elif name == "host":
        state = (
            "up"
            if name in snapshot.announced
            else "down"
            if snapshot.has_hosted_games
            else "unused"
        )
    elif "projector" not in snapshot.announced and (name == "projector" or not on_kafka):
        # A projector says when it leaves. Without Kafka, the others leave with it.
        state = "down"
    elif name == "bot" and state == "down" and snapshot.silent_ms["command"] > SILENT_MS:
        # It is the command service that records the bot worker's heartbeat.
        state = "unknown"
    return ServiceStatus(name, state, None if age is None else max(0, age))


async def _no_server_problem(store: Store) -> Problem:
    if await answer_or_error(store.is_locked(), "The database", seconds=1) is not True:
        return Problem("server_down", "No server is running on this database", "Run: fliplog serve")
    return Problem(
        "server_unavailable",
        "A server holds this database but writes nothing to it, as when the disk is full",
        "Check the free space. Its /readyz or its log says what it waits for.",
    )


def _stopped_services(services: list[ServiceStatus], on_kafka: bool) -> Iterator[Problem]:
    for name in (service.name for service in services if service.state == "down"):
        start = f"Run: fliplog run {name}. If it is running, ask" if on_kafka else "Ask"
        yield Problem(
            f"{name}_down",
            f"The {name} service is stopped or behind: {_EFFECT_OF_ABSENCE[name]}",
            f"{start} its /readyz or its log what it waits for.",
        )


def _backlog_problems(snapshot: _Snapshot, waiting: Mapping[str, int]) -> Iterator[Problem]:
    if snapshot.figures.feed_lag > MAX_BACKLOG:
        yield Problem(
            "projector_behind",
            f"The projector has {plural(snapshot.figures.projector_lag, 'event')} to project "
            f"and {snapshot.figures.feed_lag:,} to publish",
            "That passes after an import or an outage. If it grows, run more projectors.",
        )
    if count := snapshot.figures.left_out_streams:
        yield Problem(
            "streams_left_out",
            f"The projector left out {count:,} of the log's streams, such as "
            f"{snapshot.a_left_out_stream}, so lists, ratings or turns are missing",
            "Run: fliplog audit verify"
            if snapshot.is_mirror
            else "Its log has each cause. Run: fliplog rebuild",
        )
    for group, count in waiting.items():
        if count > MAX_BACKLOG:
            advice = "If that grows, run more of it, up to one for each partition."
            yield Problem(
                "consumer_behind",
                f"{plural(count, 'message waits', 'messages wait')} for the {group}",
                advice,
            )


def _clock_problems(snapshot: _Snapshot) -> Iterator[Problem]:
    advice = (
        "Players are not charged for it. Synchronise the clock, as with NTP. "
        "If it is the arena's time that is ahead, see: fliplog db reset-clock --help"
    )
    for name, ms in sorted(snapshot.skews_ms.items()):
        if abs(ms) > MAX_SKEW_MS:
            side = "ahead of" if ms > 0 else "behind"
            message = f"The clock of {name} is {abs(ms) / 1000:,.1f} s {side} the arena's time"
            yield Problem("clock_skew", message, advice)
