"""Verifying a database. It only reads, in short transactions, and holds one page at a time."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping

from fliplog.audit import commands
from fliplog.audit import queries as audit
from fliplog.audit.checkpoint import Checkpoint, Head, authenticate
from fliplog.audit.keyring import Keyring
from fliplog.audit.queries import PartitionHead
from fliplog.audit.report import Check, Fault, FaultError, Report
from fliplog.audit.streams import check_page, events_gone, try_read
from fliplog.audit.tree_check import check_tree
from fliplog.domain import dispatch
from fliplog.domain.events import GameStarted
from fliplog.ledger.streams import read_bodies
from fliplog.protocol.envelope import FIRST_LOG_HASH, Envelope, body_hash, log_hash
from fliplog.runtime.process import process_pool, tune_gc
from fliplog.store.connection import connect
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.receipts import ReceiptKey

LARGE = 200_000
EVENTS_A_RANGE = 50_000
MAX_WORKERS = 4

_Bounds = tuple[str | None, str | None]
Progress = Callable[[str, int, int], None]
"""A callback that is told a stage's name, how much more of it is done, and its total."""


def no_progress(stage: str, more: int, total: int) -> None:
    """The `Progress` of an audit that nobody watches."""


async def verify(
    store: Store,
    log: Identity,
    stream_id: str | None = None,
    checkpoint: Checkpoint | None = None,
    public_key: str | None = None,
    progress: Progress = no_progress,
    url: str | None = None,
) -> Report:
    """Verify the whole log, or one stream: a match, or a tournament with all its matches.

    A checkpoint is always checked against every partition. Given the store's `url`, a large log is
    refereed on several cores.
    """
    report, signed = Report(), {}
    if objection := store.witness.objection:
        report.add(Fault("position", str(objection)))
    if checkpoint:
        remembered = await store.read(audit.public_key)
        if authenticate(checkpoint, log, public_key, remembered, report):
            signed = {head.partition: head for head in checkpoint.heads}
    tips = await store.read(audit.partition_heads)
    total = sum(tip.position for tip in tips.values())
    if checkpoint or stream_id is None:
        for lost in sorted({*range(log.partitions), *signed} - tips.keys()):
            report.add(Fault("position", "the partition has no head", partition=lost))
        for number, tip in tips.items():
            async for count in _check_partition(store, number, tip, signed.get(number), report):
                progress("Hashes", count, total)
    if stream_id is not None:
        keyring = Keyring(store, log.log_id, whole_log=False)
        page = await store.read(audit.one_stream, stream_id)
        await check_page(store, page, log.partitions, keyring, report)
        _check_covered(page, signed, report)
        read = (try_read(row[-1]) for row in page.events)
        happened = (event.data for event in read if isinstance(event, Envelope))
        games = [data.match_id for data in happened if isinstance(data, GameStarted)]
        for match_id in games:
            page = await store.read(audit.one_stream, match_id)
            await check_page(store, page, log.partitions, keyring, report)
            _check_covered(page, signed, report)
            progress("Games", 1, len(games))
    else:
        async for part in _check_ranges(store, log, url if total > LARGE else None):
            report.include(part)
            progress("Games", part.events, total)
        await _check_matchless_receipts(store, report)
        async for count, taken in check_tree(store, log.partitions, report):
            progress("Tree", count, taken)
    return report


def _check_covered(page: audit.Page, signed: Mapping[int, Head], report: Report) -> None:
    """Check that a checkpoint, if there is one, was taken after the last event of one stream."""
    if not signed:
        return
    for stream_id, version, _, partition, position, _ in page.events:
        if partition not in signed or position > signed[partition].position:
            cause = "the checkpoint is older than this event, and does not cover it or what follows"
            report.add(Fault("checkpoint", cause, stream_id, version, partition, position))
            return


async def _check_matchless_receipts(store: Store, report: Report) -> None:
    """Check that each accepted command for no match still has events in its own stream."""
    after: ReceiptKey | None = ("", "")
    while after:
        found, after = await store.read(audit.matchless_receipts, after)
        about = {}
        for receipt in found:
            try:
                if subject := dispatch.subject(commands.command_of(receipt)):
                    about[receipt] = subject
            except FaultError as error:
                cause = f"{receipt.agent_id}'s command {receipt.command_id}: {error}"
                report.add(Fault("receipt", cause))
        bodies = await read_bodies(store, dict.fromkeys(about.values(), 1))
        events = (try_read(body) for stream in bodies.values() for body in stream)
        used = {(e.actor, e.command_id) for e in events if isinstance(e, Envelope)}
        for receipt, subject in about.items():
            if (receipt.agent_id, receipt.command_id) not in used:
                report.add(events_gone(receipt, subject, len(bodies.get(subject, ())) + 1))


async def _check_partition(
    store: Store, partition: int, tip: PartitionHead, signed: Head | None, report: Report
) -> AsyncIterator[int]:
    """Check a partition for gaps and against its running hash, yielding each page's length.

    After a fault it goes on from the stored hash, so that each fault is named once.
    """

    def fault(check: Check, cause: str, position: int) -> None:
        report.add(Fault(check, cause, partition=partition, position=position))

    reached, running = 0, FIRST_LOG_HASH
    promised, then = signed.position if signed else 0, FIRST_LOG_HASH
    while page := await store.read(audit.links, partition, reached, tip.position):
        for position, stream_id, version, body, stored in page:
            if position != reached + 1:
                fault("position", _missing(reached + 1, position - 1), reached + 1)
            elif log_hash(running, body_hash(body)) != stored:
                cause = "the event does not have the hash that the log recorded for it"
                report.add(Fault("hash", cause, stream_id, version, partition, position))
            reached, running = position, stored
            if position == promised:
                then = stored
        yield len(page)
    if reached < tip.position:
        fault("position", f"the tail is cut: {_missing(reached + 1, tip.position)}", reached + 1)
    elif running != tip.log_hash:
        fault("hash", "the head's hash is not that of its last event", reached)
    if tip.last_event > tip.position:
        fault("position", f"events go on past the head, to {tip.last_event}", tip.position + 1)
    if tip.projected > tip.position:
        fault("position", f"the head went back: {tip.projected} was projected", tip.position + 1)
    if promised > reached:
        fault("checkpoint", f"the checkpoint goes on to position {promised}", reached + 1)
    elif signed and then.hex() != signed.log_hash:
        fault("checkpoint", "history up to here is not what the checkpoint signed", promised)


def _missing(first: int, last: int) -> str:
    if first == last:
        return f"position {first} is missing"
    return f"positions {first} to {last} are missing"


async def _check_ranges(store: Store, log: Identity, url: str | None) -> AsyncIterator[Report]:
    """Referee all streams, yielding a report for each range of ids. With `url`, in parallel."""
    if url is None:
        async for bounds in _ranges(store):
            yield await _check_range(store, log, bounds)
        return
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    under_way: deque[asyncio.Future[Report]] = deque()
    workers = process_pool(count)
    try:
        async for bounds in _ranges(store):
            job = workers.submit(_check_range_in_worker, url, log, bounds)
            under_way.append(asyncio.wrap_future(job))
            if len(under_way) > 2 * count:
                yield await under_way.popleft()
        for report in under_way:
            yield await report
    finally:
        workers.shutdown(cancel_futures=True)


async def _ranges(store: Store) -> AsyncIterator[_Bounds]:
    after = None
    while until := await store.read(audit.boundary, after, EVENTS_A_RANGE):
        yield after, until
        after = until
    yield after, None


async def _check_range(store: Store, log: Identity, bounds: _Bounds) -> Report:
    report, (after, until) = Report(), bounds
    keyring = Keyring(store, log.log_id, whole_log=True)
    while True:
        page = await store.read(audit.streams_after, after, until)
        await check_page(store, page, log.partitions, keyring, report)
        if (after := page.last) == until:
            return report


def _check_range_in_worker(url: str, log: Identity, bounds: _Bounds) -> Report:
    async def checked() -> Report:
        store = connect(url)
        try:
            return await _check_range(store, log, bounds)
        finally:
            await store.close()

    tune_gc()
    return asyncio.run(checked())
