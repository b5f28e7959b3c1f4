"""The measured player: both sides of a match over HTTP."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from random import Random

from fliplog.domain.clock import Clock
from fliplog.domain.commands import AbortMatch
from tests.benchmarks.neighbours.connection import Connection, RefusedError
from tests.support.arena import until

SIZE = 16
"""Large enough that one match outlasts a scene, and so keeps its watchers."""
THINKING_SECONDS, MAX_EXTRA_SECONDS = 0.04, 120


class Player:
    """A round trip runs from posting a move until the next player has its turn."""

    def __init__(self, arena, url, per_move_ms):
        self._clock = Clock(per_move_ms=per_move_ms)
        self._arena, self._chance = arena, Random(1)
        self._seats = {name: Connection(url, arena.tokens[name]) for name in ("alice", "bob")}
        self._trips, self._idle_seconds = None, per_move_ms / 1000 / 5
        self.match_id, self.lost_on_time = None, 0

    @asynccontextmanager
    async def playing(self):
        """Play slowly until the block ends, and quickly while `measure` runs."""
        await self._begin()
        task = asyncio.create_task(self._play())
        try:
            yield self
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
            await self._arena.attempt("@cli:bench", AbortMatch(), self.match_id)
            await self._note_ending()
            for connection in self._seats.values():
                connection.close()

    async def measure(self, seconds, is_enough=lambda: True):
        """The round trips of the next seconds, and then until there is one and it `is_enough`."""
        self._trips = trips = []
        await asyncio.sleep(seconds)
        with suppress(TimeoutError):
            await until(lambda: trips and is_enough(), MAX_EXTRA_SECONDS)
        assert trips, "the player got no turn"
        self._trips = None
        return trips

    async def _begin(self):
        self.match_id = await self._arena.match(size=SIZE, clock=self._clock)

    async def _play(self):
        while True:
            turn = await self._seats["alice"].turn(self.match_id)
            while not turn["result"]:
                pause = self._idle_seconds if self._trips is None else THINKING_SECONDS
                await asyncio.sleep(pause * self._chance.uniform(0.5, 1.5))
                began = time.perf_counter()
                turn = await self._move(turn)
                if self._trips is not None:
                    self._trips.append(time.perf_counter() - began)
            await self._note_ending()
            await self._begin()

    async def _move(self, turn):
        mover = turn["agentId"]
        try:
            receipt = await self._seats[mover].answer(turn, self._chance)
        except RefusedError:  # Too late, or unanswered: the match's next word says which.
            return await self._next_turn()
        if not receipt["result"]:
            [other] = self._seats.keys() - {mover}
            # Only after a skip does the other have no turn.
            if turn := await self._seats[other].turn(self.match_id, wait=self._idle_seconds):
                return turn
        return await self._next_turn()

    async def _next_turn(self):
        while True:
            for connection in self._seats.values():
                if turn := await connection.turn(self.match_id, wait=0.05):
                    return turn

    async def _note_ending(self):
        result = await self._arena.result(self.match_id)
        self.lost_on_time += result.reason == "timeout"


async def waits_for_classic(arena, url, seconds):
    """How long `classic` takes over each answer to a player on the default clock."""
    connection, chance, waits = Connection(url, arena.tokens["alice"]), Random(1), []
    new = {"black": "alice", "white": "classic"}
    match_id = (await connection.json("POST /v1/matches", new))["matchId"]
    turn, ends = await connection.turn(match_id), time.perf_counter() + seconds
    while turn and not turn["result"] and (began := time.perf_counter()) < ends:
        await connection.answer(turn, chance)
        turn = await connection.turn(match_id, wait=15)
        waits.append(time.perf_counter() - began)
    connection.close()
    return waits
