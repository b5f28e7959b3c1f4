"""Hosting one tournament inside a command, together with the services that it needs."""

import asyncio
import os
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, closing
from functools import partial

from fliplog.features.clock.keeper import keep_time
from fliplog.features.database import Database
from fliplog.features.operations.status import leave
from fliplog.features.tournaments.loading import load_tournament
from fliplog.features.tournaments.reading import read_report
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.host.house_bots import HouseBots
from fliplog.host.programs.incidents import Incident
from fliplog.host.programs.seat import Entrant
from fliplog.host.tournament import TournamentHost
from fliplog.projections.follow import StandIn
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, Lifetime, first_completed
from fliplog.store.queries import instances
from fliplog.store.queries.instances import Instance

NO_PROJECTOR_SECONDS = 5

Services = Callable[[], AbstractAsyncContextManager[object]]
"""Runs, for a block, whatever remote agents need and no one else runs."""


class Hosting:
    """The jobs that a command runs to play a tournament to its end.

    `arena` runs an arena service for this tournament alone, and only remote agents need `services`.
    `show` is called with the standings as they change, and `report` with each fault.
    """

    def __init__(
        self,
        database: Database,
        tournament_id: str,
        programs: Mapping[str, Entrant],
        *,
        arena: Callable[[Lifetime], Awaitable[None]],
        services: Services | None,
        show: Callable[[TournamentReport], None],
        report: Callable[[Incident], None],
        say: Callable[[str], None],
    ) -> None:
        self._store, self._ledger, self._id = database.store, database.ledger, tournament_id
        self._programs, self._note_quota = programs, database.settings.note_quota
        self._arena, self._services = arena, services
        self._show, self._report, self._say = show, report, say
        self._me = Instance("host", secrets.token_hex(6), now(), tournament_id)
        self._projections, self._life = StandIn(database.store), Lifetime()
        self._retry = partial(self._life.retry_while_unavailable, "hosting")

    async def run(self) -> None:
        """Play until the tournament is over, or until cancelled. Raises HostingError."""
        announcing = self._life.repeat("announcing", self._announce, every=TICK)
        clock = keep_time(self._store, self._life, "a tournament's host")
        jobs = [announcing, clock, self._arena(self._life), self._host(), self._show_progress()]
        try:
            if self._services:
                jobs.append(self._keep_serving(self._services))
            await first_completed(*jobs)
        finally:
            await leave(self._store, self._me)

    async def _announce(self) -> None:
        await self._store.write(instances.announce, self._me._replace(seen_at=now()))

    async def _host(self) -> None:
        with closing(HouseBots(os.cpu_count() or 1, self._say)) as house_bots:
            given = self._programs, house_bots, self._note_quota, self._report
            while True:
                await TournamentHost(self._ledger, self._id, *given).run()
                await self._retry(self._projections.catch_up)
                _, state = await self._retry(partial(load_tournament, self._ledger, self._id))
                if state.ended:
                    return
                await asyncio.sleep(TICK)  # A game was annulled, and the arena is about to void it.

    async def _show_progress(self) -> None:
        while True:
            began = time.monotonic()
            self._show(await self._retry(partial(read_report, self._ledger, self._id)))
            # A large tournament's standings must not take the time that its players need.
            await asyncio.sleep(max(TICK, min(3, 30 * (time.monotonic() - began))))
            if not self._services:
                await self._retry(self._projections.catch_up)

    async def _keep_serving(self, services: Services) -> None:
        """Keep the services that remote agents need running, and start them again if they stop."""
        while True:
            async with services():
                served_at = time.monotonic()
                while time.monotonic() < served_at + NO_PROJECTOR_SECONDS:
                    await asyncio.sleep(TICK)
                    if await self._retry(
                        lambda: self._store.read(instances.alive, "projector", now())
                    ):
                        served_at = time.monotonic()
