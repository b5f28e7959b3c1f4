"""The arena's loop: survey the tournaments every second, and keep their boards busy."""

import secrets
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from fliplog.application import tournaments
from fliplog.application.status import leave
from fliplog.arena.director import Director
from fliplog.ledger.execute import Ledger
from fliplog.runtime.isolation import isolated
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.wallclock import now
from fliplog.store.contract import Store
from fliplog.store.queries import instances
from fliplog.store.queries import tournaments as tournament_queries
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.instances import Host, Instance

LOOK_SECONDS = 1.0
STEP_SECONDS = 0.025


class Survey(NamedTuple):
    """The tournaments to advance, the annulled matches to void, and each tournament's host."""

    running: list[str]
    annulled: set[str]
    hosts: dict[str, Host]


class ArenaService:
    """The service that runs tournaments. Of several, one leads; two at once only waste commands.

    One that is `only` for a single tournament stands in while no arena for all is running.
    """

    def __init__(self, store: Store, identity: Identity, only: str | None = None) -> None:
        self._only = only
        self._store, self._ledger = store, Ledger(store, identity.partitions)
        self._director, self._id = Director(self._ledger), secrets.token_hex(6)
        self._voided: set[str] = set()

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("tournaments")
        try:
            await life.repeat("tournaments", partial(self._serve, life))
        finally:
            await leave(self._store, Instance("arena", self._id, now()))

    async def _serve(self, life: Lifetime) -> None:
        survey, until = await self._store.write(self._check_in), now() + 1000 * LOOK_SECONDS
        life.mark_ready("tournaments")
        for match_id in survey.annulled - self._voided:
            with isolated("tournament failed", matchId=match_id):
                await self._director.void_game(match_id)
            self._voided.add(match_id)
        found = {id_: await tournaments.find(self._ledger, id_) for id_ in survey.running}
        states = {id_: state for id_, state in found.items() if state and not state.ended}
        while life.running and (left := until - now()) > 0:
            busy = False
            for id_ in list(states):
                before = states.pop(id_)  # One that fails is left alone until the next survey.
                with isolated("tournament failed", tournamentId=id_):
                    state = await self._director.advance(id_, before, survey.hosts.get(id_))
                    busy |= bool(state.live) or state.unplayed != before.unplayed
                    if not state.ended:
                        states[id_] = state
            await life.pause(STEP_SECONDS if busy else left / 1000)

    def _check_in(self, connection: Connection) -> Survey:
        me = Instance("arena", self._id, now())
        if not self._only:
            instances.announce(connection, me)
        running = [self._only] if self._only else tournament_queries.running(connection)
        annulled = tournament_queries.annulled(connection)
        idle = not running and annulled <= self._voided
        if idle or instances.alive(connection, "arena", me.seen_at)[:1] not in ([], [me]):
            return Survey([], set(), {})
        return Survey(running, annulled, instances.hosts(connection, me.seen_at))
