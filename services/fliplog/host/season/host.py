"""The host of an open tournament, which checks uploads as they come and plays their games."""

import asyncio
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fliplog.domain.commands import JudgeEntry
from fliplog.domain.tournament.entries import Entries, Entry
from fliplog.domain.tournament.schedule import Stage
from fliplog.features.tournaments.season import uploads
from fliplog.features.tournaments.season.checking import qualifying_of, verdict_on
from fliplog.features.tournaments.season.pairing import SeasonPairing
from fliplog.features.tournaments.season.ratings import RatingSampler
from fliplog.host.house_bots import HouseBots
from fliplog.host.programs.seat import Entrant
from fliplog.host.season.programs import CannotBuildError, SeasonPrograms
from fliplog.host.tournament import TournamentHost
from fliplog.ledger.execute import Ledger


class Share(NamedTuple):
    """One host's part of the work: its `place` among so many `hosts`."""

    place: int = 0
    hosts: int = 1

    def has(self, name: str) -> bool:
        return zlib.crc32(name.encode()) % self.hosts == self.place

    def pairs_of(self, stage: Stage, games_per_pair: int) -> int:
        """The set of games of this host's pairs, which are dealt out in turn. It may run over."""
        step = self.hosts * games_per_pair
        turns = len(stage.games) // step + 1
        every_step = ((1 << turns * step) - 1) // ((1 << step) - 1)
        first = stage.games.start + self.place * games_per_pair
        return every_step * ((1 << games_per_pair) - 1) << first


class SeasonHost(TournamentHost):
    """One of any number of hosts of an open tournament. It builds in the folder `work`.

    It checks the uploads of its `share` of the agents, and plays its share of the main stage.
    """

    def __init__(
        self,
        ledger: Ledger,
        tournament_id: str,
        house_bots: HouseBots,
        note_quota: int,
        work: Path,
        share: Share,
    ) -> None:
        super().__init__(ledger, tournament_id, {}, house_bots, note_quota)
        self.share = share
        self._uploads = SeasonPrograms(ledger.store, tournament_id, work)
        self._sampler = RatingSampler(ledger.store, tournament_id)
        self._pairing = SeasonPairing(ledger, self._sampler)
        self._building: dict[str, asyncio.Task[None]] = {}
        self._seated: dict[int, list[Entry | None]] = {}
        self._shared_out: tuple[Entries, Share, int] | None = None

    async def run(self) -> None:
        try:
            await super().run()
        finally:
            for task in self._building.values():
                task.cancel()
            await asyncio.gather(*self._building.values(), return_exceptions=True)
            await self._uploads.close()

    @property
    def _entries(self) -> Entries:
        assert self._state.entries
        return self._state.entries

    async def _next_games(self) -> tuple[list[int], list[str]]:
        await self._check_entries()
        games = await self._pairing.next_games(self._state, self._playable_games(), self._games)
        return games, self._pairing.forfeiting

    def _playable_games(self) -> int:
        games, entries = self._own_games(), self._entries
        if self._uploads.has_unavailable:
            for entry in entries.in_play():
                if self._uploads.is_unavailable(entry.submission.entry_id):
                    games &= ~entries.games_of(entry)
            games &= ~entries.schedule.of(
                [*filter(self._uploads.is_unavailable, entries.terms.hosted)]
            )
        return games

    def _own_games(self) -> int:
        entries, share = self._entries, self.share
        if not (
            self._shared_out and self._shared_out[0] is entries and self._shared_out[1] == share
        ):
            schedule = entries.schedule
            trials = schedule.qualifying.of(filter(share.has, entries.qualifying))
            ours = trials | share.pairs_of(schedule.main, entries.terms.games)
            self._shared_out = entries, share, ours & entries.program_games
            needed = [*entries.current.values(), *entries.queue.values()]
            needed += (entry for seated in self._seated.values() for entry in seated if entry)
            self._uploads.keep_only(
                {*entries.terms.hosted, *(e.submission.entry_id for e in needed)}
            )
        return self._shared_out[2]

    async def _play(self, game: int, match_id: str | None) -> None:
        # A version may be replaced while its game is being prepared. Its build must outlast that.
        players = self._state.schedule.fixture(game)[:2]
        self._seated[game] = [self._state.entry(name, game) for name in players]
        try:
            with suppress(CannotBuildError):
                await super()._play(game, match_id)
        finally:
            del self._seated[game]

    async def _programs_of(self, game: int) -> dict[str, Entrant]:
        state = self._state
        return {
            name: await self._uploads.ready(name, state.entry(name, game))
            for name in state.schedule.fixture(game)[:2]
            if state.is_program(name, game)
        }

    async def _check_entries(self) -> None:
        """Build the uploads that are next in line, and judge those that have played."""
        for name in [name for name, task in self._building.items() if task.done()]:
            self._building.pop(name).result()
        for name, entry in self._entries.queue.items():
            if not (entry.is_upload and self.share.has(name)) or name in self._building:
                continue
            if name in self._entries.qualifying:
                await self._judge(entry)
            elif self._uploads.is_unavailable(entry.submission.entry_id):
                if self._entries.has_successor(entry):
                    self._pipeline.submit(JudgeEntry(self._id, name, entry.version, True))
            elif len(self._building) < self._state.terms.concurrency:
                self._building[name] = task = asyncio.create_task(self._build(entry))
                task.add_done_callback(lambda _: self._wake_scheduler.set())

    async def _judge(self, entry: Entry) -> None:
        if verdict := verdict_on(self._id, self._state, entry):
            if entry.agent_id in self._entries.current:
                await self._sampler.sample_if_played(self._state, entry.agent_id)
            self._pipeline.submit(verdict)
            self._commit_now.set()

    async def _build(self, entry: Entry) -> None:
        store, upload = self._ledger.store, (self._id, entry.submission.entry_id)
        try:
            built = await self._uploads.of_entry(entry)
        except CannotBuildError as error:
            await store.write(uploads.save_build, *upload, None, str(error))
            return
        await store.write(uploads.save_build, *upload, built.kind, built.log)
        if built.ok:
            takes_openings = built.entrant.protocol != "lab"
            self._pipeline.submit(qualifying_of(self._id, self._state, entry, takes_openings))
        else:
            self._pipeline.submit(JudgeEntry(self._id, entry.agent_id, entry.version, True))
        self._commit_now.set()
