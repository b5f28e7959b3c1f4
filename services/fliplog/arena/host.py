"""Seeing a tournament through: its services, its entrants' programs, and its progress."""

import asyncio
import time
from collections.abc import Awaitable, Mapping
from functools import partial
from urllib.parse import urlsplit

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.arena.programs import Programs
from fliplog.arena.service import ArenaService
from fliplog.bootstrap import ensure_services
from fliplog.cli.tournament.progress import Progress
from fliplog.display.terminal import note
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.programs.seat import Entrant
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.process import on_signals
from fliplog.runtime.wallclock import now
from fliplog.standings.report import TournamentReport
from fliplog.store.queries import hosts, instances

DESERTED_SECONDS = 5


async def attend(
    database: Database, tournament_id: str, programs: Mapping[str, Entrant]
) -> TournamentReport:
    """Return once the tournament is over, or at Ctrl-C."""
    life, ledger, ours = Lifetime(), database.ledger, Programs(database)
    on_signals(life.stop)
    _, state = await tournaments.standing(ledger, tournament_id)
    outside = [e for e in state.terms.entrants if e not in (*HOUSE_BOTS, *state.terms.hosted)]
    # Should we run the gateway, it had best be where outside agents look for it.
    usual = urlsplit(database.settings.url)
    port = usual.port if outside and usual.hostname in ("127.0.0.1", "localhost") else 0
    with Progress() as progress:
        while life.running and not state.ended:
            async with ensure_services(database, port or 0) as url:
                if not life.running:
                    break
                note(f"Watch at {url}/tournaments/{tournament_id}")
                players = (ours.play(url, *program) for program in programs.items())
                attendance = _Attendance(database, tournament_id, progress)
                await life.until_stopped(attendance.run(*players))
            _, state = await tournaments.standing(ledger, tournament_id)
    ours.sum_up()
    if state.ended:
        await tournaments.abort(ledger, tournaments.ACTOR, state.live.values())
    return await tournaments.read_report(ledger, tournament_id)


class _Attendance:
    """Lasts until the tournament is over, or until the services that we relied on have gone."""

    def __init__(self, database: Database, tournament_id: str, progress: Progress) -> None:
        self._database, self._id = database, tournament_id
        self._progress, self._life = progress, Lifetime()
        self._me = hosts.new(tournament_id, now())

    async def run(self, *players: Awaitable[None]) -> None:
        database, life = self._database, self._life
        try:
            await together(
                ArenaService(database.store, database.identity, only=self._id).run(life),
                life.until_stopped(life.repeat("hosting", self._announce, every=TICK)),
                self._watch(),
                *map(life.until_stopped, players),
            )
        finally:
            await instances.leave(database.store, self._me)

    async def _announce(self) -> None:
        await self._database.store.write(instances.announce, self._me._replace(seen_at=now()))

    async def _watch(self) -> None:
        store, life, served_at = self._database.store, self._life, time.monotonic()
        read = partial(tournaments.read_report, self._database.ledger, self._id)
        while (began := time.monotonic()) < served_at + DESERTED_SECONDS:
            shown = await life.retry_while_unavailable("watching", read)
            self._progress.show(shown)
            if shown.status != "running":
                break
            # A large tournament's standings must not take the time that its players need.
            await asyncio.sleep(max(0.2, min(3, 30 * (time.monotonic() - began))))
            if await life.retry_while_unavailable(
                "watching", lambda: store.read(instances.alive, "projector", now())
            ):
                served_at = time.monotonic()
        life.stop()
