"""The process's event loop, signals, workers and user."""

import asyncio
import getpass
import os
import re
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from fliplog.runtime.collector import tune_gc
from fliplog.runtime.lifetime import together

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_T = TypeVar("_T")


def process_pool(workers: int) -> "ProcessPoolExecutor":
    import multiprocessing  # Here, since few commands start workers.
    from concurrent.futures import ProcessPoolExecutor

    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _init_worker)


def _init_worker() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def on_signals(then: Callable[[], object], numbers: Iterable[int] = STOP_SIGNALS) -> None:
    for number in numbers:
        # Windows's event loops take no handlers. There Ctrl-C stays a KeyboardInterrupt.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, then)


async def until_signalled(job: Awaitable[object], numbers: Iterable[int] = STOP_SIGNALS) -> None:
    """Run a job, which any of these signals cancels without an error."""
    task = asyncio.ensure_future(job)
    on_signals(task.cancel, numbers)
    await together(task)


def run_loop(main: Coroutine[Any, Any, _T]) -> _T:
    tune_gc()
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)


def user_name() -> str:
    try:
        user = getpass.getuser()
    except (KeyError, OSError):
        user = "unknown"
    return re.sub(r"[^\w.@-]", "_", user)[:64]
