"""Asking the bot worker to analyse a finished match, and keeping its answers."""

import time
from math import inf

import msgspec

from fliplog.engine.analysis import Analysis
from fliplog.features.matches.replay import early_loser, imposed_moves, placements
from fliplog.gateway.http.cache import AnswerCache, struct_size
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

ASK_AGAIN_SECONDS = 3

_read = msgspec.json.Decoder(Analysis | None).decode


class Analyses:
    """A client of the bot worker's analyst, whose answers it keeps in the cache."""

    def __init__(
        self,
        queue: Queue,
        subscriptions: Subscriptions,
        queries: Queries,
        reads: CostlyReads,
        cache: AnswerCache,
        secret: str,
        life: Lifetime,
    ) -> None:
        self._queue, self._subscriptions, self._queries = queue, subscriptions, queries
        self._reads, self._cache, self._secret, self._life = reads, cache, secret, life

    def cached(self, match_id: str) -> Analysis | None:
        found: Analysis | None = self._cache.get(("analysis", match_id))
        return found

    async def get(
        self, caller: str, match_id: str, seconds: float, ask: bool = True
    ) -> Analysis | None:
        """A finished match's analysis, or None if it is not ready in time or we may not `ask`.

        All but the wait for the answer is a costly read of the caller's.
        """
        async with self._reads.admitted(caller):
            if not (await self._queries.match(match_id))[1].result:
                raise ProblemError("match_in_play", "A match is analysed only once it is over.")
            if (found := self.cached(match_id)) or not ask:
                return found
            token = token_of(self._secret, await self._queries.agent(analyses.ANALYST))
            message = Message(match_id, *analyses.sealed(token, await self._question(match_id)))
        ends, asks_at = time.monotonic() + seconds, 0.0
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
        self._cache.put(("analysis", match_id), found, struct_size(found), inf)
        return found
