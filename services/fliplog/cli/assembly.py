"""Giving each service its store, its queue and its secrets."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from prometheus_client.core import Metric

from fliplog.arena.service import ArenaService
from fliplog.bot.service import BotWorker, TokenSource
from fliplog.cli.database import Database
from fliplog.cli.queues import make_queue
from fliplog.command.service import CommandService
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.ledger.founding import register_house_bots
from fliplog.projector.service import Projector
from fliplog.protocol.signatures import agent_of, token_of
from fliplog.queue.contract import Queue
from fliplog.runtime.errors import UsageError
from fliplog.runtime.front import Front
from fliplog.runtime.lifetime import Lifetime, together
from fliplog.runtime.settings import Settings
from fliplog.store import status
from fliplog.store.contract import Tenancy
from fliplog.store.gauges import gauges
from fliplog.store.identity import confirm


class Plan(NamedTuple):
    """Which services to run. `lasting` is False where they serve one command and then go."""

    names: Collection[str]
    front: Front | None = None
    lasting: bool = True


async def run_services(database: Database, plan: Plan, life: Lifetime) -> None:
    store, identity, settings = database.store, database.identity, database.settings
    secret, occupy = database.secret, partial(store.occupy, tenancy(settings))
    await life.insist("lock", occupy)
    if "command" in plan.names:
        await life.insist("house bots", partial(register_house_bots, database.ledger))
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
        await together(*chosen, _started(life), life.repeat("lock", _Stay(database).check, every=1))
    finally:
        await queue.close()


@dataclass
class _Stay:
    """While our lock was lost with a connection, the log may have been restored."""

    database: Database
    doubtful: bool = True

    async def check(self) -> None:
        store = self.database.store
        self.doubtful |= await store.occupy(tenancy(self.database.settings))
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
    from fliplog.gateway.desk import Desk
    from fliplog.gateway.service import Gateway

    assert plan.front
    settings = database.settings
    desk = Desk(database.store, queue, database.identity, database.secret, settings, life)
    # Without Kafka the gateway shares the other services' process, and so their heartbeat.
    return Gateway(desk, plan.front, relied_on=plan.lasting and bool(settings.kafka)).run()


async def _house_tokens(database: Database) -> Mapping[str, str]:
    streams = await database.ledger.streams.fresh([agent_stream(bot) for bot in HOUSE_BOTS])
    bots = [stream.state for stream in streams.values() if isinstance(stream.state, Agent)]
    secret = database.secret
    return {bot.agent_id: token_of(secret, bot) for bot in bots}


def tenancy(settings: Settings) -> Tenancy:
    return "shared" if settings.kafka else "alone"


async def _survey(database: Database, queue: Queue) -> list[Metric]:
    return gauges(await status.survey(database.store, queue.backlog, bool(database.settings.kafka)))


async def _started(life: Lifetime) -> None:
    """Runs after each service's first step, in which it says what it waits for."""
    life.working("start")
