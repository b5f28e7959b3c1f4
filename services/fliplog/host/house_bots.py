"""The house bots, which the host calls directly and not through the queue."""

import asyncio
import time
from collections.abc import Callable

from fliplog.domain.match.state import Match
from fliplog.engine import bots
from fliplog.engine.master.loading import is_cached
from fliplog.rules import Mark, Square
from fliplog.runtime.lifetime import together
from fliplog.runtime.thinkers import Thinker, thinking_budget

YIELD_SECONDS = 0.001


class HouseBots:
    """The house bots of one host. Those that search run in a pool of `thinkers` processes.

    Quick bots move in the event loop, which sleeps briefly after each `work_seconds` of their
    moves. Otherwise the database's threads, and any other service in the process, would never run.
    """

    def __init__(
        self, thinkers: int, say: Callable[[str], None], work_seconds: float = 0.01
    ) -> None:
        self._count, self._say, self._work_seconds = thinkers, say, work_seconds
        self._yielded_at = 0.0
        self._thinkers: list[Thinker] = []
        self._free: asyncio.Queue[Thinker] = asyncio.Queue()
        self._preparing = asyncio.Lock()

    async def prepare(self, bot: str, size: int) -> None:
        """Start the processes and load the engine that a bot needs, before its clock runs."""
        if bot in bots.QUICK_BOTS:
            return
        async with self._preparing:
            if not self._thinkers:
                self._thinkers = [Thinker() for _ in range(self._count)]
                for thinker in self._thinkers:
                    self._free.put_nowait(thinker)
                await together(*(thinker.start() for thinker in self._thinkers))
            lacking = [each for each in self._thinkers if not each.has_engine]
            if lacking and bots.needs_engine(bot, size):
                if not await asyncio.to_thread(is_cached):
                    self._say(bots.COMPILING)
                    await lacking[0].load_engine()
                await together(*(thinker.load_engine() for thinker in lacking))

    async def choose(self, match: Match, mark: Mark) -> tuple[Square, int]:
        """A bot's move, and the milliseconds to charge for it, which never exceed its allowance."""
        bot, board, seed = match.players[mark], match.board, match.seed
        if bot in bots.QUICK_BOTS:
            if time.monotonic() - self._yielded_at > self._work_seconds:
                await asyncio.sleep(YIELD_SECONDS)
                self._yielded_at = time.monotonic()
            return bots.choose_move(bot, board, mark, seed=seed, repeatable=seed is not None), 0
        bank_ms, discs = match.bank_ms(mark), board.count("B") + board.count("W")
        think_ms = max(1, int(thinking_budget(match.allowance_ms, bank_ms, board.size**2 - discs)))
        thinker = await self._free.get()
        try:
            if bots.needs_engine(bot, board.size) and not thinker.has_engine:
                await thinker.load_engine()
            began = time.monotonic()
            square = await thinker.choose(bot, board, mark, think_ms, seed, seed is not None)
        finally:
            self._free.put_nowait(thinker)
        return square, min(think_ms, match.allowance_ms, int(1000 * (time.monotonic() - began)))

    def close(self) -> None:
        for thinker in self._thinkers:
            thinker.close()
