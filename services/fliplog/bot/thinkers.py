"""Processes that think, so that no search holds up the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from fliplog.engine import bots
from fliplog.rules import Board, Mark, Square
from fliplog.runtime.logs import log


class Thinker:
    """One process, replaced if it dies."""

    def __init__(self) -> None:
        self._pool = _new_pool()

    async def start(self) -> None:
        await asyncio.wrap_future(self._pool.submit(bots.warm_up))

    async def choose(self, bot: str, board: Board, mark: Mark, think_ms: int, seed: int) -> Square:
        try:
            thought = self._pool.submit(bots.choose_move, bot, board, mark, think_ms, seed)
            return await asyncio.wrap_future(thought)
        except BrokenProcessPool:
            log.warning("a thinker died and is replaced", bot=bot)
            self._pool = _new_pool()
            return bots.choose_move(bot, board, mark, 10, seed)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _belong_to_parent)


def _belong_to_parent() -> None:
    """Leave Ctrl-C to the worker, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
