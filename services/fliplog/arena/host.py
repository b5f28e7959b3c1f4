"""Hosting a tournament from one command: its services, its entrants' programs, its progress."""

import asyncio
import os
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from urllib.parse import urlsplit

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.application.resubmission import record_programs
from fliplog.application.status import leave
from fliplog.arena.service import ArenaService
from fliplog.client.errors import ClientError
from fliplog.client.session import Session
from fliplog.display.terminal import printable
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.programs.player import Incident, play_program
from fliplog.programs.seat import Entrant
from fliplog.protocol.signatures import token_of
from fliplog.runtime.lifetime import TICK, Lifetime, first_completed, together
from fliplog.runtime.process import on_signals
from fliplog.runtime.wallclock import now
from fliplog.standings.report import TournamentReport
from fliplog.store.queries import instances

DESERTED_SECONDS = 5
LAST_RESULTS_SECONDS = 2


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
    life, ledger, ours = Lifetime(), database.ledger, _Programs(database, say)
    on_signals(life.stop)
    _, state = await tournaments.standing(ledger, tournament_id)
    if not state.ended:
        digests = {name: entrant.digest for name, entrant in programs.items()}
        for change in await record_programs(ledger, tournaments.ACTOR, tournament_id, digests):
            say(change)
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
            # The players send their last faults as they stop, so the gateway must outlast them.
            directing = _direct(database, tournament_id, show, ours, *players)
            await first_completed(directing, life.stopped())
        _, state = await tournaments.standing(ledger, tournament_id)
    ours.sum_up()
    if state.ended:
        await tournaments.abort(ledger, tournaments.ACTOR, state.live.values())
    return await tournaments.read_report(ledger, tournament_id)


async def _direct(
    database: Database,
    tournament_id: str,
    show: Callable[[TournamentReport], None],
    ours: "_Programs",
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
                _, state = await retry(lambda: tournaments.standing(database.ledger, tournament_id))
                await ours.hear_results(unfinished=set(state.live.values()))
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
            *(first_completed(player, life.stopped()) for player in players),
        )
    finally:
        await leave(store, me)


class _Programs:
    """The hosted programs. It connects them to a gateway, and tells `say` of their failures."""

    def __init__(self, database: Database, say: Callable[[str], None]) -> None:
        self._say = say
        self._database, self._thinking = database, asyncio.Semaphore(os.cpu_count() or 1)
        self._failures: Counter[str] = Counter()
        self._first: dict[str, Incident] = {}
        self._in_play: set[tuple[str, str]] = set()

    async def play(self, url: str, name: str, entrant: Entrant) -> None:
        """Play as one agent until cancelled. If its token is rotated, go on with the new one."""
        refused = None
        while token := await Lifetime().retry_while_unavailable(
            "token", partial(self._token, name)
        ):
            try:
                async with Session(url, token, patience=None) as session:
                    await play_program(
                        session,
                        entrant,
                        thinking=self._thinking,
                        on_incident=self._tell,
                        on_turn=lambda turn: self._in_play.add((name, turn.match_id)),
                        on_result=lambda final: self._in_play.discard((name, final.match_id)),
                    )
            except ClientError as error:
                if error.code == "bad_signature":
                    self._say(f"{name} has its own signing key, so only its owner can play it.")
                    return
                if token == refused:
                    self._say(printable(f"{name} can play no more: {error}"))
                    return
                refused = token

    async def hear_results(self, unfinished: Collection[str]) -> None:
        """Let the last results reach the programs, so that a loss on time is still explained."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_RESULTS_SECONDS):
                while any(match_id not in unfinished for _, match_id in self._in_play):
                    await asyncio.sleep(0.01)

    def sum_up(self) -> None:
        for name, first in sorted(self._first.items()):
            count, match_id = self._failures[name], first.turn.match_id[:8]
            games = "1 game. In" if count == 1 else f"{count:,} games. In the first,"
            self._say(f"{name} failed in {games} {match_id}, it {first.error}.")

    async def _token(self, name: str) -> str | None:
        agent = await self._database.agent(name)
        return None if agent.revoked else token_of(self._database.secret, agent)

    def _tell(self, incident: Incident) -> None:
        """Count a failure. Only the first is shown, as a broken program fails alike each game."""
        if incident.fatal:
            self._failures[name := incident.turn.agent_id] += 1
            if self._first.setdefault(name, incident) is incident:
                self._say(f"{name}: {incident}")
