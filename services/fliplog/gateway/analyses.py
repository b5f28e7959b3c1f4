"""Asking the bot worker to analyse a finished match, and keeping its answers."""

import time

import msgspec
from lru import LRU

from fliplog.application.replay import early_loser, imposed_moves, placements
from fliplog.engine.analysis import Analysis
from fliplog.gateway.http.problems import ProblemError
from fliplog.gateway.http.reads import CostlyReads
from fliplog.gateway.live.subscriptions import Subscriptions
from fliplog.gateway.queries import Queries
from fliplog.protocol import analyses
from fliplog.protocol.analyses import Question
from fliplog.protocol.signatures import token_of
from fliplog.queue.contract import Message, Queue
from fliplog.rules.notation import diagram
from fliplog.runtime.lifetime import TICK, Lifetime

MAX_CACHED = 200
ASK_AGAIN_SECONDS = 3

_read = msgspec.json.Decoder(Analysis | None).decode


class Analyses:
    """A client of the bot worker's analyst, with a cache of its answers by match id."""

    def __init__(
        self,
        queue: Queue,
        inboxes: Subscriptions,
        queries: Queries,
        reads: CostlyReads,
        secret: str,
        life: Lifetime,
    ) -> None:
        self._queue, self._subscriptions, self._queries = queue, inboxes, queries
        self._reads, self._secret, self._life = reads, secret, life
        self.cached: LRU[str, Analysis] = LRU(MAX_CACHED)

    async def get(self, match_id: str, seconds: float, ask: bool = True) -> Analysis | None:
        """A finished match's analysis, or None if it is not ready in time or we may not `ask`."""
        if not (await self._queries.match(match_id))[1].result:
            raise ProblemError("match_in_play", "A match is analysed only once it is over.")
        if (found := self.cached.get(match_id)) or not ask:
            return found
        analyst = await self._queries.agent(analyses.ANALYST)
        assert analyst
        token, ends, asks_at = token_of(self._secret, analyst), time.monotonic() + seconds, 0.0
        message = Message(match_id, *analyses.sealed(token, await self._question(match_id)))
        with self._subscriptions.inbox("analysis", match_id, capacity=16) as inbox:
            while not asks_at or (self._life.running and time.monotonic() < ends):
                if time.monotonic() > asks_at:
                    asks_at = time.monotonic() + ASK_AGAIN_SECONDS
                    await self._queue.publish("analysis", [message])
                for reply in await inbox.take(TICK):
                    answer = analyses.answer(token, reply.value, reply.headers)
                    if answer and answer.match_id == match_id:
                        return self._keep(match_id, _read(answer.analysis))
        return None

    async def _question(self, match_id: str) -> Question:
        async with self._reads.admitted("analyses"):
            played = await self._queries.frames(match_id, self._reads.gate)
        moves = [(mark, *square) for _, mark, square in placements(played)]
        return Question(
            match_id,
            diagram(played[0].match.board),
            moves,
            imposed_moves(played),
            early_loser(played),
        )

    def _keep(self, match_id: str, found: Analysis | None) -> Analysis:
        if found is None:
            raise ProblemError("internal", "The analysis failed; the bot worker's log says why.")
        self.cached[match_id] = found
        return found
