"""The arena's loop: find the running tournaments every second, and advance each."""

import secrets
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from fliplog.arena.director import Director
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.features.operations.status import leave
from fliplog.features.tournaments import queries
from fliplog.ledger.execute import Ledger
from fliplog.runtime.clock import now
from fliplog.runtime.isolation import isolated
from fliplog.runtime.lifetime import Lifetime
from fliplog.store.contract import Store
from fliplog.store.queries import instances
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.instances import Instance

SURVEY_SECONDS = 1.0
STEP_SECONDS = 0.025
IDLE_PAUSE_SHARE = 0.02
"""The pause between steps, as a share of the time since anything last happened."""


class Survey(NamedTuple):
    """The tournaments to advance, the annulled matches to void, and those that have a host."""

    running: list[str]
    annulled: set[str]
    hosts: set[str]


class ArenaService:
    """The service that runs tournaments. One instance leads, though two at once do no harm.

    An instance that is `only` for one tournament acts while no general arena service is running.
    """

    def __init__(
        self,
        store: Store,
        identity: Identity,
        only: str | None = None,
        clock: Callable[[], int] = now,
    ) -> None:
        self._clock = clock
        self._store, self._ledger, self._only = store, Ledger(store, identity), only
        self._director, self._id = Director(self._ledger), secrets.token_hex(6)
        self._voided: set[str] = set()
        self._changed_at = self._clock()

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("tournaments")
        try:
            await life.repeat("tournaments", partial(self._serve, life))
        finally:
            await leave(self._store, Instance("arena", self._id, self._clock()))

    async def _serve(self, life: Lifetime) -> None:
        survey, until = (
            await self._store.write(self._check_in),
            self._clock() + 1000 * SURVEY_SECONDS,
        )
        life.mark_ready("tournaments")
        for match_id in survey.annulled - self._voided:
            with isolated("tournament failed", matchId=match_id):
                await self._director.void_game(match_id)
            self._voided.add(match_id)
        states = await self._read(survey.running)
        self._director.keep_only(states)
        changed = set(states)  # A host may have come or gone, so each gets one step at least.
        while life.running and until > self._clock():
            changed = await self._step(states, changed, survey.hosts)
            if changed:
                self._changed_at = self._clock()
            left = (until - self._clock()) / 1000
            if changed or _matches_to_record(states, survey.hosts):
                quiet = (self._clock() - self._changed_at) / 1000
                left = max(STEP_SECONDS, min(left, IDLE_PAUSE_SHARE * quiet))
            await life.pause(left)

    async def _read(self, ids: Collection[str]) -> dict[str, Tournament]:
        """Those of these tournaments that are not over."""
        streams = await self._ledger.streams.fresh([tournament_stream(id_) for id_ in ids])
        found = {id_: streams[tournament_stream(id_)].state for id_ in ids}
        return {id_: s for id_, s in found.items() if isinstance(s, Tournament) and not s.ended}

    async def _step(
        self, states: dict[str, Tournament], changed: set[str], hosts: set[str]
    ) -> set[str]:
        """Advance those that have `changed` or have an ended match. Returns those that changed.

        One query finds the ended matches of them all, so an idle tournament costs none of its own.
        """
        live = _matches_to_record(states, hosts)
        over = await self._store.read(queries.ended_among, live) if live else {}
        changing = set()
        for id_, before in list(states.items()):
            ended = [each for each in before.live.values() if each in over]
            if not ended and id_ not in changed:
                continue
            del states[id_]  # One that fails is left alone until the next survey.
            with isolated("tournament failed", tournamentId=id_):
                state = await self._director.advance(id_, before, id_ in hosts, ended)
                if not state.ended:
                    states[id_] = state
                has_moved = (state.live, state.unplayed) != (before.live, before.unplayed)
                if ended or has_moved or state.entries is not before.entries:
                    changing.add(id_)
        return changing

    def _check_in(self, connection: Connection) -> Survey:
        me = Instance("arena", self._id, self._clock())
        if not self._only:
            instances.announce(connection, me)
        running = [self._only] if self._only else queries.running(connection)
        annulled = queries.annulled(connection)
        idle = not running and annulled <= self._voided
        if idle or instances.alive(connection, "arena", me.seen_at)[:1] not in ([], [me]):
            return Survey([], set(), set())
        hosts = instances.hosts(connection, me.seen_at)
        return Survey(running, annulled, set(running) if "" in hosts else hosts)


def _matches_to_record(states: Mapping[str, Tournament], hosts: Collection[str]) -> list[str]:
    """The matches whose ends are ours to record. A host records its own."""
    return [
        match_id
        for tournament_id, state in states.items()
        for game, match_id in state.live.items()
        if not (tournament_id in hosts and state.is_hosted(game))
    ]
