"""Refereeing all the streams, a range of ids at a time, here or in other processes."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncIterator

from fliplog.audit.report import Report
from fliplog.audit.streams import check_page
from fliplog.runtime.process import process_pool, tune_gc
from fliplog.store.connection import connect
from fliplog.store.contract import Store
from fliplog.store.queries import audit

EVENTS_A_RANGE = 50_000
MOST_WORKERS = 4


async def check_ranges(store: Store, partitions: int, url: str | None) -> AsyncIterator[Report]:
    """A report on each range, in order. Other processes need the store's `url`."""
    if url is None:
        async for after, until in _ranges(store):
            yield await _check(store, partitions, after, until)
        return
    count = min(os.cpu_count() or 1, MOST_WORKERS)
    under_way: deque[asyncio.Future[Report]] = deque()
    workers = process_pool(count)
    try:
        async for bounds in _ranges(store):
            under_way.append(asyncio.wrap_future(workers.submit(_work, url, partitions, *bounds)))
            if len(under_way) > 2 * count:
                yield await under_way.popleft()
        for report in under_way:
            yield await report
    finally:
        workers.shutdown(cancel_futures=True)


async def _ranges(store: Store) -> AsyncIterator[tuple[str | None, str | None]]:
    after = None
    while until := await store.read(audit.boundary, after, EVENTS_A_RANGE):
        yield after, until
        after = until
    yield after, None


async def _check(store: Store, partitions: int, after: str | None, until: str | None) -> Report:
    report = Report()
    while True:
        page = await store.read(audit.streams_after, after, until)
        await check_page(store, page, partitions, report)
        if (after := page.last) == until:
            return report


def _work(url: str, partitions: int, after: str | None, until: str | None) -> Report:
    async def checked() -> Report:
        store = connect(url)
        try:
            return await _check(store, partitions, after, until)
        finally:
            await store.close()

    tune_gc()
    return asyncio.run(checked())
