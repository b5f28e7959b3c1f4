"""A process's readiness, retries and graceful stop, and ways to wait for several tasks."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from fliplog.errors import UnavailableError
from fliplog.runtime.logs import log
from fliplog.runtime.stalls import Stalls

TICK = 0.5
"""Seconds between heartbeats, and between the polls that cover a lost wake-up."""

_T = TypeVar("_T")


class Lifetime:
    """Whether a process is ready, draining or stopped. All its services share one.

    `not_ready` has the cause of each task that waits. `warnings` has, for each task, what is wrong
    but leaves the process ready.
    """

    def __init__(self) -> None:
        self.not_ready: dict[str, str] = {}
        self.warnings: dict[str, str] = {}
        self.stalls = Stalls()
        self.draining = False
        self._stop_delays = 0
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
        if not self._stop_delays:
            self.stop()

    @contextmanager
    def delaying_stop(self) -> Iterator[None]:
        """Put off the end of a drain, for a short job that needs the process's other tasks."""
        self._stop_delays += 1
        try:
            yield
        finally:
            self._stop_delays -= 1
            if self.draining:
                self.drain()

    async def stopped(self) -> None:
        await self._stopping.wait()

    async def ready(self) -> bool:
        """Wait until every task is ready. False if the process stops first."""
        settled = 0
        while self.running and settled < 2:
            await self.pause(0.01)
            settled = 0 if self.not_ready else settled + 1
        return self.running

    async def until_stopped(self, job: Awaitable[object]) -> None:
        """Run a job that has nothing to finish, and cancel it when the process stops."""
        # Not `first_completed`, which would wait for the cancelled job to clean up.
        tasks = [asyncio.ensure_future(job), asyncio.ensure_future(self.stopped())]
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
        self.not_ready[task] = "starting"

    def mark_ready(self, task: str) -> None:
        if self.not_ready.pop(task, "starting") != "starting":
            log.info("recovered", task=task)

    async def retry_while_unavailable(self, task: str, attempt: Callable[[], Awaitable[_T]]) -> _T:
        """Retry through an outage. Raises CancelledError if the process stops first."""
        delay = 0.05
        while True:
            try:
                outcome = await attempt()
            except UnavailableError as error:
                if self.not_ready.get(task) != str(error):
                    log.warning("waiting", task=task, cause=str(error))
                self.not_ready[task] = str(error)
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
        """Run `step` again and again, with retries, until the process stops."""
        while self.running:
            await self.retry_while_unavailable(task, step)
            await (self.pause(every) if every else asyncio.sleep(0))


async def wait_for_event(event: asyncio.Event, seconds: float) -> bool:
    """Wait at most `seconds` for an event, and return whether it is set."""
    if not event.is_set():
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await event.wait()
    return event.is_set()


async def together(*jobs: Awaitable[object]) -> None:
    """Wait for all jobs. If one raises, cancel the others and raise its exception."""
    for task in await _wait(jobs, asyncio.FIRST_EXCEPTION):
        if not task.cancelled():
            task.result()


async def first_completed(*jobs: Awaitable[_T]) -> _T:
    """Return the outcome of the job that ends first, and cancel the others."""
    return (await _wait(jobs, asyncio.FIRST_COMPLETED))[0].result()


async def _wait(jobs: Iterable[Awaitable[_T]], until: str) -> list[asyncio.Future[_T]]:
    """Return the tasks that ended by themselves, in order. None outlives the call."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=until)
        return [task for task in tasks if task.done()]
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
