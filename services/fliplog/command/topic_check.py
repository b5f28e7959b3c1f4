"""Keeping the topics as they must be: a broker may remake a deleted one with its defaults."""

from functools import partial

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Queue
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.logs import log

EVERY_SECONDS = 10


async def watch_topics(queue: Queue, partitions: int, life: Lifetime) -> None:
    """Mend the topics, now and regularly. What stays wrong is shown at `/readyz`."""
    check = partial(_check, queue, partitions, life)
    await life.until_stopped(life.repeat("topics", check, every=EVERY_SECONDS))


async def _check(queue: Queue, partitions: int, life: Lifetime) -> None:
    faults = await queue.check_topics(partitions, mend=True)
    words = " ".join(f"{fault.message}. {fault.advice}" for fault in faults)
    if any(fault.stops_clocks for fault in faults):
        raise UnavailableError(words)
    if not faults:
        life.warnings.pop("topics", None)
    elif life.warnings.get("topics") != words:
        life.warnings["topics"] = words
        log.warning("topics misconfigured", cause=words)
