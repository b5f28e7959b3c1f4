"""One run: load, faults, time to recover, and the verdict."""

import asyncio
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from deploy.stack.process import HOST
from fliplog.domain.commands import RegisterAgent
from tests.chaos.checker import Seen, check, check_tree
from tests.chaos.checkpoints import collect_checkpoints
from tests.chaos.journal import explain_timeouts
from tests.chaos.lines import open_lines
from tests.chaos.load import AGENTS, OPERATOR, Load
from tests.chaos.rig import private_rig
from tests.support.arena import until

RECOVERY_SECONDS = 120


class Verdict(NamedTuple):
    failures: list
    struck: Counter
    seen: Seen
    events: list


def trial(servers, directory, faults, seed, module="fliplog.cli", copies=2):
    """The services' logs, `faults.log` and `timeouts.txt` are left in `directory`."""
    with private_rig(servers, directory, module, copies) as rig:
        verdict = asyncio.run(_run(rig, faults, seed))
        try:
            rig.cluster.cli("audit", "verify")
        except AssertionError as refusal:
            verdict.failures.append(f"`fliplog audit verify` failed: {refusal}")
        verdict.failures[:0] = rig.failures + rig.tracebacks()
        return verdict


async def _run(rig, faults, seed):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32))
    tokens, partitions = await _register(rig.cluster)
    urls, seen = [f"http://{HOST}:{proxy.port}" for proxy in rig.gateway_proxies], Seen()
    async with open_lines(rig.cluster, urls, partitions, tokens, seen) as lines:
        load = Load(lines, seen, seed)
        playing = asyncio.create_task(load.run())
        closing = asyncio.Event()
        collecting = asyncio.create_task(collect_checkpoints(urls, seen, closing))
        await until(lambda: seen.steps or playing.done(), RECOVERY_SECONDS)
        struck = await _inflict(rig, faults)
        load.closing = True
        await _in_time(rig, playing, "the clients were still waiting")
        log = await asyncio.to_thread(_read_log, rig)
        stories = explain_timeouts(log, seen.steps, _read_outages(rig), rig.journal.lines)
        (rig.cluster.directory / "timeouts.txt").write_text("".join(f"{s}\n\n" for s in stories))
        await _in_time(rig, load.idle_match(), "the clocks were still stopped")
        closing.set()
        await _in_time(rig, collecting, "the results tree was still not served")
    return Verdict(check(seen, log) + check_tree(seen), struck, seen, log)


async def _register(cluster):
    async with cluster.connect() as arena:
        await arena.order_all([RegisterAgent(OPERATOR, "operator"), *map(RegisterAgent, AGENTS)])
        tokens = {name: await arena.database.token(name) for name in (OPERATOR, *AGENTS)}
        return tokens, arena.database.identity.partitions


async def _inflict(rig, faults):
    """No fault waits for the one before to end. Counts them by kind."""
    struck = Counter()

    async def strike(number, fault):
        name = fault.strike.__name__
        what = f"fault {number}, {name} {fault.service} ({fault.seconds:.1f} s),"
        rig.journal.note(f"{what} begins")
        outcome = await fault.strike(rig, fault)
        rig.journal.note(f"{what} {outcome or 'ends'}")
        struck[name, outcome] += 1

    async with asyncio.TaskGroup() as overlapping:
        for number, fault in enumerate(faults, 1):
            # Few faults can hurt while a server is down, so fewer are spent then.
            await asyncio.sleep(fault.gap * (2 if rig.servers_down else 1))
            overlapping.create_task(strike(number, fault))
    return struck


async def _in_time(rig, job, otherwise):
    """Once a service has failed the verdict is known, and so is not waited for."""
    task, deadline = asyncio.ensure_future(job), time.monotonic() + RECOVERY_SECONDS
    while not (task.done() or rig.failures) and time.monotonic() < deadline:
        await asyncio.wait([task], timeout=0.5)
        await rig.roll_call()
    if task.cancel():
        await asyncio.wait([task])
        rig.failures.append(f"{otherwise} when the run ended")
    else:
        task.result()


def _read_log(rig):
    query = "SELECT body FROM events ORDER BY partition, position"
    return [json.loads(body) for body in rig.postgres.primary.sql(query, rig.database).splitlines()]


def _read_outages(rig):
    """Each outage that the services credited: its service, and its start and end in seconds."""
    rows = rig.postgres.primary.sql("SELECT service, began_at, ended_at FROM outages", rig.database)
    cells = (row.split("|") for row in rows.splitlines())
    return [(service, int(began) / 1000, int(ended) / 1000) for service, began, ended in cells]
