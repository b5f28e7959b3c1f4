"""Processes that think, so that no search holds up the event loop."""

import asyncio
from concurrent.futures.process import BrokenProcessPool

from fliplog.engine import bots
from fliplog.rules import Board, Mark, Square
from fliplog.runtime.logs import log
from fliplog.runtime.process import pool


class Thinker:
    """One process, replaced if it dies."""

    def __init__(self) -> None:
        self._pool = pool(1)

    async def start(self) -> None:
        await asyncio.wrap_future(self._pool.submit(bots.warm_up))

    async def choose(self, bot: str, board: Board, mark: Mark, think_ms: int, seed: int) -> Square:
        try:
            thought = self._pool.submit(bots.choose_move, bot, board, mark, think_ms, seed)
            return await asyncio.wrap_future(thought)
        except BrokenProcessPool:
            log.warning("a thinker died and is replaced", bot=bot)
            self._pool = pool(1)
            return bots.choose_move(bot, board, mark, 10, seed)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
