"""The `host` service, which runs open tournaments and the house bots' games of other ones."""

import asyncio
import secrets
import time
from functools import partial
from math import inf

from sqlalchemy import Connection

from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.errors import UsageError
from fliplog.features.operations.status import leave
from fliplog.features.tournaments import queries
from fliplog.features.tournaments.pairing import games_of_house_bots
from fliplog.features.tournaments.season.hosts import NO_SANDBOX, with_sandbox
from fliplog.host.house_bots import HouseBots
from fliplog.host.programs.sandbox.bubblewrap import check_sandbox
from fliplog.host.season.host import SeasonHost, Share
from fliplog.host.season.work import work_folder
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

SURVEY_SECONDS, SANDBOX_RETRY_SECONDS = 1.0, 60
MAX_WORK_SECONDS = 0.0002
"""How long quick bots move before they yield, which leaves most of a process to remote players."""


class HostService:
    """The service that hosts whatever no command does. Any number of instances share the work.

    Each takes a part of every open tournament, and some of the other tournaments whole. If two
    briefly take the same game, the ledger keeps the moves of only one.
    """

    def __init__(self, store: Store, identity: Identity, note_quota: int, thinkers: int) -> None:
        self._store, self._ledger, self._note_quota = store, Ledger(store, identity), note_quota
        self._id, self._thinkers = secrets.token_hex(6), thinkers
        self._house_bots = HouseBots(thinkers, log.warning, MAX_WORK_SECONDS)
        self._hosting: dict[str, asyncio.Task[None]] = {}
        self._seasons: dict[str, SeasonHost] = {}
        self._why_no_sandbox: str | None = None
        self._try_sandbox_at = 0.0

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
        await self._try_sandbox()
        running, ours, share = await self._store.write(self._check_in)
        streams = await self._ledger.streams.fresh([tournament_stream(each) for each in running])
        states = {each: streams[tournament_stream(each)].state for each in running}
        seasons = {each for each in running if share and _is_open(states[each])}
        wanted = seasons | {each for each in ours if _has_work(states[each])}
        for tournament_id, task in list(self._hosting.items()):
            if task.done():
                del self._hosting[tournament_id]
            elif tournament_id not in wanted:
                task.cancel()
        for tournament_id in wanted - self._hosting.keys():
            job = (
                self._host_season(tournament_id, share)
                if share and tournament_id in seasons
                else self._host(tournament_id)
            )
            self._hosting[tournament_id] = asyncio.create_task(job)
        for host in self._seasons.values():
            host.share = share or host.share

    async def _host(self, tournament_id: str) -> None:
        host = partial(TournamentHost, self._ledger, tournament_id, {}, self._house_bots)
        with isolated("tournament failed", tournamentId=tournament_id):
            await host(self._note_quota, max_games=self._thinkers).run()

    async def _host_season(self, tournament_id: str, share: Share) -> None:
        given = self._ledger, tournament_id, self._house_bots, self._note_quota
        with (
            isolated("tournament failed", tournamentId=tournament_id),
            work_folder() as work,
        ):
            self._seasons[tournament_id] = host = SeasonHost(*given, work, share)
            try:
                await host.run()
            finally:
                del self._seasons[tournament_id]

    async def _try_sandbox(self) -> None:
        """Find out whether the sandbox works: at the start, and now and then while it does not."""
        if time.monotonic() < self._try_sandbox_at:
            return
        try:
            await asyncio.to_thread(check_sandbox)
            self._why_no_sandbox, self._try_sandbox_at = None, inf
        except UsageError as error:
            self._why_no_sandbox = str(error)
            self._try_sandbox_at = time.monotonic() + SANDBOX_RETRY_SECONDS

    def _check_in(self, connection: Connection) -> tuple[list[str], list[str], Share | None]:
        """Say that we are alive. Gives the running tournaments, those that fall to us unless they
        are open, and our share of the open ones if we have a sandbox."""
        me = Instance("host", self._id, now())
        instances.announce(connection, me)
        if self._why_no_sandbox:
            instances.announce(
                connection, Instance(NO_SANDBOX, self._id, me.seen_at, self._why_no_sandbox)
            )
        if not (running := queries.running(connection)):
            return [], [], None
        hosts = instances.alive(connection, "host", me.seen_at)
        peers, taken = [each for each in hosts if not each.address], {h.address for h in hosts}
        whole = Share(peers.index(me), len(peers))
        able = with_sandbox(connection, me.seen_at)
        share = Share(able.index(self._id), len(able)) if self._id in able else None
        return running, [each for each in running if each not in taken and whole.has(each)], share


def _is_open(state: object) -> bool:
    return isinstance(state, Tournament) and bool(state.entries) and not state.ended


def _has_work(state: object) -> bool:
    """Whether a tournament of fixed entrants has house bots' games left, or hosted ones in play."""
    if not isinstance(state, Tournament) or state.ended or state.entries:
        return False
    return bool(state.due() & games_of_house_bots(state) or state.hosted_matches())
