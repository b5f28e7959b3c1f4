"""Hosting a tournament from one command: its services, its entrants' programs, its progress."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from sqlalchemy import Connection

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.application.resubmission import record_programs
from fliplog.application.status import leave
from fliplog.arena.fairness import FairTime, UnfairTimeOut, summary
from fliplog.arena.lobby import Lobby
from fliplog.arena.service import ArenaService
from fliplog.client.errors import ClientError
from fliplog.client.session import Session
from fliplog.display.terminal import printable
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.host.programs.errors import ProgramError
from fliplog.host.programs.player import Hosted, Incident, TurnTime, play_program
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.stalls import Stalls
from fliplog.protocol.signatures import token_of
from fliplog.runtime.lifetime import TICK, Lifetime, first_completed, together
from fliplog.runtime.process import on_signals
from fliplog.runtime.wallclock import now
from fliplog.standings.report import TournamentReport
from fliplog.store.queries import instances
from fliplog.store.queries.annulments import Annulment, annulments

DESERTED_SECONDS = 5
LAST_RESULTS_SECONDS = 2


@dataclass(frozen=True)
class HostResult:
    """The standings, all of the tournament's annulments, and this run's unfair time-outs."""

    report: TournamentReport
    annulments: list[Annulment]
    unfair: list[UnfairTimeOut]


async def host_tournament(
    database: Database,
    tournament_id: str,
    programs: Mapping[str, Entrant],
    services: Callable[[int], AbstractAsyncContextManager[str]],
    show: Callable[[TournamentReport], None],
    say: Callable[[str], None],
) -> HostResult:
    """Run a tournament until it is over, or until Ctrl-C.

    `services` takes a preferred port, runs whatever no one else does, and gives a gateway's URL.
    """
    life, ledger, ours = Lifetime(), database.ledger, _Programs(database, programs, say)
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
    annulled = await database.store.read(annulments, tournament_id)
    unfair = list(ours.fair_time.unfair.values())
    ours.sum_up(annulled={each.match_id for each in annulled})
    for line in summary(annulled, unfair):
        say(line)
    if state.ended:
        await tournaments.abort(ledger, tournaments.ACTOR, state.live.values())
    return HostResult(await tournaments.read_report(ledger, tournament_id), annulled, unfair)


async def _direct(
    database: Database,
    tournament_id: str,
    show: Callable[[TournamentReport], None],
    ours: "_Programs",
    *players: Awaitable[None],
) -> None:
    """Run an arena for one tournament, until it is over or the other services have gone."""
    store, life, me = database.store, Lifetime(), instances.new_host(tournament_id, now())

    hosting = ours.fair_time if players else None
    roles = [me, instances.new_director(tournament_id, now())] if hosting else [me]

    def announce(connection: Connection) -> None:
        for role in roles:
            instances.announce(connection, role._replace(seen_at=now()))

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
            ArenaService(store, database.identity, tournament_id, hosting).run(life),
            life.until_stopped(life.repeat("hosting", partial(store.write, announce), every=TICK)),
            life.until_stopped(ours.stalls.watch()),
            watch(),
            *(first_completed(player, life.stopped()) for player in players),
        )
    finally:
        ours.lobby.close()
        for role in roles:
            await leave(store, role)


class _Programs:
    """The hosted programs. It connects them to a gateway, and tells `say` of their failures."""

    def __init__(
        self, database: Database, programs: Mapping[str, Entrant], say: Callable[[str], None]
    ) -> None:
        self.lobby, self.stalls = Lobby(programs), Stalls()
        self.fair_time = FairTime(self.lobby, self._measure, say)
        self._hosted = {
            name: Hosted(partial(self.lobby.take, name), self.stalls) for name in programs
        }
        self._say = say
        self._database, self._thinking = database, asyncio.Semaphore(os.cpu_count() or 1)
        self._failures: dict[str, dict[str, ProgramError]] = {}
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
                        hosted=self._hosted[name],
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

    def sum_up(self, annulled: Collection[str]) -> None:
        for name, failures in sorted(self._failures.items()):
            if lost := [match_id for match_id in failures if match_id not in annulled]:
                games = "1 game. In" if len(lost) == 1 else f"{len(lost):,} games. In the first,"
                self._say(f"{name} failed in {games} {lost[0][:8]}, it {failures[lost[0]]}.")

    def _measure(self, name: str, match_id: str, turn_number: int) -> TurnTime | None:
        hosted = self._hosted.get(name)
        asked = hosted.times.get(match_id) if hosted else None
        return asked[1]() if asked and asked[0] == turn_number else None

    async def _token(self, name: str) -> str | None:
        agent = await self._database.agent(name)
        return None if agent.revoked else token_of(self._database.secret, agent)

    def _tell(self, incident: Incident) -> None:
        """Count a failure. Only the first is shown, as a broken program fails alike each game."""
        if incident.fatal:
            if (name := incident.turn.agent_id) not in self._failures:
                self._say(f"{name}: {incident}")
            self._failures.setdefault(name, {})[incident.turn.match_id] = incident.error
