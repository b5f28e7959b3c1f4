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
from fliplog.audit.partitions import Ends, check_hashes, check_positions
from fliplog.audit.report import Fault, FaultError, Report
from fliplog.audit.streams import check_page, events_gone, try_read
from fliplog.audit.tree.verify import check_tree
from fliplog.domain import dispatch
from fliplog.domain.events import GameStarted
from fliplog.ledger.streams import read_bodies
from fliplog.protocol.envelope import Envelope, body_hash
from fliplog.runtime.collector import tune_gc
from fliplog.runtime.lifetime import together
from fliplog.runtime.process import process_pool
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


class _Task(NamedTuple):
    """What is to be checked in each range of streams."""

    log: Identity
    ends: Ends
    sizes: BatchSizes
    hashes_only: bool = False


_Outcome = tuple[Report, int]
"""The report on a range of streams, and how many of its events' running hashes were due."""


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
    ends = {number: head.position for number, head in heads.items()}
    held = 0
    if checkpoint or stream_id is None:
        for lost in sorted({*range(log.partitions), *signed} - heads.keys()):
            report.add(Fault("position", "the partition has no head", partition=lost))
        for number, head in heads.items():
            held += await check_positions(
                store, number, head, signed.get(number), sizes.range, report
            )
    if stream_id is None:
        task = _Task(log, ends, sizes)
        if url and held > sizes.parallel_above:
            rest = Report()
            await together(
                _check_all_events(store, task, held, url, progress, report),
                _check_beside_streams(store, log, sizes, progress, rest),
            )
            report.include(rest)
        else:
            await _check_all_events(store, task, held, None, progress, report)
            await _check_beside_streams(store, log, sizes, progress, report)
    else:
        if checkpoint:
            task = _Task(log, ends, sizes, hashes_only=True)
            await _check_all_events(store, task, held, None, progress, report)
        await _check_with_games(store, log, stream_id, signed, progress, report)
    return report


async def _check_with_games(
    store: Store,
    log: Identity,
    stream_id: str,
    signed: Mapping[int, CheckpointHead],
    progress: OnProgress,
    report: Report,
) -> None:
    """Check one stream, and if it is a tournament's, each of its matches."""
    keyring = Keyring(store, log.log_id, whole_log=False)

    async def check(stream_id: str) -> audit.StreamPage:
        page = await store.read(audit.one_stream, stream_id)
        await check_page(store, page, _digests(page), log, keyring, report)
        _check_covered(page, signed, report)
        return page

    read = (try_read(row[5]) for row in (await check(stream_id)).events)
    happened = (event.data for event in read if isinstance(event, Envelope))
    games = [data.match_id for data in happened if isinstance(data, GameStarted)]
    for match_id in games:
        await check(match_id)
        progress("Games", 1, len(games))


def _check_covered(
    page: audit.StreamPage, signed: Mapping[int, CheckpointHead], report: Report
) -> None:
    """Check that any log checkpoint was taken after the last event of one stream."""
    if not signed:
        return
    for stream_id, version, _, partition, position, _, _ in page.events:
        if partition not in signed or position > signed[partition].position:
            cause = "the log checkpoint is older than this event, and does not cover it"
            report.add(Fault("checkpoint", cause, stream_id, version, partition, position))
            return


async def _check_beside_streams(
    store: Store, log: Identity, sizes: BatchSizes, progress: OnProgress, report: Report
) -> None:
    """Check what no range of streams shows: the receipts that name no match, and the tree."""
    await _check_matchless_receipts(store, sizes.page, report)
    async for count, taken in check_tree(store, log.partitions, sizes.tree, report):
        progress("Tree", count, taken)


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


async def _check_all_events(
    store: Store, task: _Task, held: int, url: str | None, progress: OnProgress, report: Report
) -> None:
    """Read the log once, stream by stream. That must come to all the `held` events."""
    unseen = held
    async for part, count in _check_ranges(store, task, url):
        report.include(part)
        unseen -= count
        progress("Hashes" if task.hashes_only else "Games", count, held)
    if unseen:
        cause = f"the partitions hold {held} events, but the streams hold {held - unseen}"
        report.add(Fault("position", cause))


async def _check_ranges(store: Store, task: _Task, url: str | None) -> AsyncIterator[_Outcome]:
    """Check all streams, yielding the outcome of each range of ids. With `url`, in parallel."""
    if url is None:
        async for bounds in _ranges(store, task.sizes.range):
            yield await _check_range(store, task, bounds)
        return
    count = min(os.cpu_count() or 1, MAX_WORKERS)
    under_way: deque[asyncio.Future[_Outcome]] = deque()
    workers = process_pool(count)
    try:
        async for bounds in _ranges(store, task.sizes.range):
            job = workers.submit(_check_range_in_worker, url, task, bounds)
            under_way.append(asyncio.wrap_future(job))
            if len(under_way) > 2 * count:
                yield await under_way.popleft()
        for outcome in under_way:
            yield await outcome
    finally:
        workers.shutdown(cancel_futures=True)


async def _ranges(store: Store, size: int) -> AsyncIterator[_Bounds]:
    after = None
    while until := await store.read(audit.boundary, after, size):
        yield after, until
        after = until
    yield after, None


async def _check_range(store: Store, task: _Task, bounds: _Bounds) -> _Outcome:
    report, count, (after, until) = Report(), 0, bounds
    keyring = Keyring(store, task.log.log_id, whole_log=True)
    while True:
        page = await store.read(audit.streams_after, after, until, task.sizes.page)
        digests = _digests(page)
        count += await check_hashes(store, page.events, digests, task.ends, report)
        if not task.hashes_only:
            await check_page(store, page, digests, task.log, keyring, report)
        if (after := page.last) == until:
            return report, count


def _check_range_in_worker(url: str, task: _Task, bounds: _Bounds) -> _Outcome:
    async def checked() -> _Outcome:
        store = connect(url)
        try:
            return await _check_range(store, task, bounds)
        finally:
            await store.close()

    tune_gc()
    return asyncio.run(checked())


def _digests(page: audit.StreamPage) -> list[bytes]:
    return [body_hash(row[5]) for row in page.events]
