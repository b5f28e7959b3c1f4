"""The composition root: the one place that gives each service its store, queue and secrets."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from prometheus_client.core import Metric

from fliplog.application import status
from fliplog.application.database import Database
from fliplog.application.setup import register_house_bots, upgrade_database
from fliplog.application.status_metrics import gauges
from fliplog.arena.service import ArenaService
from fliplog.bot.service import BotWorker, TokenSource
from fliplog.command.service import CommandService
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.errors import UsageError
from fliplog.ledger.execute import Ledger
from fliplog.ledger.uptime import read_uptime
from fliplog.projector.service import Projector
from fliplog.protocol import passes
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.queue.contract import Queue
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.http_server import HttpServer, listen
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.logs import log
from fliplog.runtime.process import on_signals, user_name
from fliplog.runtime.settings import Settings
from fliplog.runtime.wallclock import now
from fliplog.store.connection import connect
from fliplog.store.contract import DatabaseLockedError, LockMode
from fliplog.store.queries import identity, instances
from fliplog.store.queries.identity import confirm
from fliplog.store.schema import OldSchemaError


def make_queue(settings: Settings, partitions: int | None) -> Queue:
    """Connects to nothing until it is used. Given `partitions`, it makes missing topics."""
    if not settings.kafka:
        return MemoryQueue(partitions or 1)
    from fliplog.queue.kafka.connection import Broker
    from fliplog.queue.kafka.queue import KafkaQueue

    return KafkaQueue(Broker.from_settings(settings), partitions)


class Plan(NamedTuple):
    """Which services to run. `lasting` is False where they serve one command and then go."""

    names: Collection[str]
    front: HttpServer | None = None
    lasting: bool = True


async def run_services(database: Database, plan: Plan, life: Lifetime) -> None:
    store, identity, settings = database.store, database.identity, database.settings
    secret, occupy = database.secret, partial(store.acquire_lock, lock_mode(settings))
    await life.retry_while_unavailable("lock", occupy)
    if "command" in plan.names:
        await life.retry_while_unavailable(
            "house bots", partial(register_house_bots, database.ledger)
        )
    queue = make_queue(settings, identity.partitions)
    if plan.front:
        plan.front.probes.survey = partial(_survey, database, queue)
    # Readers come before the projector, whose first act is to offer every open turn.
    services: dict[str, Callable[[], Awaitable[None]]] = {
        "command": lambda: CommandService(
            store, queue, identity, secret, settings.max_open_matches
        ).run(life),
        "bot": lambda: _bot(settings, queue, partial(_house_tokens, database)).run(life),
        "gateway": lambda: _gateway(database, queue, plan, life),
        "projector": lambda: Projector(store, queue, identity, secret).run(life),
        "arena": lambda: ArenaService(store, identity).run(life),
    }
    try:
        chosen = [start() for name, start in services.items() if name in plan.names]
        await together(
            *chosen, _started(life), life.repeat("lock", _DatabaseLease(database).check, every=1)
        )
    finally:
        await queue.close()


@dataclass
class _DatabaseLease:
    """While our lock was lost with a connection, the log may have been restored."""

    database: Database
    doubtful: bool = True

    async def check(self) -> None:
        store = self.database.store
        self.doubtful |= await store.acquire_lock(lock_mode(self.database.settings))
        if self.doubtful:
            await store.read(confirm, self.database.identity)
            self.doubtful = False


async def run_bot_without_database(settings: Settings, life: Lifetime) -> None:
    assert settings.bot_tokens
    given = settings.bot_tokens.get_secret_value().replace(",", " ").split()
    tokens = {agent_of(token) or "": token for token in given}
    if not tokens or not tokens.keys() <= set(HOUSE_BOTS):
        raise UsageError("FLIPLOG_BOT_TOKENS holds house bots' tokens, with commas between them.")
    queue = make_queue(settings, None)
    try:
        bot = _bot(settings, queue, lambda: asyncio.sleep(0, tokens))
        await together(bot.run(life), _started(life))
    finally:
        await queue.close()


def _bot(settings: Settings, queue: Queue, tokens: TokenSource) -> BotWorker:
    return BotWorker(queue, tokens, settings.bot_thinkers or min(os.cpu_count() or 1, 8))


def _gateway(database: Database, queue: Queue, plan: Plan, life: Lifetime) -> Awaitable[None]:
    from fliplog.gateway.context import GatewayContext
    from fliplog.gateway.service import Gateway

    assert plan.front
    settings = database.settings
    desk = GatewayContext(database.store, queue, database.identity, database.secret, settings, life)
    # Without Kafka the gateway shares the other services' process, and so their heartbeat.
    return Gateway(desk, plan.front, relied_on=plan.lasting and bool(settings.kafka)).run()


async def _house_tokens(database: Database) -> Mapping[str, str]:
    streams = await database.ledger.streams.fresh([agent_stream(bot) for bot in HOUSE_BOTS])
    bots = [stream.state for stream in streams.values() if isinstance(stream.state, Agent)]
    secret = database.secret
    return {bot.agent_id: token_of(secret, bot) for bot in bots}


def lock_mode(settings: Settings) -> LockMode:
    return "shared" if settings.kafka else "alone"


async def _survey(database: Database, queue: Queue) -> list[Metric]:
    return gauges(await status.survey(database.store, queue.backlog, bool(database.settings.kafka)))


async def _started(life: Lifetime) -> None:
    """Runs after each service's first step, in which it says what it waits for."""
    life.mark_ready("start")


FOR_MATCHES = ("command", "bot", "gateway", "projector")
SERVICES = (*FOR_MATCHES, "arena")
DRAIN_SECONDS = 10
INVITATION_HOURS = 12
STARTING_MS = 10_000


async def serve(settings: Settings, names: Collection[str], host: str, port: int | None) -> None:
    """Run services until SIGTERM or Ctrl-C, waiting for a database or broker that is not up."""
    life = Lifetime()
    on_signals(lambda: _on_signal(life))
    async with AsyncExitStack() as stack:
        listener = None if port is None else stack.enter_context(listen(host, port))
        front = HttpServer(listener, life, awaits_app="gateway" in names) if listener else None
        if set(names) == {"bot"} and settings.bot_tokens:
            work = run_bot_without_database(settings, life)
        else:
            work = _open_and_run(stack, settings, Plan(names, front), life)
        life.mark_starting("start")
        where = {"url": front.url} if front else {}
        log.info("starting", services=list(names), **where)
        serving = asyncio.ensure_future(together(work, front.run()) if front else work)
        await together(_drained(life, serving), _announce(life, settings, names, where))
    log.info("stopped")


@asynccontextmanager
async def ensure_services(database: Database, port: int = 0) -> AsyncIterator[str]:
    """A gateway's URL. What a match needs and no one runs, we run until the block ends."""
    missing, url = await _missing(database)
    if not missing:
        yield url
        return
    async with running(database, missing, 0 if url else port) as own_url:
        yield url or own_url


@asynccontextmanager
async def running(database: Database, names: Collection[str], port: int = 0) -> AsyncIterator[str]:
    """Run services beside the block, which is cancelled if they fail. Gives the gateway's URL."""
    life, user = Lifetime(), asyncio.current_task()
    assert user
    life.mark_starting("start")
    with _listen_locally(port) as listener:
        front = HttpServer(listener, life, awaits_app="gateway" in names)
        services = run_services(database, Plan(names, front, lasting=False), life)
        work = asyncio.create_task(together(services, front.run()))
        work.add_done_callback(lambda _: life.running and user.cancel())
        try:
            await life.ready()
            yield front.url
        finally:
            life.stop()
            await _drained(life, work)


def _listen_locally(port: int) -> socket.socket:
    """On any port, if that one is taken."""
    with suppress(UsageError):
        return listen("127.0.0.1", port)
    return listen("127.0.0.1", 0)


async def _open_and_run(
    stack: AsyncExitStack, settings: Settings, plan: Plan, life: Lifetime
) -> None:
    database = await life.retry_while_unavailable(
        "database", lambda: stack.enter_async_context(open_database(settings))
    )
    try:
        await run_services(database, plan, life)
    except DatabaseLockedError as error:
        gateways = await database.store.read(instances.alive, "gateway", now())
        where = f" They serve at {gateways[0].address}" if gateways else ""
        raise UsageError(f"{error}{where}") from None


async def _missing(database: Database) -> tuple[Collection[str], str]:
    """The services that no one runs, and the URL of a gateway that someone does."""
    store, settings = database.store, database.settings
    gives_up_at = now() + STARTING_MS
    while True:
        gateways = await store.read(instances.alive, "gateway", now())
        url = gateways[0].address if gateways else ""
        try:
            await store.acquire_lock(lock_mode(settings))
            break
        except DatabaseLockedError:
            if url:
                return (), url
            if now() > gives_up_at:
                raise
            await asyncio.sleep(0.2)
    if not settings.kafka:
        return FOR_MATCHES, ""
    down = (await store.read(read_uptime, now())).down - {"gateway"}
    return down if url else {*down, "gateway"}, url


def _on_signal(life: Lifetime) -> None:
    """A second signal does not wait for the actions in flight."""
    if life.draining:
        life.stop()
    else:
        log.info("draining")
        life.drain()


async def _announce(
    life: Lifetime, settings: Settings, names: Collection[str], where: Mapping[str, str]
) -> None:
    if not await life.ready():
        return
    if set(names) == set(SERVICES) and (url := where.get("url")):
        until = now() + INVITATION_HOURS * 3_600_000
        invitation = passes.issue(settings.server_secret(), "invitation", user_name(), until)
        with suppress(OSError):
            print(f"Watch at {url}\nPlay at  {url}/signin?pass={invitation}", flush=True)
    log.info("ready", services=list(names), **where)


async def _drained(life: Lifetime, work: asyncio.Future[None]) -> None:
    """Wait for the work, which once told to stop has a while to finish the batch in hand."""
    await life.until_stopped(asyncio.wait([work]))
    await asyncio.wait([work], timeout=DRAIN_SECONDS)
    work.cancel()
    with suppress(asyncio.CancelledError):
        await work


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    """Refuses a schema that is not ours. SQLite's is made or upgraded without asking."""
    url = settings.database()
    store = connect(url)
    try:
        try:
            log = await store.read(identity.read)
        except OldSchemaError:
            if not url.lower().startswith("sqlite"):
                raise
            log = await upgrade_database(store, lambda: settings.server_secret(may_generate=True))
        yield Database(
            settings, store, log, Ledger(store, log.partitions, most_open=settings.max_open_matches)
        )
    finally:
        await store.close()
