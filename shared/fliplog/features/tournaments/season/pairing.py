"""Choosing an open tournament's next games. Sets of games are bit sets, as in the schedule."""

import time
from collections.abc import Collection, Iterator
from itertools import islice

from fliplog.domain.tournament.entries import Entries
from fliplog.domain.tournament.schedule import each_game, lowest
from fliplog.domain.tournament.state import Tournament
from fliplog.features.tournaments.pairing import MAX_FORFEITS_AT_ONCE, forfeiting_players
from fliplog.features.tournaments.season.ratings import RatingSampler
from fliplog.features.tournaments.waiting import held_back_games
from fliplog.ledger.execute import Ledger

SURVEY_SECONDS = 0.25
GROUP_SIZE, GROUP_SECONDS = 16, 10
"""So many programs meet one guest after another for so long, since a sandbox is slow to start."""


class SeasonPairing:
    """Picks one open tournament's games: those that qualify, and then the nearest in rating.

    A remote agent has one game at a time, and only while it is connected. Such games mostly wait,
    so only those among hosted players count toward the `concurrency`, which each stage has to
    itself.
    """

    def __init__(self, ledger: Ledger, sampler: RatingSampler) -> None:
        self._ledger, self._sampler = ledger, sampler
        self._surveyed: tuple[object, ...] = ()
        self._survey_at = 0.0
        self._absent = 0
        self._most_due_first: list[str] = []
        self._group: list[str] = []
        self._guest, self._regroup_at = "", 0.0
        self.forfeiting: list[str] = []

    async def next_games(
        self, state: Tournament, among: int, starting: Collection[int] = ()
    ) -> list[int]:
        """The games to start now, from `among` a set. The caller's own games are `starting`."""
        entries = state.entries
        assert entries
        ours = sum(1 << game for game in starting)
        if not (due := state.due() & among & ~ours):
            return []
        await self._survey(state, entries)
        forfeited = due & state.schedule.of(self.forfeiting)
        due &= ~(forfeited | self._absent)
        chosen = list(islice(each_game(forfeited), MAX_FORFEITS_AT_ONCE))
        return chosen + list(self._choose(state, entries, due, ours))

    async def _survey(self, state: Tournament, entries: Entries) -> None:
        """Find out who is present, and who has the most games left. That changes slowly."""
        basis = entries, state.misses, state.amendments
        is_same = all(a is b for a, b in zip(basis, self._surveyed, strict=False))
        if is_same and time.monotonic() < self._survey_at:
            return
        self._absent = await held_back_games(self._ledger, state)
        self.forfeiting = await forfeiting_players(self._ledger, state)
        await self._sampler.sample_if_due(state)
        due, main = state.due() & ~self._absent, state.schedule.main
        left = {name: (due & main.of([name])).bit_count() for name in entries.current}
        self._most_due_first = sorted(filter(left.get, left), key=left.__getitem__, reverse=True)
        self._surveyed, self._survey_at = basis, time.monotonic() + SURVEY_SECONDS

    def _choose(self, state: Tournament, entries: Entries, due: int, ours: int) -> Iterator[int]:
        schedule, in_play, remote = state.schedule, state.live_games() | ours, entries.any_remote
        trials = schedule.qualifying.of(entries.qualifying)
        # Hosted games share the cores. So while any qualify, the main stage starts none.
        main_must_wait = bool((due | ours) & trials & ~remote)
        for begun in each_game(in_play & remote):
            due &= ~self._busy_with(state, entries, begun)
        while True:
            for stage in (trials, ~trials):
                if (ours & stage & ~remote).bit_count() >= state.terms.concurrency:
                    due &= ~stage | remote
            if main_must_wait:
                due &= trials | remote
            if not (
                game := self._first_trial(state, entries, due & trials)
                or self._next_main(state, due)
            ):
                return
            yield game
            ours |= 1 << game
            due &= ~(1 << game | self._busy_with(state, entries, game))

    def _busy_with(self, state: Tournament, entries: Entries, game: int) -> int:
        """The set of games of the remote players that are seated in this one."""
        busy = 0
        for player in state.schedule.fixture(game)[:2]:
            if (games := entries.remote_games.get(player, 0)) >> game & 1:
                busy |= games
        return busy

    def _first_trial(self, state: Tournament, entries: Entries, due: int) -> int | None:
        for name in entries.queue if due else ():
            if games := due & state.schedule.qualifying.of([name]):
                return lowest(games)
        return None

    def _next_main(self, state: Tournament, due: int) -> int | None:
        """A game of the main stage: if one is due, among programs that have just played."""
        assert state.entries
        main, remote = state.schedule.main, state.entries.any_remote
        if due & remote or not due:
            return self._nearest(state, self._most_due_first, due)
        if time.monotonic() > self._regroup_at or not due & main.of(self._group):
            waiting = (name for name in self._most_due_first if due & main.of([name]))
            self._group, self._guest = list(islice(waiting, GROUP_SIZE)), ""
            self._regroup_at = time.monotonic() + GROUP_SECONDS
        others = main.of(name for name in self._group if name != self._guest)
        if games := due & others & main.of([self._guest]):
            return lowest(games)
        game = self._nearest(state, self._group, due)
        if game:
            self._guest = min(state.schedule.fixture(game)[:2], key=self._group.__contains__)
        return game

    def _nearest(self, state: Tournament, names: list[str], due: int) -> int | None:
        main, ratings = state.schedule.main, self._sampler.ratings

        def elo(name: str) -> float:
            return ratings[name].elo if name in ratings else 0

        for name in names if due else ():
            if games := due & main.of([name]):
                own = elo(name)
                for other in sorted(self._most_due_first, key=lambda each: abs(elo(each) - own)):
                    if other != name and (between := games & main.of([other])):
                        return lowest(between)
        return None
