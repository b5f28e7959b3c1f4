"""Putting services on a store and a queue, for good or for as long as a command needs them."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

from fliplog.bot.service import BotWorker, TokenSource
from fliplog.cli.database import Database, open_database
from fliplog.command.service import CommandService
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.ledger.founding import register_house_bots
from fliplog.projector.service import Projector
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.queue.contract import Queue
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.errors import UsageError
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.listener import listen, url_of
from fliplog.runtime.logs import log
from fliplog.runtime.settings import Settings
from fliplog.runtime.wallclock import now
from fliplog.store import instances, uptime
from fliplog.store.contract import OccupiedError, Tenancy
from fliplog.store.identity import confirm

SERVICES = ("command", "bot", "gateway", "projector")
DRAIN_SECONDS = 10
STARTING_MS = 10_000


class Plan(NamedTuple):
    """Which services to run. `lasting` is False where they serve one command and then go."""

    names: Collection[str]
    listener: socket.socket | None = None
    lasting: bool = True


def make_queue(settings: Settings, partitions: int | None) -> Queue:
    if not settings.kafka:
        return MemoryQueue(partitions or 1)
    from fliplog.queue.kafka import KafkaQueue
    from fliplog.queue.kafka_connection import Broker

    return KafkaQueue(Broker.from_settings(settings), partitions)


async def serve(settings: Settings, names: Collection[str], host: str, port: int) -> None:
    """Run services until SIGTERM or Ctrl-C, waiting for a database or broker that is not up."""
    life = Lifetime()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, life.stop)
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listen(host, port)) if "gateway" in names else None
        if set(names) == {"bot"} and settings.bot_tokens:
            work = _run_bot_without_database(settings, life)
        else:
            work = _open_and_run(stack, settings, Plan(names, listener), life)
        life.expect("start")
        where = {"url": url_of(listener)} if listener else {}
        await together(_drained(life, asyncio.ensure_future(work)), _announce(life, names, where))


@asynccontextmanager
async def services_at_hand(database: Database) -> AsyncIterator[str]:
    """A gateway's URL. Whichever services are not running, we run until the block ends."""
    missing, url = await _missing(database)
    if not missing:
        yield url
        return
    async with running(database, missing) as own_url:
        yield url or own_url


@asynccontextmanager
async def running(database: Database, names: Collection[str]) -> AsyncIterator[str]:
    """Run services beside the block, which is cancelled if they fail. Gives the gateway's URL."""
    life, user = Lifetime(), asyncio.current_task()
    assert user
    life.expect("start")
    with listen("127.0.0.1", 0) as listener:
        url, plan = url_of(listener), Plan(names, listener, lasting=False)
        work = asyncio.create_task(run_services(database, plan, life))
        work.add_done_callback(lambda _: life.running and user.cancel())
        try:
            await life.ready()
            yield url
        finally:
            life.stop()
            await _drained(life, work)


async def run_services(database: Database, plan: Plan, life: Lifetime) -> None:
    store, identity, settings = database.store, database.identity, database.settings
    secret, occupy = database.secret, partial(store.occupy, _tenancy(settings))
    await life.insist("lock", occupy)
    await life.insist("start", partial(register_house_bots, database.ledger))
    queue = make_queue(settings, identity.partitions)
    # Readers come before the projector, whose first act is to offer every open turn.
    services: dict[str, Callable[[], Awaitable[None]]] = {
        "command": lambda: CommandService(
            store, queue, identity, secret, settings.max_open_matches
        ).run(life),
        "bot": lambda: _bot(settings, queue, partial(_house_tokens, database)).run(life),
        "gateway": lambda: _gateway(database, queue, plan, life),
        "projector": lambda: Projector(store, queue, identity, secret).run(life),
    }
    try:
        chosen = [start() for name, start in services.items() if name in plan.names]
        await together(*chosen, life.repeat("lock", partial(_stay, database), every=1))
    finally:
        await queue.close()


async def _stay(database: Database) -> None:
    """While our lock was lost with a connection, the log may have been restored."""
    await database.store.occupy(_tenancy(database.settings))
    await database.store.read(confirm, database.identity)


async def _open_and_run(
    stack: AsyncExitStack, settings: Settings, plan: Plan, life: Lifetime
) -> None:
    database = await life.insist(
        "database", lambda: stack.enter_async_context(open_database(settings))
    )
    await run_services(database, plan, life)


async def _run_bot_without_database(settings: Settings, life: Lifetime) -> None:
    assert settings.bot_tokens
    given = settings.bot_tokens.get_secret_value().replace(",", " ").split()
    tokens = {agent_of(token) or "": token for token in given}
    if not tokens or not tokens.keys() <= set(HOUSE_BOTS):
        raise UsageError("FLIPLOG_BOT_TOKENS holds house bots' tokens, with commas between them.")
    queue = make_queue(settings, None)
    try:
        life.working("start")
        await _bot(settings, queue, lambda: asyncio.sleep(0, tokens)).run(life)
    finally:
        await queue.close()


def _bot(settings: Settings, queue: Queue, tokens: TokenSource) -> BotWorker:
    return BotWorker(queue, tokens, settings.bot_thinkers or min(os.cpu_count() or 1, 8))


def _gateway(database: Database, queue: Queue, plan: Plan, life: Lifetime) -> Awaitable[None]:
    from fliplog.gateway.desk import Desk
    from fliplog.gateway.service import Gateway

    assert plan.listener
    settings = database.settings
    desk = Desk(database.store, queue, database.identity, database.secret, settings, life)
    # Without Kafka the gateway shares the other services' process, and so their heartbeat.
    return Gateway(desk, plan.listener, relied_on=plan.lasting and bool(settings.kafka)).run()


async def _house_tokens(database: Database) -> Mapping[str, str]:
    streams = await database.ledger.streams.fresh([agent_stream(bot) for bot in HOUSE_BOTS])
    bots = [stream.state for stream in streams.values() if isinstance(stream.state, Agent)]
    secret = database.secret
    return {bot.agent_id: token_of(secret, bot) for bot in bots}


async def _missing(database: Database) -> tuple[Collection[str], str]:
    """The services that no one runs, and the URL of a gateway that someone does."""
    store, settings = database.store, database.settings
    gives_up_at = now() + STARTING_MS
    while True:
        gateways = await store.read(instances.alive, "gateway", now())
        url = gateways[0].address if gateways else ""
        try:
            await store.occupy(_tenancy(settings))
            break
        except OccupiedError:
            if url:
                return (), url
            if now() > gives_up_at:
                raise
            await asyncio.sleep(0.2)
    if not settings.kafka:
        return SERVICES, ""
    down = (await store.read(uptime.read, now())).down - {"gateway"}
    return down if url else {*down, "gateway"}, url


def _tenancy(settings: Settings) -> Tenancy:
    return "shared" if settings.kafka else "alone"


async def _announce(life: Lifetime, names: Collection[str], where: Mapping[str, str]) -> None:
    if await life.ready():
        log.info("ready", services=list(names), **where)


async def _drained(life: Lifetime, work: asyncio.Future[None]) -> None:
    """Wait for the work, which once told to stop has a while to finish the batch in hand."""
    await life.until_stopped(asyncio.wait([work]))
    await asyncio.wait([work], timeout=DRAIN_SECONDS)
    work.cancel()
    with suppress(asyncio.CancelledError):
        await work
