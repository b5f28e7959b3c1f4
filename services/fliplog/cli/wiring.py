"""Putting services on a store and a queue, for good or for as long as a command needs them."""

import asyncio
import os
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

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
from fliplog.runtime.logs import log
from fliplog.runtime.settings import Settings
from fliplog.runtime.wallclock import now
from fliplog.store import uptime
from fliplog.store.contract import OccupiedError, Tenancy

SERVICES = ("command", "bot", "projector")
DRAIN_SECONDS = 10


def make_queue(settings: Settings, partitions: int | None) -> Queue:
    if not settings.kafka:
        return MemoryQueue(partitions or 1)
    from fliplog.queue.kafka import KafkaQueue
    from fliplog.queue.kafka_connection import Broker

    return KafkaQueue(Broker.from_settings(settings), partitions)


async def serve(settings: Settings, names: Collection[str]) -> None:
    """Run services until SIGTERM or Ctrl-C, waiting for a database or broker that is not up."""
    life = Lifetime()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, life.stop)
    async with AsyncExitStack() as stack:
        if set(names) == {"bot"} and settings.bot_tokens:
            work = _run_bot_without_database(settings, life)
        else:
            work = _open_and_run(stack, settings, names, life)
        life.expect("start")
        await together(_drained(life, asyncio.ensure_future(work)), _announce(life, names))


@asynccontextmanager
async def services_at_hand(database: Database) -> AsyncIterator[None]:
    """Use the services that are running, or else run our own until the block ends."""
    if await _are_running(database):
        yield
        return
    life, user = Lifetime(), asyncio.current_task()
    assert user
    life.expect("start")
    running = asyncio.create_task(run_services(database, SERVICES, life))
    running.add_done_callback(lambda _: life.running and user.cancel())
    try:
        await life.ready()
        yield
    finally:
        life.stop()
        await _drained(life, running)


async def run_services(database: Database, names: Collection[str], life: Lifetime) -> None:
    store, log_identity, settings = database.store, database.identity, database.settings
    secret, occupy = database.secret, partial(store.occupy, _tenancy(settings))
    await life.insist("lock", occupy)
    await life.insist("start", partial(register_house_bots, database.ledger))
    queue = make_queue(settings, log_identity.partitions)
    # Readers come before the projector, whose first act is to offer every open turn.
    services: dict[str, Callable[[], Awaitable[None]]] = {
        "command": lambda: CommandService(store, queue, log_identity, secret).run(life),
        "bot": lambda: _bot(settings, queue, partial(_house_tokens, database)).run(life),
        "projector": lambda: Projector(store, queue, log_identity, secret).run(life),
    }
    try:
        chosen = [start() for name, start in services.items() if name in names]
        await together(*chosen, life.repeat("lock", occupy, every=1))
    finally:
        await queue.close()


async def _open_and_run(
    stack: AsyncExitStack, settings: Settings, names: Collection[str], life: Lifetime
) -> None:
    database = await life.insist(
        "database", lambda: stack.enter_async_context(open_database(settings))
    )
    await run_services(database, names, life)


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


async def _house_tokens(database: Database) -> Mapping[str, str]:
    streams = await database.ledger.streams.fresh([agent_stream(bot) for bot in HOUSE_BOTS])
    bots = [stream.state for stream in streams.values() if isinstance(stream.state, Agent)]
    secret = database.secret
    return {bot.agent_id: token_of(secret, bot) for bot in bots}


async def _are_running(database: Database) -> bool:
    try:
        await database.store.occupy(_tenancy(database.settings))
    except OccupiedError:
        return True
    down = (await database.store.read(uptime.read, now())).down
    return bool(database.settings.kafka) and down.isdisjoint(SERVICES)


def _tenancy(settings: Settings) -> Tenancy:
    return "shared" if settings.kafka else "alone"


async def _announce(life: Lifetime, names: Collection[str]) -> None:
    if await life.ready():
        log.info("ready", services=list(names))


async def _drained(life: Lifetime, work: asyncio.Future[None]) -> None:
    """Wait for the work, which once told to stop has a while to finish the batch in hand."""
    await life.until_stopped(asyncio.wait([work]))
    await asyncio.wait([work], timeout=DRAIN_SECONDS)
    work.cancel()
    with suppress(asyncio.CancelledError):
        await work
