"""Asking the bot worker to analyse a finished match, and keeping its answers."""

import time
from collections import OrderedDict

import msgspec

from fliplog.application.replay import frames
from fliplog.domain.events import DiscPlaced
from fliplog.engine.analysis import Analysis
from fliplog.gateway.problems import ProblemError
from fliplog.gateway.reading import Reading
from fliplog.gateway.subscriptions import Subscriptions
from fliplog.protocol import analyses
from fliplog.protocol.analyses import Question
from fliplog.protocol.signatures import token_of
from fliplog.queue.contract import Message, Queue
from fliplog.rules.notation import diagram
from fliplog.runtime.lifetime import TICK, Lifetime

REMEMBERED = 200
ASK_AGAIN_SECONDS = 3

_read = msgspec.json.Decoder(Analysis | None).decode


class Analyses:
    def __init__(
        self, queue: Queue, news: Subscriptions, reading: Reading, secret: str, life: Lifetime
    ) -> None:
        self._queue, self._news, self._reading = queue, news, reading
        self._secret, self._life = secret, life
        self._known: OrderedDict[str, Analysis] = OrderedDict()

    def known(self, match_id: str) -> Analysis | None:
        return self._known.get(match_id)

    async def get(self, match_id: str, seconds: float) -> Analysis | None:
        """None if it is not ready in time. Raises ProblemError for a match in play."""
        if not (await self._reading.match(match_id))[1].result:
            raise ProblemError("match_in_play", "A match is analysed only once it is over.")
        if found := self.known(match_id):
            return found
        analyst = await self._reading.agent(analyses.ANALYST)
        assert analyst
        token, ends, asks_at = token_of(self._secret, analyst), time.monotonic() + seconds, 0.0
        message = Message(match_id, *analyses.sealed(token, await self._question(match_id)))
        with self._news.inbox("analysis", match_id, capacity=16) as inbox:
            while not asks_at or (self._life.running and time.monotonic() < ends):
                if time.monotonic() > asks_at:
                    asks_at = time.monotonic() + ASK_AGAIN_SECONDS
                    await self._queue.publish("analysis", [message])
                for heard in await inbox.take(TICK):
                    answer = analyses.answer(token, heard.value, heard.headers)
                    if answer and answer.match_id == match_id:
                        return self._keep(match_id, _read(answer.analysis))
        return None

    async def _question(self, match_id: str) -> Question:
        played = frames(await self._reading.events(match_id, 0))
        firsts = (frame.events[0].data for frame in played)
        moves = [(e.mark, e.row, e.col) for e in firsts if isinstance(e, DiscPlaced)]
        return Question(match_id, diagram(played[0].match.board), moves)

    def _keep(self, match_id: str, found: Analysis | None) -> Analysis:
        if found is None:
            raise ProblemError("internal", "The analysis failed; the bot worker's log says why.")
        self._known[match_id] = found
        if len(self._known) > REMEMBERED:
            self._known.popitem(last=False)
        return found
