"""One run: load, faults, time to recover, and the verdict."""

import asyncio
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from operator import itemgetter
from typing import NamedTuple

from deploy.stack.process import HOST
from fliplog.domain.commands import RegisterAgent
from tests.chaos.checker import Seen, check, check_tree
from tests.chaos.checkpoints import collect_checkpoints
from tests.chaos.clock_checker import check_calms, check_clocks, credited, timed_turns
from tests.chaos.journal import explain_timeouts
from tests.chaos.lines import open_lines
from tests.chaos.load import AGENTS, OPERATOR, Load
from tests.chaos.rig import private_rig
from tests.support.arena import until

RECOVERY_SECONDS = 120


class Verdict(NamedTuple):
    """`calms` has, for each, the seconds that two abandoned matches in a row took to end."""

    failures: list
    struck: Counter
    seen: Seen
    events: list
    turns: list
    credited: list
    calms: list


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
        load = Load(lines, seen, seed, rig.journal)
        playing = asyncio.create_task(load.run())
        closing = asyncio.Event()
        collecting = asyncio.create_task(collect_checkpoints(urls, seen, closing))
        await until(lambda: seen.steps or playing.done(), RECOVERY_SECONDS)
        struck, calms = Counter(), []
        for phase in _phases(faults):
            await _inflict(rig, phase, struck)
            await _in_time(rig, _calm(rig, load, calms), "the clocks were still stopped")
        load.closing = True
        await _in_time(rig, playing, "the clients were still waiting")
        log, outages = await asyncio.to_thread(_read_log, rig), _read_outages(rig)
        closing.set()
        await _in_time(rig, collecting, "the results tree was still not served")
    turns, spans = list(timed_turns(seen, log)), credited(outages)
    unfair = dict(check_clocks(seen, turns, spans))
    in_seconds = [(cause, began / 1000, ended / 1000) for cause, began, ended in outages]
    at_fault = [event for event in log if event["streamId"] in unfair]
    stories = explain_timeouts(at_fault, seen.steps, in_seconds, rig.journal.lines)
    (rig.cluster.directory / "timeouts.txt").write_text("".join(f"{s}\n\n" for s in stories))
    (rig.cluster.directory / "outages.json").write_text(
        json.dumps(sorted(outages, key=itemgetter(1)))
    )
    failures = [*unfair.values(), *check(seen, log), *check_tree(seen)]
    failures += check_calms(seen, turns, outages)
    return Verdict(failures, struck, seen, log, turns, spans, calms)


def _phases(faults):
    """The faults with their numbers, cut before each one that comes after a calm."""
    phases = [[]]
    for number, fault in enumerate(faults, 1):
        if fault.after_calm:
            phases.append([])
        phases[-1].append((number, fault))
    return phases


async def _calm(rig, load, calms):
    """One abandoned match waits out what is still credited. The next has no such excuse."""
    rig.journal.note("the faults have stopped")
    calms.append((await load.abandon_match(), await load.abandon_match()))
    lead = "SELECT arena_at - reference_at FROM clocks ORDER BY arena_at DESC LIMIT 1"
    primary = rig.postgres.primary
    lead_ms = int(await asyncio.to_thread(primary.sql, lead, rig.database))
    rig.journal.lead = (lead_ms + rig.postgres.clocks[primary].skew_ms) / 1000
    rig.journal.note("the abandoned matches took {:.1f} and {:.1f} s".format(*calms[-1]))
    rig.journal.note(f"the clocks run, and the arena's is {rig.journal.lead:+.3f} s from ours")


async def _register(cluster):
    async with cluster.connect() as arena:
        await arena.order_all([RegisterAgent(OPERATOR, "operator"), *map(RegisterAgent, AGENTS)])
        tokens = {name: await arena.database.token(name) for name in (OPERATOR, *AGENTS)}
        return tokens, arena.database.identity.partitions


async def _inflict(rig, faults, struck):
    """No fault waits for the one before to end. Counts them by kind in `struck`."""

    async def strike(number, fault):
        name = fault.strike.__name__
        what = f"fault {number}, {name} {fault.service} ({fault.seconds:.1f} s),"
        rig.journal.note(f"{what} begins")
        outcome = await fault.strike(rig, fault)
        rig.journal.note(f"{what} {outcome or 'ends'}")
        struck[name, outcome] += 1

    async with asyncio.TaskGroup() as overlapping:
        for number, fault in faults:
            # Few faults can hurt while a server is down, so fewer are spent then.
            await asyncio.sleep(fault.gap * (2 if rig.servers_down else 1))
            overlapping.create_task(strike(number, fault))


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
    """Each outage and stall that was credited: its cause, and its start and end in ms."""
    query = (
        "SELECT service, began_at, ended_at FROM outages"
        " UNION SELECT 'a stall', began_at, ended_at FROM every_stall"
    )
    rows = (row.split("|") for row in rig.postgres.primary.sql(query, rig.database).splitlines())
    return [(cause, int(began), int(ended)) for cause, began, ended in rows]
