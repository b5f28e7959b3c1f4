"""The `host` service, which plays the house bots' games of tournaments that no command hosts."""

import asyncio
import secrets
import zlib
from functools import partial

from sqlalchemy import Connection

from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.features.operations.status import leave
from fliplog.features.tournaments import queries
from fliplog.features.tournaments.pairing import games_of_house_bots
from fliplog.host.house_bots import HouseBots
from fliplog.host.tournament import TournamentHost
from fliplog.ledger.execute import Ledger
from fliplog.runtime.clock import now
from fliplog.runtime.isolation import isolated
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.logs import log
from fliplog.store.contract import Store
from fliplog.store.queries import instances
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.instances import Instance

SURVEY_SECONDS = 1.0
MAX_WORK_SECONDS = 0.0002
"""How long quick bots move before they yield, which leaves most of a process to remote players."""


class HostService:
    """The service that plays the games between house bots. Instances divide the tournaments.

    If two briefly take the same tournament, the ledger keeps the moves of only one.
    """

    def __init__(self, store: Store, identity: Identity, note_quota: int, thinkers: int) -> None:
        self._store, self._ledger, self._note_quota = store, Ledger(store, identity), note_quota
        self._id, self._thinkers = secrets.token_hex(6), thinkers
        self._house_bots = HouseBots(thinkers, log.warning, MAX_WORK_SECONDS)
        self._hosting: dict[str, asyncio.Task[None]] = {}

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("hosting")
        try:
            await life.repeat("hosting", self._rebalance, every=SURVEY_SECONDS)
        finally:
            for task in self._hosting.values():
                task.cancel()
            await asyncio.gather(*self._hosting.values(), return_exceptions=True)
            self._house_bots.close()
            await leave(self._store, Instance("host", self._id, now()))

    async def _rebalance(self) -> None:
        """Start hosting our share of the tournaments, and stop hosting any others."""
        ours = await self._store.write(self._check_in)
        streams = await self._ledger.streams.fresh([tournament_stream(each) for each in ours])
        wanted = {each for each in ours if _has_work(streams[tournament_stream(each)].state)}
        for tournament_id, task in list(self._hosting.items()):
            if task.done():
                del self._hosting[tournament_id]
            elif tournament_id not in wanted:
                task.cancel()
        for tournament_id in wanted - self._hosting.keys():
            self._hosting[tournament_id] = asyncio.create_task(self._host(tournament_id))

    async def _host(self, tournament_id: str) -> None:
        host = partial(TournamentHost, self._ledger, tournament_id, {}, self._house_bots)
        with isolated("tournament failed", tournamentId=tournament_id):
            await host(self._note_quota, max_games=self._thinkers).run()

    def _check_in(self, connection: Connection) -> list[str]:
        """Say that we are alive, and find our share of the tournaments."""
        me = Instance("host", self._id, now())
        instances.announce(connection, me)
        hosts = instances.alive(connection, "host", me.seen_at)
        peers, taken = [each for each in hosts if not each.address], {h.address for h in hosts}
        return [
            tournament_id
            for tournament_id in queries.running(connection)
            if tournament_id not in taken
            and peers[zlib.crc32(tournament_id.encode()) % len(peers)] == me
        ]


def _has_work(state: object) -> bool:
    """Whether a tournament has house bots' games left, or hosted ones in play."""
    if not isinstance(state, Tournament) or state.ended:
        return False
    return bool(state.due() & games_of_house_bots(state) or state.hosted_matches())
