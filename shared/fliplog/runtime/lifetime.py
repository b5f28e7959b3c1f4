"""How a service lives: it outwaits what is unavailable, and ends between two batches."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from fliplog.errors import UnavailableError
from fliplog.runtime.logs import log

TICK = 0.5
"""Seconds between heartbeats, and between the polls that cover a lost wake-up."""

_T = TypeVar("_T")


class Lifetime:
    """Shared by the services of one process. `troubles` says what keeps them from working."""

    def __init__(self) -> None:
        self.troubles: dict[str, str] = {}
        self.draining = False
        self._held = 0
        self._stopping = asyncio.Event()

    @property
    def running(self) -> bool:
        return not self._stopping.is_set()

    def stop(self) -> None:
        self.draining = True
        self._stopping.set()

    def drain(self) -> None:
        """Stop as soon as nothing is `delaying_stop`. Until then every service goes on working."""
        self.draining = True
        if not self._held:
            self.stop()

    @contextmanager
    def delaying_stop(self) -> Iterator[None]:
        """Put off the end of a drain, for a short job that needs the process's other tasks."""
        self._held += 1
        try:
            yield
        finally:
            self._held -= 1
            if self.draining:
                self.drain()

    async def stopped(self) -> None:
        await self._stopping.wait()

    async def ready(self) -> bool:
        """Wait until nothing is in trouble. False if the process stops first."""
        settled = 0
        while self.running and settled < 2:
            await self.pause(0.01)
            settled = 0 if self.troubles else settled + 1
        return self.running

    async def until_stopped(self, job: Awaitable[object]) -> None:
        """Run a job that has nothing to finish, and cancel it when the process stops."""
        tasks = [asyncio.ensure_future(job), asyncio.ensure_future(self._stopping.wait())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()

    async def pause(self, seconds: float) -> None:
        """Sleep, but no longer than the process is meant to run."""
        await wait_for_event(self._stopping, seconds)

    def mark_starting(self, task: str) -> None:
        """Count as not ready until `task` is marked ready."""
        self.troubles[task] = "starting"

    def mark_ready(self, task: str) -> None:
        if self.troubles.pop(task, "starting") != "starting":
            log.info("recovered", task=task)

    async def retry_while_unavailable(self, task: str, attempt: Callable[[], Awaitable[_T]]) -> _T:
        """Try until it works. Raises CancelledError if the process stops first."""
        delay = 0.05
        while True:
            try:
                outcome = await attempt()
            except UnavailableError as error:
                if self.troubles.get(task) != str(error):
                    log.warning("waiting", task=task, cause=str(error))
                self.troubles[task] = str(error)
                await self.pause(delay)
                delay = min(2 * delay, 1.0)
                if not self.running:
                    raise asyncio.CancelledError from error
            else:
                self.mark_ready(task)
                return outcome

    async def repeat(
        self, task: str, step: Callable[[], Awaitable[object]], every: float = 0
    ) -> None:
        """Take one step after another until the process stops."""
        while self.running:
            await self.retry_while_unavailable(task, step)
            await (self.pause(every) if every else asyncio.sleep(0))


async def wait_for_event(event: asyncio.Event, seconds: float) -> bool:
    """Whether the event was set before the time was up."""
    if not event.is_set():
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await event.wait()
    return event.is_set()


async def together(*jobs: Awaitable[object]) -> None:
    """Wait for all. If one raises, the others are cancelled and its exception is ours."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in done:
            if not task.cancelled():
                task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
