"""Verifying a database. It only reads, in short transactions, and holds one page at a time."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from typing import NamedTuple

from fliplog.audit import commands
from fliplog.audit import queries as audit
from fliplog.audit.keyring import Keyring
from fliplog.audit.log_checkpoint import CheckpointHead, LogCheckpoint, authenticate
from fliplog.audit.log_key import stored_public_key
from fliplog.audit.mirror.kept import check_signed
from fliplog.audit.queries import PartitionHead
from fliplog.audit.report import Check, Fault, FaultError, Report
from fliplog.audit.streams import check_page, events_gone, try_read
from fliplog.audit.tree.verify import check_tree
from fliplog.domain import dispatch
from fliplog.domain.events import GameStarted
from fliplog.ledger.streams import read_bodies
from fliplog.protocol.envelope import FIRST_LOG_HASH, Envelope, body_hash, log_hash
from fliplog.runtime.process import process_pool, tune_gc
from fliplog.store.connection import connect
from fliplog.store.contract import Store
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.receipts import ReceiptKey

MAX_WORKERS = 4

_Bounds = tuple[str | None, str | None]
OnProgress = Callable[[str, int, int], None]
"""A callback that is told a stage's name, how much more of it is done, and its total."""


class BatchSizes(NamedTuple):
    """How many events an audit takes at a time: in a read, in a worker's range, and for the tree.

    A log of over `parallel_above` events is worth several cores.
    """

    page: int = 4000
    range: int = 50_000
    tree: int = 10_000
    parallel_above: int = 200_000


_SIZES = BatchSizes()


def no_progress(stage: str, more: int, total: int) -> None:
    """The `OnProgress` of an audit that nobody watches."""


async def verify(
    store: Store,
    log: Identity,
    stream_id: str | None = None,
    checkpoint: LogCheckpoint | None = None,
    public_key: str | None = None,
    progress: OnProgress = no_progress,
    url: str | None = None,
    sizes: BatchSizes = _SIZES,
) -> Report:
    """Verify the whole log, or one stream: a match, or a tournament with all its matches.

    A log checkpoint is always checked against every partition. Given the store's `url`, a large
    log is refereed on several cores. A mirror is also checked against what its arena signed.
    """
    report, signed = Report(), {}
    if objection := store.witness.objection:
        report.add(Fault("position", str(objection)))
    if log.is_mirror:
        own, faults = await store.read(check_signed)
        for fault in faults:
            report.add(fault)
        if stream_id is None or public_key:
            checkpoint = checkpoint or own
    if checkpoint:
        remembered = await store.read(stored_public_key)
        if authenticate(checkpoint, log, public_key, remembered, report):
            signed = {each.partition: each for each in checkpoint.heads}
    heads = await store.read(audit.partition_heads)
    total = sum(head.position for head in heads.values())
    if checkpoint or stream_id is None:
        for lost in sorted({*range(log.partitions), *signed} - heads.keys()):
            report.add(Fault("position", "the partition has no head", partition=lost))
        for number, head in heads.items():
            pages = _check_partition(store, number, head, signed.get(number), sizes.page, report)
            async for count in pages:
                progress("Hashes", count, total)
    if stream_id is not None:
        keyring = Keyring(store, log.log_id, whole_log=False)
        page = await store.read(audit.one_stream, stream_id)
        await check_page(store, page, log, keyring, report)
        _check_covered(page, signed, report)
        read = (try_read(row[-1]) for row in page.events)
        happened = (event.data for event in read if isinstance(event, Envelope))
        games = [data.match_id for data in happened if isinstance(data, GameStarted)]
        for match_id in games:
            page = await store.read(audit.one_stream, match_id)
            await check_page(store, page, log, keyring, report)
            _check_covered(page, signed, report)
            progress("Games", 1, len(games))
    else:
        workers_url = url if total > sizes.parallel_above else None
        async for part in _check_ranges(store, log, workers_url, sizes):
            report.include(part)
            progress("Games", part.events, total)
        await _check_matchless_receipts(store, sizes.page, report)
        async for count, taken in check_tree(store, log.partitions, sizes.tree, report):
            progress("Tree", count, taken)
    return report


def _check_covered(
    page: audit.StreamPage, signed: Mapping[int, CheckpointHead], report: Report
) -> None:
    """Check that any log checkpoint was taken after the last event of one stream."""
    if not signed:
        return
    for stream_id, version, _, partition, position, _ in page.events:
        if partition not in signed or position > signed[partition].position:
            cause = "the log checkpoint is older than this event, and does not cover it"
            report.add(Fault("checkpoint", cause, stream_id, version, partition, position))
            return


async def _check_matchless_receipts(store: Store, page_size: int, report: Report) -> None:
    """Check that each accepted command for no match still has events in its own stream."""
    after: ReceiptKey | None = ("", "")
    while after:
        found, after = await store.read(audit.matchless_receipts, after, page_size)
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
    store: Store,
    partition: int,
    head: PartitionHead,
    signed: CheckpointHead | None,
    page_size: int,
    report: Report,
) -> AsyncIterator[int]:
    """Check a partition for gaps and against its running hash, yielding each page's length.

    After a fault it goes on from the stored hash, so that each fault is named once.
    """

    def fault(check: Check, cause: str, position: int) -> None:
        report.add(Fault(check, cause, partition=partition, position=position))

    reached, running = 0, FIRST_LOG_HASH
    promised, then = signed.position if signed else 0, FIRST_LOG_HASH
    while page := await store.read(audit.chain_links, partition, reached, head.position, page_size):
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
    if reached < head.position:
        fault("position", f"the tail is cut: {_missing(reached + 1, head.position)}", reached + 1)
    elif running != head.log_hash:
        fault("hash", "the head's hash is not that of its last event", reached)
    if head.last_event > head.position:
        fault("position", f"events go on past the head, to {head.last_event}", head.position + 1)
    if head.projected > head.position:
        fault("position", f"the head went back: {head.projected} was projected", head.position + 1)
    if promised > reached:
        fault("checkpoint", f"the log checkpoint goes on to position {promised}", reached + 1)
    elif signed and then.hex() != signed.log_hash:
        fault("checkpoint", "history up to here is not what the log checkpoint signed", promised)


def _missing(first: int, last: int) -> str:
    if first == last:
        return f"position {first} is missing"
    return f"positions {first} to {last} are missing"


async def _check_ranges(
    store: Store, log: Identity, url: str | None, sizes: BatchSizes
) -> AsyncIterator[Report]:
    """Referee all streams, yielding a report for each range of ids. With `url`, in parallel."""
    if url is None:
        async for bounds in _ranges(store, sizes.range):
            yield await _check_range(store, log, bounds, sizes.page)
        return
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    under_way: deque[asyncio.Future[Report]] = deque()
    workers = process_pool(count)
    try:
        async for bounds in _ranges(store, sizes.range):
            job = workers.submit(_check_range_in_worker, url, log, bounds, sizes.page)
            under_way.append(asyncio.wrap_future(job))
            if len(under_way) > 2 * count:
                yield await under_way.popleft()
        for report in under_way:
            yield await report
    finally:
        workers.shutdown(cancel_futures=True)


async def _ranges(store: Store, size: int) -> AsyncIterator[_Bounds]:
    after = None
    while until := await store.read(audit.boundary, after, size):
        yield after, until
        after = until
    yield after, None


async def _check_range(store: Store, log: Identity, bounds: _Bounds, page_size: int) -> Report:
    report, (after, until) = Report(), bounds
    keyring = Keyring(store, log.log_id, whole_log=True)
    while True:
        page = await store.read(audit.streams_after, after, until, page_size)
        await check_page(store, page, log, keyring, report)
        if (after := page.last) == until:
            return report


def _check_range_in_worker(url: str, log: Identity, bounds: _Bounds, page_size: int) -> Report:
    async def checked() -> Report:
        store = connect(url)
        try:
            return await _check_range(store, log, bounds, page_size)
        finally:
            await store.close()

    tune_gc()
    return asyncio.run(checked())
