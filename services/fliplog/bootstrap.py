"""The composition root: the one place that gives each service its store, queue and secret.

In order: the database and the queue; the services; a server process (`serve`); and services
that run beside one command (`ensure_services`). The services, Kafka and the HTTP server are
imported where they are built, so that a short command loads none of them.
"""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.errors import ReadOnlyError, UsageError
from fliplog.features.accounts.agents import issue_sign_in_pass
from fliplog.features.clock.keeper import adopt_arena_time, keep_time
from fliplog.features.database import Database
from fliplog.features.operations.gateway_url import gateway_url
from fliplog.features.operations.guards import (
    check_log_and_lock,
    check_log_unchanged,
    detect_rollback,
    take_lock,
)
from fliplog.features.operations.setup import register_house_bots, upgrade_database
from fliplog.features.operations.status import answer_or_error
from fliplog.ledger.execute import Ledger
from fliplog.ledger.uptime import read_uptime
from fliplog.projections.follow import catch_up
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.queue.contract import Queue
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.logs import log
from fliplog.runtime.process import on_signals, user_name
from fliplog.runtime.settings import Settings
from fliplog.runtime.stalls import Stalls
from fliplog.store.connection import connect
from fliplog.store.contract import DatabaseLockedError, Store
from fliplog.store.queries.identity import read as read_identity
from fliplog.store.schema import OldSchemaError

if TYPE_CHECKING:
    from fliplog.bot.service import TokenSource
    from fliplog.runtime.http.server import HttpServer

# In starting order: readers come before the projector, which first offers every open turn.
MATCH_SERVICES = ("command", "bot", "gateway", "projector")
SERVICES = (*MATCH_SERVICES, "host", "arena")
DRAIN_SECONDS = 10
MAX_STARTUP_WAIT_MS = 10_000


@asynccontextmanager
async def open_database(settings: Settings, has_peers: bool = False) -> AsyncIterator[Database]:
    """Open the database, and take the arena's time. A service of a cluster `has_peers`.

    An old schema is refused, but SQLite's is upgraded without asking. A mirror is read-only.
    """
    store = connect(settings.database(), settings.witness_file())
    try:
        try:
            identity = await store.read(read_identity)
        except OldSchemaError:
            if not settings.sqlite_file():
                raise
            secret = partial(settings.server_secret, may_generate=True)
            identity = await upgrade_database(store, secret)
        if identity.is_mirror:
            store = await _reopen_read_only(store, settings)
        await adopt_arena_time(store, has_peers)
        await detect_rollback(store)
        ledger = Ledger(store, identity, max_open=settings.max_open_matches)
        try:
            yield Database(settings, store, identity, ledger)
        finally:
            # So that the next process knows of what this one wrote.
            await answer_or_error(detect_rollback(store), "The database", seconds=1)
    finally:
        await store.close()


async def _reopen_read_only(store: Store, settings: Settings) -> Store:
    """Swap a mirror's store for one that refuses changes, once its projections are up to date."""
    from fliplog.audit.mirror.kept import read_signed
    from fliplog.store.sqlite.store import ReadOnlySqliteStore

    await store.read(read_signed)
    await catch_up(store)
    await store.close()
    return ReadOnlySqliteStore(str(settings.sqlite_file()), store.witness)


def make_queue(settings: Settings, partitions: int | None, stalls: Stalls | None = None) -> Queue:
    """Make the queue, which connects on first use. Given `partitions`, it makes missing topics."""
    if not settings.kafka:
        return MemoryQueue(partitions or 1)
    from fliplog.queue.kafka.connection import Broker
    from fliplog.queue.kafka.queue import KafkaQueue

    return KafkaQueue(Broker.from_settings(settings), partitions, stalls)


class _Plan(NamedTuple):
    """Which services to run. `lasting` is False where they serve one command and then go."""

    names: Collection[str]
    http: "HttpServer | None"
    lasting: bool


async def _run_services(database: Database, plan: _Plan, life: Lifetime) -> None:
    from fliplog.features.clock.heartbeat import watch_stalls
    from fliplog.features.operations.status_metrics import ArenaMetrics

    if database.identity.is_mirror:
        return await _serve_mirror(database, plan, life)
    if set(plan.names) == {"host"}:
        return await _run_host_alone(database, life)
    database.check_secret()  # Before anything is locked.
    sees_every_event = bool({"command", "projector"} & set(plan.names))
    retry = life.retry_while_unavailable
    check = partial(check_log_and_lock, database, sees_every_event)
    await retry("lock", check)
    if "command" in plan.names:
        await retry("house bots", partial(register_house_bots, database.ledger))
    queue = make_queue(database.settings, database.identity.partitions, life.stalls)
    if plan.http:
        plan.http.probes.collect_gauges = ArenaMetrics(database, queue).read
    try:
        services = [
            _build_service(n, database, queue, plan, life) for n in SERVICES if n in plan.names
        ]
        name = "the server" if len(plan.names) > 1 else f"the {min(plan.names)} service"
        if set(plan.names) != {"bot"}:  # The bot worker needs no common clock, and writes nothing.
            services.append(keep_time(database.store, life, name, queue.broker_skew_ms))
        if {"command", "projector", "gateway"} & set(plan.names):
            services.append(watch_stalls(database.store, life))
        await together(*services, _mark_started(life), life.repeat("lock", check, every=1))
    finally:
        await queue.close()


async def _run_host_alone(database: Database, life: Lifetime) -> None:
    """Run the one service that needs only the database: no secret, no queue, and so no lock."""
    check = partial(check_log_unchanged, database)
    await life.retry_while_unavailable("history", check)
    checking = life.repeat("history", check, every=1)
    clock = keep_time(database.store, life, "the host service")
    await together(_build_host(database, life), _mark_started(life), checking, clock)


async def _serve_mirror(database: Database, plan: _Plan, life: Lifetime) -> None:
    """Run a gateway, and a bot worker for its analyses. No one knows their secret, to sign in."""
    from fliplog.gateway.context import GatewayContext
    from fliplog.gateway.service import Gateway

    if not (plan.http and "gateway" in plan.names):
        raise ReadOnlyError
    store, identity, settings = database.store, database.identity, database.settings
    queue, secret = MemoryQueue(identity.partitions), secrets.token_urlsafe(32)
    context = GatewayContext(store, queue, identity, secret, settings, life)
    await together(
        _build_bot(settings, queue, partial(_house_tokens, database, secret), life),
        Gateway(context, plan.http, relied_on=False).run_read_only(),
        _mark_started(life),
        life.repeat("history", partial(check_log_unchanged, database), every=1),
    )


def _build_host(database: Database, life: Lifetime) -> Awaitable[None]:
    from fliplog.host.service import HostService

    limits = database.settings.note_quota, _search_worker_count(database.settings)
    return HostService(database.store, database.identity, *limits).run(life)


def _build_service(
    name: str, database: Database, queue: Queue, plan: _Plan, life: Lifetime
) -> Awaitable[None]:
    """Build one service, and return its main loop."""
    store, identity, settings = database.store, database.identity, database.settings
    secret = database.secret
    match name:
        case "command":
            from fliplog.command.service import CommandService

            limits = settings.max_open_matches, settings.note_quota, settings.kept_rejections
            return CommandService(store, queue, identity, secret, life.stalls, *limits).run(life)
        case "bot":
            return _build_bot(settings, queue, partial(_house_tokens, database, secret), life)
        case "gateway" if plan.http:
            from fliplog.gateway.context import GatewayContext
            from fliplog.gateway.service import Gateway

            context = GatewayContext(store, queue, identity, secret, settings, life)
            # Without Kafka the gateway shares the other services' process, and so their heartbeat.
            relied_on = plan.lasting and bool(settings.kafka)
            return Gateway(context, plan.http, relied_on=relied_on).run()
        case "projector":
            from fliplog.projector.service import Projector

            return Projector(store, queue, identity, secret).run(life)
        case "host":
            return _build_host(database, life)
        case "arena":
            from fliplog.arena.service import ArenaService

            return ArenaService(store, identity).run(life)
    raise ValueError(f"cannot build the service {name}")


def _build_bot(
    settings: Settings, queue: Queue, tokens: "TokenSource", life: Lifetime
) -> Awaitable[None]:
    from fliplog.bot.service import BotWorker

    return BotWorker(queue, tokens, _search_worker_count(settings)).run(life)


def _search_worker_count(settings: Settings) -> int:
    return settings.bot_thinkers or min(os.cpu_count() or 1, 8)


async def _house_tokens(database: Database, secret: str) -> Mapping[str, str]:
    streams = await database.ledger.streams.fresh([agent_stream(bot) for bot in HOUSE_BOTS])
    bots = [stream.state for stream in streams.values() if isinstance(stream.state, Agent)]
    return {bot.agent_id: token_of(secret, bot) for bot in bots}


async def _run_bot_without_database(settings: Settings, given: str, life: Lifetime) -> None:
    tokens = {agent_of(token) or "": token for token in given.replace(",", " ").split()}
    if not tokens or not tokens.keys() <= set(HOUSE_BOTS):
        raise UsageError("FLIPLOG_BOT_TOKENS holds house bots' tokens, with commas between them.")
    queue = make_queue(settings, None)
    try:
        bot = _build_bot(settings, queue, lambda: asyncio.sleep(0, tokens), life)
        await together(bot, _mark_started(life))
    finally:
        await queue.close()


async def _mark_started(life: Lifetime) -> None:
    """Mark the start as done. It runs after each service has said what it waits for."""
    life.mark_ready("start")


async def serve(settings: Settings, names: Collection[str], host: str, port: int | None) -> None:
    """Run services until SIGTERM or Ctrl-C, waiting for a database or broker that is not up."""
    from fliplog.runtime.http.server import HttpServer, listen

    life = Lifetime()
    opened: asyncio.Future[Database] = asyncio.Future()
    on_signals(lambda: _on_signal(life))
    async with AsyncExitStack() as stack:
        listener = None if port is None else stack.enter_context(listen(host, port))
        http = HttpServer(listener, life, settings, "gateway" in names) if listener else None
        if set(names) == {"bot"} and settings.bot_tokens:
            work = _run_bot_without_database(settings, settings.bot_tokens, life)
        else:
            work = _open_and_run(stack, settings, _Plan(names, http, lasting=True), life, opened)
        life.mark_starting("start")
        where = {"url": http.url} if http else {}
        log.info("starting", services=list(names), **where)
        serving = asyncio.ensure_future(together(work, http.run()) if http else work)
        await together(_wait_for_drain(life, serving), _announce_ready(life, opened, names, where))
    log.info("stopped")


async def _open_and_run(
    stack: AsyncExitStack,
    settings: Settings,
    plan: _Plan,
    life: Lifetime,
    opened: asyncio.Future[Database],
) -> None:
    has_peers = bool(settings.kafka) or set(plan.names) == {"host"}
    database = await life.retry_while_unavailable(
        "database", lambda: stack.enter_async_context(open_database(settings, has_peers))
    )
    opened.set_result(database)
    try:
        await _run_services(database, plan, life)
    except DatabaseLockedError as error:
        url = await gateway_url(database)
        raise UsageError(f"{error} They serve at {url}" if url else str(error)) from None


def _on_signal(life: Lifetime) -> None:
    """Drain at the first signal. A second does not wait for the actions in flight."""
    if life.draining:
        life.stop()
    else:
        log.info("draining")
        life.drain()


async def _announce_ready(
    life: Lifetime,
    opened: asyncio.Future[Database],
    names: Collection[str],
    where: Mapping[str, str],
) -> None:
    if not await life.ready():
        return
    url = where.get("url") if set(names) == set(SERVICES) else None
    if url and (await opened).identity.is_mirror:
        with suppress(OSError):
            print(f"Watch at {url}\nThis is a mirror, so it is read-only.", flush=True)
    elif url:
        issue = partial(issue_sign_in_pass, await opened, user_name())
        owners_pass = await life.retry_while_unavailable("sign-in link", issue)
        with suppress(OSError):
            print(f"Watch at {url}\nPlay at  {url}/signin?pass={owners_pass}", flush=True)
    log.info("ready", services=list(names), **where)


async def _wait_for_drain(life: Lifetime, work: asyncio.Future[None]) -> None:
    """Wait for the work, which once told to stop has a while to finish the batch in hand."""
    await life.until_stopped(asyncio.wait([work]))
    await asyncio.wait([work], timeout=DRAIN_SECONDS)
    work.cancel()
    with suppress(asyncio.CancelledError):
        await work


@asynccontextmanager
async def ensure_services(database: Database, port: int = 0) -> AsyncIterator[str]:
    """Run, until the block ends, what a match needs and no one runs. Gives a gateway's URL."""
    if database.identity.is_mirror:
        raise ReadOnlyError
    missing, url = await _missing_services(database)
    if not missing:
        yield url
        return
    async with running(database, missing, 0 if url else port) as own_url:
        yield url or own_url


@asynccontextmanager
async def running(database: Database, names: Collection[str], port: int = 0) -> AsyncIterator[str]:
    """Run services beside the block, which is cancelled if they fail. Gives the gateway's URL."""
    from fliplog.runtime.http.server import HttpServer, listen

    life, user = Lifetime(), asyncio.current_task()
    assert user
    life.mark_starting("start")
    try:
        listener = listen("127.0.0.1", port)
    except UsageError:  # The port is taken, and any other will do.
        listener = listen("127.0.0.1", 0)
    with listener:
        http = HttpServer(listener, life, database.settings, "gateway" in names)
        services = _run_services(database, _Plan(names, http, lasting=False), life)
        work = asyncio.create_task(together(services, http.run()))
        work.add_done_callback(lambda _: life.running and user.cancel())
        try:
            await life.ready()
            yield http.url
        finally:
            life.stop()
            await _wait_for_drain(life, work)


async def _missing_services(database: Database) -> tuple[Collection[str], str]:
    """The services that no one runs, and the URL of a gateway that someone does."""
    gives_up_at = now() + MAX_STARTUP_WAIT_MS
    while True:
        url = await gateway_url(database)
        try:
            await take_lock(database)
            break
        except DatabaseLockedError:
            if url:
                return (), url
            if now() > gives_up_at:
                raise
            await asyncio.sleep(0.2)
    if not database.settings.kafka:
        return MATCH_SERVICES, ""
    down = (await database.store.read(read_uptime, now())).down - {"gateway"}
    return down if url else {*down, "gateway"}, url
