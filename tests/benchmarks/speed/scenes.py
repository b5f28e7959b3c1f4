"""Fliplog's own runs. Each gives its figures as lists, with one entry for each repeat."""

import asyncio
import re
import time
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from statistics import median, quantiles

from deploy.stack.services import Service
from fliplog.application.setup import upgrade_database
from fliplog.bootstrap import open_database
from fliplog.command.service import CommandService
from fliplog.projector.service import Projector
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime import logs
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.process import run_loop, tune_gc
from fliplog.runtime.settings import Settings
from fliplog.store.connection import connect
from tests.benchmarks.speed import web
from tests.benchmarks.speed.agents import Agents

SECRET = "a secret for benchmarks"
LIVE, CROWD, LONE_GAMES, IDLE_SECONDS = 500, 10_000, 5, 10
SERVICES = ("command", "projector", "bot", "gateway", "arena")


def perform(scene, *args):
    outcome = scene(*args)
    return run_loop(outcome) if asyncio.iscoroutine(outcome) else outcome


@asynccontextmanager
async def opened(url):
    logs.configure("warning")
    store = connect(url)
    await upgrade_database(store, lambda: SECRET)
    await store.close()
    async with open_database(Settings(database_url=url, secret=SECRET)) as database:
        yield database


@asynccontextmanager
async def in_process(url, projecting=True):
    """The services as `fliplog serve` runs them, on a queue that the agents can reach."""
    async with opened(url) as database:
        store, identity, life = database.store, database.identity, Lifetime()
        await store.acquire_lock("alone")
        queue = MemoryQueue(identity.partitions)
        services = [CommandService(store, queue, identity, SECRET, CROWD)]
        services += [Projector(store, queue, identity, SECRET)] * projecting
        work = asyncio.gather(*(service.run(life) for service in services))
        await life.ready()
        tune_gc()
        try:
            yield await Agents(database, queue).register()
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


async def command_alone(url, repeats):
    async with in_process(url, False) as agents, agents.queue.subscribe("receipts", None) as heard:
        return {"command": [await agents.answer_receipts(heard, LIVE) for _ in range(repeats)]}


async def loop(url, repeats, name="loop"):
    async with in_process(url) as agents, agents.queue.subscribe("turns", None) as turns:
        return {name: [await agents.answer_turns(turns, LIVE) for _ in range(repeats)]}


async def signed_loop(url, repeats, live=LIVE):
    """The loop when every agent has its own key. Their signing is not timed; our checking is."""
    async with in_process(url) as agents, agents.queue.subscribe("turns", None) as turns:
        await agents.set_keys()
        return {"signed": [await agents.answer_turns(turns, live) for _ in range(repeats)]}


async def crowd(url):
    """All the services and the agents share this process, so its memory bounds each one's."""
    async with in_process(url) as agents, agents.queue.subscribe("turns", None) as turns:
        return {"crowd": [await agents.answer_turns(turns, CROWD)], "crowdMb": [peak_mb("self")]}


async def lone_match(url, repeats):
    async with (
        in_process(url) as agents,
        agents.queue.subscribe("turns", None) as turns,
        agents.queue.subscribe("receipts", None) as receipts,
    ):
        runs = [await agents.time_each_move(turns, receipts, LONE_GAMES) for _ in range(repeats)]
    return spread("receipt", [run[0] for run in runs]) | spread("turn", [run[1] for run in runs])


async def through_kafka(url, repeats, folder, bootstrap):
    each = {name: ("run", name) for name in SERVICES}
    async with opened(url) as database:
        queue = KafkaQueue(Broker(bootstrap), database.identity.partitions)
        await queue.prepare()
        async with (
            processes(url, folder, each, FLIPLOG_KAFKA=bootstrap) as services,
            queue.subscribe("turns", None) as turns,
        ):
            idle = await idle_percent(services.values())
            # The loop has no use for these two, and the peer has nothing like them.
            for name in ("bot", "gateway", "arena"):
                services.pop(name).stop()
            tune_gc()
            agents = await Agents(database, queue).register()
            await agents.answer_turns(turns, LIVE)  # The broker's JIT compiler needs a warm-up.
            rates = [await agents.answer_turns(turns, LIVE) for _ in range(repeats)]
            await agents.time_each_move(turns, None, 6 * LONE_GAMES)
            runs = [
                (await agents.time_each_move(turns, None, LONE_GAMES))[1] for _ in range(repeats)
            ]
            megabytes = max(peak_mb(service.pid) for service in services.values())
        await queue.close()
    figures = {"kafka": rates, "kafkaMb": [megabytes], "serviceIdle": [max(idle)]}
    return figures | spread("kafkaTurn", runs)


async def over_http(url, repeats, folder):
    async with opened(url) as database, processes(url, folder, {"serve": ["serve"]}) as started:
        idle = await idle_percent(started.values())
        address = started["serve"].url
        agents = await Agents(database, None).register()
        rates = [await web.moves_a_second(address, agents) for _ in range(repeats)]
    return {"http": rates, "serveIdle": idle}


def spread(name, runs):
    """Each run's median and 99th percentile, in milliseconds."""
    return {
        f"{name}P50": [1000 * median(run) for run in runs],
        f"{name}P99": [1000 * quantiles(run, n=100)[-1] for run in runs],
    }


async def idle_percent(services):
    await asyncio.sleep(2)
    before, began = [_cpu_seconds(service.pid) for service in services], time.perf_counter()
    await asyncio.sleep(IDLE_SECONDS)
    seconds = time.perf_counter() - began
    return [
        100 * (_cpu_seconds(s.pid) - b) / seconds for s, b in zip(services, before, strict=True)
    ]


def peak_mb(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def _cpu_seconds(pid):
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9
