"""Hosting a tournament from one command: its services, its entrants' programs, its progress."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from functools import partial
from urllib.parse import urlsplit

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.arena.programs import Programs
from fliplog.arena.service import ArenaService
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.programs.seat import Entrant
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.process import on_signals
from fliplog.runtime.wallclock import now
from fliplog.standings.report import TournamentReport
from fliplog.store.queries import instances

DESERTED_SECONDS = 5


async def host_tournament(
    database: Database,
    tournament_id: str,
    programs: Mapping[str, Entrant],
    services: Callable[[int], AbstractAsyncContextManager[str]],
    show: Callable[[TournamentReport], None],
    say: Callable[[str], None],
) -> TournamentReport:
    """Run a tournament until it is over, or until Ctrl-C.

    `services` takes a preferred port, runs whatever no one else does, and gives a gateway's URL.
    """
    life, ledger, ours = Lifetime(), database.ledger, Programs(database, say)
    on_signals(life.stop)
    _, state = await tournaments.standing(ledger, tournament_id)
    outside = [e for e in state.terms.entrants if e not in (*HOUSE_BOTS, *state.terms.hosted)]
    # Should we run the gateway, it had best be where outside agents look for it.
    usual = urlsplit(database.settings.url)
    port = usual.port if outside and usual.hostname in ("127.0.0.1", "localhost") else 0
    while life.running and not state.ended:
        async with services(port or 0) as url:
            if not life.running:
                break
            say(f"Watch at {url}/tournaments/{tournament_id}")
            players = (ours.play(url, *program) for program in programs.items())
            await life.until_stopped(_direct(database, tournament_id, show, *players))
        _, state = await tournaments.standing(ledger, tournament_id)
    ours.sum_up()
    if state.ended:
        await tournaments.abort(ledger, tournaments.ACTOR, state.live.values())
    return await tournaments.read_report(ledger, tournament_id)


async def _direct(
    database: Database,
    tournament_id: str,
    show: Callable[[TournamentReport], None],
    *players: Awaitable[None],
) -> None:
    """Run an arena for one tournament, until it is over or the other services have gone."""
    store, life, me = database.store, Lifetime(), instances.new_host(tournament_id, now())

    async def announce() -> None:
        await store.write(instances.announce, me._replace(seen_at=now()))

    async def watch() -> None:
        retry, served_at = partial(life.retry_while_unavailable, "watching"), time.monotonic()
        while (began := time.monotonic()) < served_at + DESERTED_SECONDS:
            shown = await retry(lambda: tournaments.read_report(database.ledger, tournament_id))
            show(shown)
            if shown.status != "running":
                break
            # A large tournament's standings must not take the time that its players need.
            await asyncio.sleep(max(0.2, min(3, 30 * (time.monotonic() - began))))
            if await retry(lambda: store.read(instances.alive, "projector", now())):
                served_at = time.monotonic()
        life.stop()

    try:
        await together(
            ArenaService(store, database.identity, only=tournament_id).run(life),
            life.until_stopped(life.repeat("hosting", announce, every=TICK)),
            watch(),
            *map(life.until_stopped, players),
        )
    finally:
        await instances.leave(store, me)
