"""Fliplog's own runs. Each yields its figures by name, as soon as it has them."""

import asyncio
import re
import secrets
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from deploy.stack.services import Service
from fliplog.bootstrap import open_database
from fliplog.command.service import CommandService
from fliplog.features.accounts.agents import open_inbox
from fliplog.features.operations.setup import upgrade_database
from fliplog.projector.service import Projector
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime import logs
from fliplog.runtime.collector import tune_gc
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect
from tests.benchmarks.speed import web
from tests.benchmarks.speed.agents import Agents
from tests.benchmarks.speed.games import games
from tests.benchmarks.speed.inboxes import subscribe
from tests.benchmarks.speed.sizes import FULL
from tests.benchmarks.speed.spread import spread

SECRET = "the secret for benchmarks, which guards nothing"
SERVICES = ("command", "projector", "bot", "gateway", "arena")


@asynccontextmanager
async def opened(url, **settings):
    logs.configure("warning")
    store = connect(url)
    await upgrade_database(store, lambda: SECRET)
    await store.close()
    async with open_database(
        load_settings(database_url=url, secret=SECRET, **settings)
    ) as database:
        yield database


@asynccontextmanager
async def in_process(url, size=FULL, projecting=True):
    """The services as `fliplog serve` runs them, on a queue that the agents can reach."""
    async with opened(url) as database:
        games(1)  # Preparing them later would hold up the services in mid-transaction.
        store, identity, life = database.store, database.identity, Lifetime()
        await store.acquire_lock("alone")
        queue = MemoryQueue(identity.partitions)
        services = [CommandService(store, queue, identity, SECRET, life.stalls, size.crowd)]
        services += [Projector(store, queue, identity, SECRET)] * projecting
        work = asyncio.gather(*(service.run(life) for service in services))
        await life.ready()
        tune_gc()
        try:
            yield await Agents(database, queue).register(size.pairs)
        finally:
            life.stop()
            await work


@asynccontextmanager
async def processes(url, folder, commands, **more):
    """`fliplog` commands as processes of their own, by name."""
    env = {"FLIPLOG_DATABASE_URL": url, "FLIPLOG_SECRET": SECRET, "FLIPLOG_HOME": folder, **more}
    async with AsyncExitStack() as stack:
        started = {}
        for name, args in commands.items():
            service = Service([*args, "--port", "0"], env, Path(folder, f"{name}.log"))
            stack.callback(service.stop)
            service.start(wait=False)
            started[name] = service
        for service in started.values():
            service.wait_ready()
        yield started


@asynccontextmanager
async def on_kafka(size, url, folder, bootstrap, names):
    """These services as processes, on topics of their own: the broker, agents and services."""
    broker = Broker(bootstrap, f"bench-{secrets.token_hex(3)}")
    env = {"FLIPLOG_KAFKA": bootstrap, "FLIPLOG_TOPIC_PREFIX": broker.prefix}
    async with opened(url, kafka=bootstrap, topic_prefix=broker.prefix) as database:
        queue = KafkaQueue(broker, database.identity.partitions)
        await queue.prepare()
        async with processes(url, folder, {n: ("run", n) for n in names}, **env) as services:
            yield broker, await Agents(database, queue).register(size.pairs), services
        await queue.close()


async def command_alone(size, url):
    async with (
        in_process(url, size, projecting=False) as agents,
        agents.queue.subscribe("receipts", None) as receipts,
    ):
        yield {"command": await agents.answer_receipts(receipts, size.live)}


async def loop(size, url, name="loop"):
    async with in_process(url, size) as agents, agents.queue.subscribe("turns", None) as turns:
        yield {name: await agents.answer_turns(turns, size.live)}


async def signed_loop(size, url):
    """The loop when every agent has its own key. Their signing is not timed; our checking is."""
    async with in_process(url, size) as agents, agents.queue.subscribe("turns", None) as turns:
        await agents.set_keys()
        yield {"signed": await agents.answer_turns(turns, size.live)}


async def crowd(size, url):
    """All the services and the agents share this process, so its memory bounds each one's."""
    async with in_process(url, size) as agents, agents.queue.subscribe("turns", None) as turns:
        yield {"crowd": await agents.answer_turns(turns, size.crowd), "crowdMb": peak_mb("self")}


async def throng(size, url):
    """As `crowd`, with more matches and only their first moves."""
    async with in_process(url, size) as agents, agents.queue.subscribe("turns", None) as turns:
        rate = await agents.answer_turns(turns, size.throng, size.throng_plies)
        yield {"throng": rate, "throngMb": peak_mb("self")}


async def lone_match(size, url):
    async with (
        in_process(url, size) as agents,
        agents.queue.subscribe("turns", None) as turns,
        agents.queue.subscribe("receipts", None) as receipts,
    ):
        to_receipt, to_turn = await agents.time_each_move(turns, receipts, size.lone_games)
        yield spread("receipt", to_receipt) | spread("turn", to_turn)


async def through_kafka(size, url, folder, bootstrap):
    async with (
        on_kafka(size, url, folder, bootstrap, SERVICES) as (_, agents, services),
        agents.queue.subscribe("turns", None) as turns,
    ):
        yield {"serviceIdle": max(await idle_percent(services.values(), size))}
        # The loop has no use for these, and the peer has nothing like them.
        for name in ("bot", "gateway", "arena"):
            services.pop(name).stop()
        await warm_up(agents, turns, size)
        yield {"kafka": await agents.answer_turns(turns, size.live)}
        await agents.time_each_move(turns, None, 6 * size.lone_games)
        yield spread("kafkaTurn", (await agents.time_each_move(turns, None, size.lone_games))[1])
        yield {"kafkaMb": max(peak_mb(service.pid) for service in services.values())}


async def inboxes(size, url, folder, bootstrap):
    """The same agents and services, first on the shared topics and then with an inbox each."""
    async with on_kafka(size, url, folder, bootstrap, ("command", "projector")) as started:
        broker, agents, _ = started
        async with agents.queue.subscribe("turns", None) as turns:
            await warm_up(agents, turns, size)
            yield {"shared": await agents.answer_turns(turns, size.live)}
        for pair in agents.pairs:
            await asyncio.gather(*(open_inbox(agents.database, name) for name in pair.values()))
        async with subscribe(broker, agents.tokens) as turns:
            await warm_up(agents, turns, size)
            turns.read.clear()
            yield {"inbox": await agents.answer_turns(turns, size.live)}
        # The shared topics carry every message of every inbox.
        counts = {"inboxRead": max(turns.read.values()), "sharedHeld": turns.read.total()}
        yield counts | {"foreign": turns.foreign}


async def warm_up(agents, turns, size):
    """Play unmeasured rounds: a new broker's JIT compiler takes a quarter of the machine."""
    for _ in range(size.warm_ups):
        await agents.answer_turns(turns, size.live)


async def through_gateway(size, url, folder):
    ways = {
        "socket": (web.on_socket, size.live),
        "socketOne": (web.on_socket, size.pairs),
        "http": (web.on_http, size.pairs),
        "client": (web.with_client, size.pairs),
    }
    async with opened(url) as database, processes(url, folder, {"serve": ["serve"]}) as started:
        yield {"serveIdle": max(await idle_percent(started.values(), size))}
        for name, (play, count) in ways.items():
            agents = await Agents(database, None).register(size.pairs)
            yield {name: await web.moves_a_second(play, started["serve"].url, agents, count)}


async def idle_percent(services, size):
    await asyncio.sleep(min(2, size.idle_seconds))
    before, began = [_cpu_seconds(service.pid) for service in services], time.perf_counter()
    await asyncio.sleep(size.idle_seconds)
    seconds = time.perf_counter() - began
    return [
        100 * (_cpu_seconds(s.pid) - b) / seconds for s, b in zip(services, before, strict=True)
    ]


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def _cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9
