"""Getting `master`'s engine into the thinkers, once a turn needs it and not before."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from fliplog.bot.agenda import Agenda, Task
from fliplog.bot.thinkers import Thinker
from fliplog.engine import bots
from fliplog.engine.master import loading
from fliplog.runtime.lifetime import TICK, together
from fliplog.runtime.logs import log
from fliplog.runtime.wallclock import now

_COMPILE = f"from {loading.__name__} import load; load()"

Excuse = Callable[[int], Awaitable[object]]
"""Asks that the house bots' clocks stand still from the given time until now."""


class Loader:
    """Holds back the turns that need the engine, and has the wait taken off the clock."""

    def __init__(self, agenda: Agenda, thinkers: Sequence[Thinker]) -> None:
        self._agenda, self._thinkers = agenda, thinkers
        self._held: dict[str, Task] = {}
        self._needed = asyncio.Event()
        self._since = 0
        self._failed = False

    def holds_back(self, task: Task) -> bool:
        """True if the task must wait for the engine. It is then queued again, once that is in."""
        turn = task.turn
        lacking = not self._failed and not all(each.has_engine for each in self._thinkers)
        if not (lacking and bots.needs_engine(turn.agent_id, turn.view.size)):
            return False
        if not self._needed.is_set():
            self._since = now()
            self._needed.set()
        task.taken, self._held[turn.match_id] = False, task
        return True

    async def run(self, excuse: Excuse) -> None:
        """The last excuse follows the load, so every open turn is then offered with more time."""
        while await self._needed.wait():
            since, load = self._since, asyncio.create_task(self._load())
            try:
                while not load.done():
                    await excuse(since)
                    await asyncio.wait([load], timeout=TICK)
            finally:
                load.cancel()
            self._needed.clear()
            await excuse(since)
            held, self._held = self._held, {}
            for task in filter(self._agenda.is_wanted, held.values()):
                self._agenda.queue(task)

    async def _load(self) -> None:
        try:
            if not await asyncio.to_thread(loading.is_cached):
                log.warning("compiling master's engine; its turns wait, and its clock stands still")
                await _compile()
            await together(*(each.load_engine() for each in self._thinkers if not each.has_engine))
        except Exception as error:
            # Whatever is wrong with this machine's compiler, it must not stop the other bots.
            log.error("master plays as classic, as its engine does not load", cause=repr(error))
            self._failed = True
        else:
            log.info("loaded master's engine", ms=now() - self._since)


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
