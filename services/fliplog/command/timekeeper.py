"""Ending the matches whose player ran out of time, and recording the bot worker's heartbeats."""

from functools import partial

from fliplog.command.metrics import record_timeouts
from fliplog.domain.agent import HOUSE_BOTS, Agent, agent_stream
from fliplog.domain.commands import TimeOut
from fliplog.features.clock.heartbeat import record_heartbeat
from fliplog.ledger.execute import Ledger, trusted
from fliplog.projections.rows import deadline_of
from fliplog.protocol import signatures
from fliplog.protocol.messages import Presence, decode_presence
from fliplog.queue.contract import Message, Queue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.store.queries import heartbeats

MAX_TIME_OUTS_PER_BATCH = 1000
TIDY_SECONDS = 10
MAX_TOKEN_AGE_MS = 5000


class Timekeeper:
    """The part of the command service that watches the clocks."""

    def __init__(self, ledger: Ledger, queue: Queue, secret: str) -> None:
        self._ledger, self._store, self._queue, self._secret = ledger, ledger.store, queue, secret
        self._tokens_read_at = 0

    async def run(self, life: Lifetime) -> None:
        await together(
            life.repeat("clocks", partial(self._watch, life)),
            life.repeat("tidying", self._tidy, every=TIDY_SECONDS),
            life.retry_while_unavailable("presence", partial(self._follow_bots, life)),
        )

    async def _tidy(self) -> None:
        await self._store.write(heartbeats.tidy, now())

    async def _watch(self, life: Lifetime) -> None:
        await life.pause(TICK if await self.time_out() else 2 * TICK)

    async def time_out(self) -> bool:
        """End the matches that are lost on time: all is known up to their deadline.

        Returns whether some turn's time is up, or would be but for an outage.
        """
        known, overdue = await self._ledger.read_overdue()
        horizon = known.horizon
        lost = [turn for turn in overdue if deadline_of(turn, known.provisional) < horizon]
        outcomes = await self._ledger.execute(
            [
                trusted(
                    "@clock",
                    TimeOut(),
                    horizon,
                    turn.match_id,
                    turn.turn_number,
                    command_id=f"{turn.match_id}:{turn.turn_number}",
                )
                for turn in lost[:MAX_TIME_OUTS_PER_BATCH]
            ]
        )
        record_timeouts(outcomes)
        return bool(overdue)

    async def _follow_bots(self, life: Lifetime) -> None:
        async with self._queue.subscribe("presence", None) as presence:
            life.mark_ready("presence")
            while life.running:
                if messages := await presence.take(100, wait=TICK):
                    record = partial(self._record_presence, messages)
                    await life.retry_while_unavailable("presence", record)
                presence.done()

    async def _record_presence(self, messages: list[Message]) -> None:
        bots = {agent_stream(m.key): m for m in messages if m.key in HOUSE_BOTS}
        is_stale, cache = now() - self._tokens_read_at > MAX_TOKEN_AGE_MS, self._ledger.streams
        streams = await (cache.fresh(bots) if is_stale else cache.get(bots))
        self._tokens_read_at = now() if is_stale else self._tokens_read_at
        for message in messages:
            stream = streams.get(agent_stream(message.key))
            bot = stream.state if stream else None
            if isinstance(bot, Agent) and (presence := self._verified(message, bot)):
                at = now()
                if presence.excused_ms is not None:
                    since = at - presence.excused_ms
                    await self._store.write(heartbeats.add_outage, "bot", since, at)
                if presence.partitions:
                    await record_heartbeat(self._store, "bot", presence.partitions, at)

    def _verified(self, message: Message, bot: Agent) -> Presence | None:
        token, value = signatures.token_of(self._secret, bot), message.value or b""
        if signatures.verify(token, "presence", value, message.headers.get("signature", "")):
            return decode_presence(value)
        return None
