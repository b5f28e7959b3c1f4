"""The faults and their schedule. Each undoes itself, and may say how it differed from its plan."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from random import Random
from statistics import mode
from typing import NamedTuple

import asyncpg

from deploy.stack.kafka_cluster import BROKERS
from tests.chaos.readers import READERS, read_heavily
from tests.chaos.rig import SERVICES, SPARE
from tests.support.wrong_clock import HOUR_MS

MEAN_GAP, MEAN_BRIEF_GAP = 1.5, 0.7
PHASE = 25
"""So many faults of any kind come in a row, and then, after a calm, so many brief ones.

The clocks stand still for most of the first phase. It is the second that tests a short credit.
"""
ANYTHING = (*SERVICES, "broker", "postgres")
WRITERS = ("projector", "gateway", "arena")
"""These check in by a transaction of several statements. An append is only one."""
ON_KAFKA = ("command", "projector", "bot", "gateway")
ON_POSTGRES = ("command", *WRITERS)
GROUP_SESSION = 6
"""The seconds after which Kafka drops a silent member of one of our groups."""
_NO_POSTGRES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
_SESSIONS = "FROM pg_stat_activity WHERE usename = $1"


class Fault(NamedTuple):
    """`number` picks an instance. `gap` is the seconds since the fault before it began.

    `skew_ms` is for a step of a clock. One that comes `after_calm` waits until the clocks run.
    """

    strike: Callable
    service: str
    number: int
    broker: int
    seconds: float
    gap: float
    skew_ms: int = 0
    after_calm: bool = False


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


async def pause_briefly(rig, fault):
    """For too short a time to leave a gap in the heartbeats."""
    async with _claim_any(rig, fault) as process:
        process.pause()
        await asyncio.sleep(fault.seconds)
        process.resume()


async def step_clock(rig, fault):
    """The wall clock stays so until its next step, across restarts too."""
    if fault.service == "broker":
        clock = rig.kafka.clocks[fault.broker]
    elif fault.service == "postgres":
        clock = rig.postgres.clocks[rig.postgres.primary]
    else:
        clock = rig.instances[fault.service][fault.number].clock
    rig.journal.note(f"that clock goes from {clock.skew_ms:+} ms to {fault.skew_ms:+} ms")
    clock.step(fault.skew_ms - clock.skew_ms)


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
    return None if sum(proxy.cut() for proxy in rig.kafka.proxies) else "missed"


async def cut_http(rig, _):
    return None if sum(proxy.cut() for proxy in rig.gateway_proxies) else "missed"


async def silent_postgres(rig, fault):
    return await _silence(rig, fault, rig.postgres.proxies)


async def silent_kafka(rig, fault):
    return await _silence(rig, fault, rig.kafka.proxies)


async def isolate_from_kafka(rig, fault):
    """No instance of one service hears from any broker, on old connections or new."""
    instances, proxies = rig.instances[fault.service], rig.kafka.proxies
    barred = []

    def bars(link):
        if any(link.client_port in each.client_ports() for each in instances):
            barred.append(link)
        return link in barred

    for proxy in proxies:
        proxy.barriers.append(bars)
    for link in (link for each in instances for link in each.links(proxies)):
        link.silent = True
        barred.append(link)
    await asyncio.sleep(GROUP_SESSION + fault.seconds)
    for proxy in proxies:
        proxy.barriers.remove(bars)
    for link in barred:
        link.cut()
    return None if any(link.swallowed for link in barred) else "missed"


async def heavy_readers(rig, fault):
    in_play = []
    with suppress(*_NO_POSTGRES):
        async with _session(rig) as session:
            in_play = [row[0] for row in await session.fetch("SELECT match_id FROM turns")]
    ports = [gateway.port for gateway in rig.instances["gateway"][:SPARE]]
    answers = await read_heavily(ports, in_play, 2 + fault.seconds)
    for reader, status in answers:
        if status not in (200, 429, 503):
            rig.failures.append(f"a heavy reader's {reader} was answered {status}")
    served = {reader for reader, status in answers if status == 200}
    return None if served == READERS else "missed"


async def kill_broker(rig, fault):
    async with _brokers_in_sync(rig):
        with rig.down(f"broker {fault.broker}"):
            await _crash(rig.kafka.brokers[fault.broker], fault.seconds / 2)


async def kill_postgres(rig, fault):
    async with rig.claims[rig.postgres]:
        with rig.down("Postgres"):
            await _crash(rig.postgres.primary, 1.5 * fault.seconds)


async def pause_broker(rig, fault):
    broker = rig.kafka.brokers[fault.broker]
    async with _brokers_in_sync(rig):
        with rig.down(f"broker {fault.broker}"):
            broker.pause()
            await asyncio.sleep(fault.seconds)
            broker.resume()


async def failover(rig, fault):
    """The new primary acknowledges nothing until the old one is its synchronous standby."""
    pair = rig.postgres
    async with rig.claims[pair]:
        old, new = pair.primary, pair.standby
        await asyncio.to_thread(old.wait_for_standby, "sync")
        hit = any(proxy.links for proxy in pair.proxies if proxy.target == old.port)
        with rig.down(f"the primary on port {old.port}"):
            await asyncio.to_thread(old.kill)
            await asyncio.sleep(fault.seconds / 4)
            await asyncio.to_thread(new.promote, alone=False)
            pair.primary, pair.standby = new, old
            await asyncio.to_thread(old.follow, new, synchronous=True)
    return None if hit else "missed"


async def lost_leader(rig, _):
    """The broker that leads most of the commands stays dead until others lead them."""
    cluster = rig.kafka.cluster
    async with _brokers_in_sync(rig):
        leader = mode(each.leader for each in await _commands(rig))
        with rig.down(f"broker {cluster.brokers.index(leader)}, a leader,"):
            await asyncio.to_thread(leader.kill)
            hit = await _commands_come_to(rig, lambda each: each.leader not in (leader, None))
        await asyncio.to_thread(leader.start)
    return None if hit else "missed"


async def frozen_follower(rig, _):
    """A broker that leads nothing hides new commands, until it is no longer counted in sync."""
    cluster = rig.kafka.cluster
    async with _brokers_in_sync(rig):
        led = Counter(each.leader for each in await cluster.partitions())
        follower = min(cluster.brokers, key=led.__getitem__)
        name = f"broker {cluster.brokers.index(follower)}"
        if led[follower]:
            rig.journal.note(f"{name} is restarted, so that it leads nothing")
            await cluster.demote(follower)
        follows = all(
            follower in each.in_sync and follower is not each.leader
            for each in await _commands(rig)
        )
        with rig.down(f"{name}, a follower,"):
            follower.pause()
            dropped = await _commands_come_to(rig, lambda each: follower not in each.in_sync)
            follower.resume()
    return None if follows and dropped else "missed"


KINDS = {
    kill: (18, SERVICES),
    pause: (12, SERVICES),
    pause_briefly: (3, ANYTHING),
    step_clock: (5, ANYTHING),
    pause_in_transaction: (9, WRITERS),
    kill_in_transaction: (7, ("command", "projector")),
    scale_up: (5, SERVICES),
    scale_down: (7, SERVICES),
    cut_postgres: (8, SERVICES),
    cut_kafka: (5, ("everyone",)),
    cut_http: (4, ("everyone",)),
    heavy_readers: (2, ("gateway",)),
    silent_postgres: (3, ON_POSTGRES),
    silent_kafka: (3, ON_KAFKA),
    isolate_from_kafka: (2, ON_KAFKA),
    kill_broker: (1, ("broker",)),
    kill_postgres: (1, ("postgres",)),
    pause_broker: (1, ("broker",)),
    failover: (2, ("postgres",)),
    lost_leader: (1, ("broker",)),
    frozen_follower: (1, ("broker",)),
}
"""How many of 100 faults in replicated first phases are of each kind, and what it may strike."""
NEED_REPLICAS = (failover, lost_leader, frozen_follower)


def kinds(replicated=False):
    return [kind for kind in KINDS if replicated or kind not in NEED_REPLICAS]


def schedule(count, seed, replicated=False):
    """Every kind comes once before any comes twice."""
    chance, possible = Random(seed), kinds(replicated)
    deck = [kind for kind in possible for _ in range(KINDS[kind][0])]
    drawn = chance.sample(possible, len(possible))
    while len(drawn) < count:
        drawn += chance.sample(deck, len(deck))
    faults = []
    for number in range(count):
        is_brief = number // PHASE % 2
        kind = chance.choice((pause_briefly, step_clock)) if is_brief else drawn.pop(0)
        seconds = chance.triangular(0.2, 8, 1)
        faults.append(
            Fault(
                kind,
                chance.choice(KINDS[kind][1]),
                chance.randrange(2),
                chance.randrange(BROKERS if replicated else 1),
                _spread(chance, 0.05, 1.4) if kind is pause_briefly else seconds,
                chance.uniform(0, 2 * (MEAN_BRIEF_GAP if is_brief else MEAN_GAP)),
                chance.choice((-1, 1))
                * chance.choice((0, 2000, int(_spread(chance, 100, HOUR_MS)), HOUR_MS)),
                after_calm=bool(is_brief) and number % PHASE == 0,
            )
        )
    return faults


def one_at_a_time(seed, replicated=False):
    """Each kind on each of its targets, and a calm after each, to show the slowest recovery."""
    chance = Random(seed)
    return [
        Fault(
            kind,
            target,
            number=chance.randrange(2),
            broker=chance.randrange(BROKERS if replicated else 1),
            seconds=_spread(chance, 0.2, 1.4 if kind is pause_briefly else 8),
            gap=chance.random(),
            skew_ms=chance.choice((-HOUR_MS, HOUR_MS)),
            after_calm=True,
        )
        for kind in kinds(replicated)
        for target in KINDS[kind][1]
    ]


def _spread(chance, least, most):
    """A number that is as likely to be in any one order of magnitude as in another."""
    return math.exp(chance.uniform(math.log(least), math.log(most)))


@asynccontextmanager
async def _claim_any(rig, fault):
    if fault.service == "broker":
        async with rig.claims[rig.kafka]:
            yield rig.kafka.brokers[fault.broker]
    elif fault.service == "postgres":
        async with rig.claims[rig.postgres]:
            yield rig.postgres.primary
    else:
        async with rig.claim(fault.service, fault.number) as instance:
            yield instance


async def _crash(server, seconds):
    await asyncio.to_thread(server.kill)
    await asyncio.sleep(seconds)
    await asyncio.to_thread(server.start)


async def _silence(rig, fault, proxies):
    """The instance's present connections stay silent for good, as when a firewall forgets them."""
    async with rig.claim(fault.service, fault.number) as instance:
        links = instance.links(proxies)
        for link in links:
            link.silent = True
        await asyncio.sleep(2 + fault.seconds)
    return None if any(link.swallowed for link in links) else "missed"


@asynccontextmanager
async def _brokers_in_sync(rig):
    """A claim on the brokers, once all are whole again: two down at once would be another fault."""
    async with rig.claims[rig.kafka]:
        if rig.kafka.cluster:
            await rig.kafka.cluster.wait_in_sync()
        yield


async def _commands(rig):
    return await rig.kafka.cluster.partitions(f"{rig.cluster.prefix}.commands")


async def _commands_come_to(rig, condition):
    """Whether every partition of the commands topic meets the condition within a minute."""
    with suppress(TimeoutError):
        async with asyncio.timeout(60):
            while not all(map(condition, await _commands(rig))):
                await asyncio.sleep(0.3)
            return True
    return False


@asynccontextmanager
async def _session(rig):
    session = await asyncpg.connect(
        rig.postgres.primary.url(rig.database), timeout=5, command_timeout=5
    )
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
