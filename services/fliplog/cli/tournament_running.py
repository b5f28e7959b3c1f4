"""Seeing a tournament through: its services, its entrants' programs, and its progress."""

import asyncio
import os
import secrets
import signal
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import AsyncExitStack
from functools import partial
from urllib.parse import urlsplit

from fliplog.arena.service import ArenaService
from fliplog.cli.database import Database
from fliplog.cli.terminal import note, printable
from fliplog.cli.tournament_progress import Progress
from fliplog.cli.wiring import services_at_hand
from fliplog.client.errors import ClientError
from fliplog.client.session import Session
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.ledger import tournaments
from fliplog.programs.hosting import host
from fliplog.programs.player import Incident
from fliplog.programs.seat import Entrant
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.wallclock import now
from fliplog.standings.report import TournamentReport
from fliplog.store import instances
from fliplog.store.instances import Instance

INCIDENTS_SHOWN = 1
"""For each entrant. A broken program fails in the same way in every game."""
DESERTED_SECONDS = 5


async def attend(
    database: Database, tournament_id: str, programs: Mapping[str, Entrant]
) -> TournamentReport:
    """Return once the tournament is over, or at Ctrl-C."""
    life, ledger = Lifetime(), database.ledger
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, life.stop)
    _, state = await tournaments.standing(ledger, tournament_id)
    outside = [e for e in state.terms.entrants if e not in (*HOUSE_BOTS, *state.terms.hosted)]
    # Should we run the gateway, it had best be where outside agents look for it.
    usual = urlsplit(database.settings.url)
    port = usual.port if outside and usual.hostname in ("127.0.0.1", "localhost") else 0
    with Progress() as progress:
        while life.running and not state.ended:
            async with services_at_hand(database, port or 0) as url:
                note(f"Watch at {url}/tournaments/{tournament_id}")
                attendance = _Attendance(database, tournament_id, url, progress)
                await life.until_stopped(attendance.run(programs))
            _, state = await tournaments.standing(ledger, tournament_id)
    if state.ended:
        await tournaments.abort(ledger, tournaments.ACTOR, state.live.values())
    return await tournaments.read_report(ledger, tournament_id)


class _Attendance:
    """Lasts until the tournament is over, or until the services that we relied on have gone."""

    def __init__(
        self, database: Database, tournament_id: str, url: str, progress: Progress
    ) -> None:
        self._database, self._id, self._url = database, tournament_id, url
        self._progress, self._life = progress, Lifetime()
        self._me = Instance("host", secrets.token_hex(6), 0, tournament_id)
        self._incidents: Counter[str] = Counter()

    async def run(self, programs: Mapping[str, Entrant]) -> None:
        database, life = self._database, self._life
        thinking = asyncio.Semaphore(os.cpu_count() or 1)
        async with AsyncExitStack() as stack:
            hosts = []
            for name, entrant in programs.items():
                if not (await database.agent(name)).revoked:
                    session = Session(self._url, await database.token(name), patience=None)
                    await stack.enter_async_context(session)
                    hosts.append(partial(self._host, session, entrant, thinking))
            stack.push_async_callback(instances.leave, database.store, self._me)
            await together(
                ArenaService(database.store, database.identity, only=self._id).run(life),
                life.until_stopped(life.repeat("hosting", self._announce, every=TICK)),
                self._watch(),
                *(life.until_stopped(each()) for each in hosts),
            )

    async def _host(self, session: Session, entrant: Entrant, thinking: asyncio.Semaphore) -> None:
        try:
            await host(session, entrant, thinking=thinking, on_incident=self._tell, on_result=id)
        except ClientError as error:
            note(printable(f"{session.agent_id} can play no more: {error}"))

    def _tell(self, incident: Incident) -> None:
        name = incident.turn.agent_id
        self._incidents[name] += not incident.restarted
        if not incident.restarted and self._incidents[name] <= INCIDENTS_SHOWN:
            note(f"{name}: {incident}")

    async def _announce(self) -> None:
        await self._database.store.write(instances.announce, self._me._replace(seen_at=now()))

    async def _watch(self) -> None:
        store, life, served_at = self._database.store, self._life, time.monotonic()
        read = partial(tournaments.read_report, self._database.ledger, self._id)
        while (began := time.monotonic()) < served_at + DESERTED_SECONDS:
            shown = await life.insist("watching", read)
            self._progress.show(shown)
            if shown.status != "running":
                break
            # A large tournament's standings must not take the time that its players need.
            await asyncio.sleep(max(0.2, min(3, 30 * (time.monotonic() - began))))
            if await life.insist(
                "watching", lambda: store.read(instances.alive, "projector", now())
            ):
                served_at = time.monotonic()
        life.stop()
