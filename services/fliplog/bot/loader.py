"""Loading `master`'s engine into the search processes, when a turn first needs it."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from fliplog.bot.scheduler import PendingTurn, TurnScheduler
from fliplog.engine import bots
from fliplog.engine.master import loading
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, together
from fliplog.runtime.logs import log
from fliplog.runtime.thinkers import Thinker

_COMPILE = f"from {loading.__name__} import load; load()"
FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 1, 300

ReportOutage = Callable[[int], Awaitable[object]]
"""Asks that the house bots' clocks stand still from the given time until now."""


class EngineLoader:
    """The loader of the engine. It holds back the turns that need it, and stops their clocks."""

    def __init__(self, scheduler: TurnScheduler, thinkers: Sequence[Thinker]) -> None:
        self._scheduler, self._thinkers = scheduler, thinkers
        self._held: dict[str, PendingTurn] = {}
        self._needed = asyncio.Event()
        self._since = 0

    def holds_back(self, pending: PendingTurn) -> bool:
        """Hold back a turn that needs the engine until that is loaded. True if it is held."""
        turn = pending.turn
        lacking = not all(each.has_engine for each in self._thinkers)
        if not (lacking and bots.needs_engine(turn.agent_id, turn.view.size)):
            return False
        if not self._needed.is_set():
            self._since = now()
            self._needed.set()
        pending.taken, self._held[turn.match_id] = False, pending
        return True

    async def run(self, report_outage: ReportOutage) -> None:
        """Load on demand. A last outage report follows, so that open turns come with more time."""
        while await self._needed.wait():
            since, load = self._since, asyncio.create_task(self._load())
            try:
                while not load.done():
                    await report_outage(since)
                    await asyncio.wait([load], timeout=TICK)
            finally:
                load.cancel()
            self._needed.clear()
            await report_outage(since)
            held, self._held = self._held, {}
            for pending in filter(self._scheduler.is_wanted, held.values()):
                self._scheduler.queue(pending)

    async def _load(self) -> None:
        """Try until the engine loads, or no turn waits for it any more."""
        pause = FIRST_RETRY_SECONDS
        while any(map(self._scheduler.is_wanted, self._held.values())):
            try:
                await self._load_once()
            except Exception as error:
                # Whatever is wrong with this machine's compiler, it must not stop the other bots.
                log.error("master's engine does not load, so its turns wait", cause=repr(error))
                await asyncio.sleep(pause)
                pause = min(2 * pause, MAX_RETRY_SECONDS)
            else:
                log.info("loaded master's engine", ms=now() - self._since)
                return

    async def _load_once(self) -> None:
        if not await asyncio.to_thread(loading.is_cached):
            log.warning("compiling master's engine; its turns wait, and its clock stands still")
            await _compile()
        await together(*(each.load_engine() for each in self._thinkers if not each.has_engine))


async def _compile() -> None:
    """Fill the cache from a process of its own, which holds up no thinker and can be killed."""
    if loading.cache_folder() is None:
        return
    compiler = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-c", _COMPILE, start_new_session=True
    )
    try:
        await compiler.wait()
    finally:
        with suppress(ProcessLookupError):
            compiler.kill()
        await compiler.wait()
