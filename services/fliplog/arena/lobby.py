"""Hosted programs that are started before their games, so that starting is on no clock."""

import asyncio
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from fliplog.arena.pairing import next_games
from fliplog.domain.tournament.state import Tournament
from fliplog.host.programs.seat import Entrant, Seat

START_SECONDS = 20.0
"""The limit on starting, unless the clock allows more for the first move."""
SLOW_SECONDS = 3.0
"""How long a board is kept free for a program that is starting."""
MOST_IDLE = 32
"""Processes that may wait for a game, beside those of the games that are next."""
MOST_OVERRUNS = 2
"""After passing the limit this often in a row, a program is not waited for again."""

_TICK = 0.1


@dataclass(eq=False)
class _Spare:
    name: str
    seat: Seat
    starting: asyncio.Task[None] | None = None
    slow: bool = False


class Lobby:
    """The started programs. `news` is set when another look at `admit` may start a game."""

    def __init__(self, programs: Mapping[str, Entrant]) -> None:
        self._programs = {name: each for name, each in programs.items() if not each.fault}
        self._spares: list[_Spare] = []
        self._seated: set[tuple[str, str]] = set()
        self._overruns: Counter[str] = Counter()
        self.news = asyncio.Event()

    def admit(self, state: Tournament, out: Collection[str]) -> list[int]:
        """The next games whose programs are ready. It starts the programs of the others."""
        wanted = Counter(
            name
            for game, match_id in state.live.items()
            for name in self._hosted(state, game)
            if (name, match_id) not in self._seated
        )
        ready = Counter(spare.name for spare in self._spares if not spare.starting)
        slow = [spare.name for spare in self._spares if spare.slow]
        # Passing over the slow starts yet more programs, so it ends where too many are starting.
        away = [name for name in slow if ready[name] <= wanted[name]][: MOST_IDLE // 2]
        games = []
        for game in next_games(state, out, away):
            forfeited = any(name in out for name in state.schedule.fixture(game)[:2])
            names = [] if forfeited else self._hosted(state, game)
            wanted.update(names)
            if all(ready[name] >= wanted[name] for name in names):
                games.append(game)
        self._stock(state, wanted)
        return games

    def take(self, name: str, match_id: str) -> Seat | None:
        """A ready program for a match, if there is one."""
        self._seated.add((name, match_id))
        for spare in self._spares:
            if spare.name == name and not spare.starting:
                self._spares.remove(spare)
                return spare.seat
        return None

    def close(self) -> None:
        for spare in list(self._spares):
            self._dismiss(spare)

    def _hosted(self, state: Tournament, game: int) -> list[str]:
        return [name for name in state.schedule.fixture(game)[:2] if name in self._programs]

    def _stock(self, state: Tournament, wanted: Counter[str]) -> None:
        """Start what is wanted, and stop the oldest of the rest where they are too many."""
        unwanted = []
        for spare in sorted(self._spares, key=lambda spare: bool(spare.starting)):
            wanted[spare.name] -= 1
            if wanted[spare.name] < 0:
                unwanted.append(spare)
        for spare in unwanted[:-MOST_IDLE]:
            self._dismiss(spare)
        for name in wanted.elements():
            self._spares.append(spare := _Spare(name, Seat(self._programs[name])))
            spare.starting = asyncio.create_task(self._start(spare, state))

    def _dismiss(self, spare: _Spare) -> None:
        self._spares.remove(spare)
        if spare.starting:
            spare.starting.cancel()
        spare.seat.stop()

    async def _start(self, spare: _Spare, state: Tournament) -> None:
        clock, name = state.terms.clock, spare.name
        first_move_ms = clock.allowance(clock.initial_ms or 0) if clock else 0
        limit = max(START_SECONDS, first_move_ms / 1000)
        ticks = round(limit / _TICK) if self._overruns[name] < MOST_OVERRUNS else 1
        preparing = asyncio.create_task(spare.seat.prepare(state.terms.size))
        try:
            # Ticks are counted, so that the time for which we stand still is not the program's.
            for tick in range(ticks):
                if not spare.slow and tick * _TICK >= SLOW_SECONDS:
                    spare.slow = True
                    self.news.set()
                if (await asyncio.wait([preparing], timeout=_TICK))[0]:
                    preparing.result()
                    del self._overruns[name]
                    break
            else:
                self._overruns[name] += 1
                spare.seat.overran(limit)
        except asyncio.CancelledError:
            spare.seat.stop()  # It may have been started since it was dismissed.
            raise
        finally:
            preparing.cancel()
            spare.starting, spare.slow = None, False
            self.news.set()
