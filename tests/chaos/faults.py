"""The faults and their schedule. Each undoes itself, and may say how it differed from its plan."""

import asyncio
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from random import Random
from typing import NamedTuple

import asyncpg

from tests.chaos.rig import SERVICES, SPARE

MEAN_GAP = 1.5
WRITERS = ("projector", "gateway", "arena")
"""These check in by a transaction of several statements. An append is only one."""
_NO_POSTGRES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
_SESSIONS = "FROM pg_stat_activity WHERE usename = $1"


class Fault(NamedTuple):
    """`gap` is the seconds since the fault before it began."""

    strike: Callable
    service: str
    number: int
    seconds: float
    gap: float


async def kill(rig, fault):
    async with rig.claim(fault.service, fault.number) as instance:
        await asyncio.to_thread(instance.kill)
        await asyncio.sleep(fault.seconds / 2)
        await rig.start(instance)


async def pause(rig, fault):
    async with rig.claim(fault.service, fault.number) as instance:
        instance.pause()
        await asyncio.sleep(fault.seconds)
        instance.resume()


async def pause_in_transaction(rig, fault):
    """It is frozen as it checks in, holding whatever rows it has written."""
    async with rig.claim(fault.service, fault.number) as instance:
        hit = False
        with suppress(*_NO_POSTGRES):
            async with _session(rig) as session:
                await _ambush(session, "instances", instance, instance.pause)
                hit = await _shows(session, instance, "state = 'idle in transaction'")
        await asyncio.sleep(fault.seconds)
        instance.resume()
    return None if hit else "missed"


async def kill_in_transaction(rig, fault):
    """Its write is under way: Postgres may commit it, but no one hears of that."""
    table = {"command": "receipts", "projector": "cursors"}[fault.service]
    async with rig.claim(fault.service, fault.number) as instance:
        hit = False
        with suppress(*_NO_POSTGRES):
            async with _session(rig) as session:
                hit = await _ambush(session, table, instance, instance.kill)
        await asyncio.to_thread(instance.kill)
        await rig.start(instance)
    return None if hit else "missed"


async def scale_up(rig, fault):
    async with rig.claim(fault.service, SPARE) as instance:
        await rig.start(instance)
        await asyncio.sleep(fault.seconds)
        await rig.stop(instance)


async def scale_down(rig, fault):
    async with rig.claim(fault.service, fault.number) as instance:
        await rig.stop(instance)
        await asyncio.sleep(fault.seconds)
        await rig.start(instance)


async def cut_postgres(rig, fault):
    role = rig.instances[fault.service][fault.number].role
    with suppress(*_NO_POSTGRES):
        async with _session(rig) as session:
            if await session.fetch(f"SELECT pg_terminate_backend(pid) {_SESSIONS}", role):
                return None
    return "missed"


async def cut_kafka(rig, _):
    return None if rig.kafka_proxy.cut() else "missed"


async def cut_http(rig, _):
    return None if sum(proxy.cut() for proxy in rig.gateway_proxies) else "missed"


async def kill_broker(rig, fault):
    await _crash(rig, rig.kafka, fault.seconds / 2)


async def kill_postgres(rig, fault):
    await _crash(rig, rig.postgres, 1.5 * fault.seconds)


async def pause_broker(rig, fault):
    async with rig.claims[rig.kafka]:
        rig.kafka.pause()
        await asyncio.sleep(fault.seconds)
        rig.kafka.resume()


KINDS = {
    kill: (20, SERVICES),
    pause: (23, SERVICES),
    pause_in_transaction: (10, WRITERS),
    kill_in_transaction: (7, ("command", "projector")),
    scale_up: (6, SERVICES),
    scale_down: (8, SERVICES),
    cut_postgres: (10, SERVICES),
    cut_kafka: (6, ("everyone",)),
    cut_http: (5, ("everyone",)),
    kill_broker: (1, ("broker",)),
    kill_postgres: (2, ("postgres",)),
    pause_broker: (2, ("broker",)),
}
"""How many of every 100 faults are of each kind, and what it may strike."""


def schedule(count, seed):
    """Every kind comes once before any comes twice."""
    chance = Random(seed)
    deck = [kind for kind, (share, _) in KINDS.items() for _ in range(share)]
    kinds = chance.sample(list(KINDS), len(KINDS))
    while len(kinds) < count:
        kinds += chance.sample(deck, len(deck))
    return [
        Fault(
            kind,
            chance.choice(KINDS[kind][1]),
            chance.randrange(2),
            chance.triangular(0.2, 8, 1),
            chance.uniform(0, 2 * MEAN_GAP),
        )
        for kind in kinds[:count]
    ]


async def _crash(rig, server, seconds):
    async with rig.claims[server]:
        await asyncio.to_thread(server.kill)
        await asyncio.sleep(seconds)
        await asyncio.to_thread(server.start)


@asynccontextmanager
async def _session(rig):
    session = await asyncpg.connect(rig.database_url, timeout=5, command_timeout=5)
    try:
        yield session
    finally:
        session.terminate()


async def _ambush(session, table, instance, strike):
    """Lock a table until the instance waits to write to it, and strike then."""
    async with session.transaction():
        await session.execute(f"LOCK {table} IN EXCLUSIVE MODE")
        waiting = await _shows(session, instance, "wait_event_type = 'Lock'")
        strike()
    return waiting


async def _shows(session, instance, condition):
    for _ in range(75):
        await session.execute("SELECT pg_stat_clear_snapshot()")
        if await session.fetch(f"SELECT {_SESSIONS} AND {condition}", instance.role):
            return True
        await asyncio.sleep(0.02)
    return False
