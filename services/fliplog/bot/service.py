"""The worker's loop: turns in, signed moves out. It knows the house bots' tokens, and no more."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from fliplog.bot.analyst import Analyst
from fliplog.bot.loader import EngineLoader
from fliplog.bot.scheduler import PendingTurn, TurnScheduler
from fliplog.domain.commands import Command, Move
from fliplog.engine.bots import QUICK_BOTS, choose_move
from fliplog.protocol import signatures
from fliplog.protocol.analyses import ANALYST
from fliplog.protocol.messages import Presence, decode_turn, encode
from fliplog.queue.contract import Message, Queue, Subscription
from fliplog.rules import Board
from fliplog.runtime.clock import now
from fliplog.runtime.isolation import isolated
from fliplog.runtime.lifetime import TICK, Lifetime, together
from fliplog.runtime.thinkers import Thinker
from fliplog.seeds import derived_seed

BATCH_SIZE = 500

TokenSource = Callable[[], Awaitable[Mapping[str, str]]]


class BotWorker:
    """The house bots' service. `tokens` gives their tokens, and is asked if a signature fails."""

    def __init__(self, queue: Queue, tokens: TokenSource, thinkers: int) -> None:
        self._queue, self._fetch_tokens = queue, tokens
        self._tokens: Mapping[str, str] = {}
        self._tokens_fetched_at = 0
        self._scheduler = TurnScheduler(thinkers)
        self._thinkers = [Thinker() for _ in range(thinkers)]
        self._loader = EngineLoader(self._scheduler, self._thinkers)
        self._thinking_on: dict[str, tuple[PendingTurn, Message]] = {}
        self._thinkers_ready = asyncio.Event()
        self._turns: Subscription | None = None

    async def run(self, life: Lifetime) -> None:
        life.mark_starting("turns")
        life.mark_starting("thinkers")
        try:
            await together(
                life.retry_while_unavailable("turns", partial(self._read, life)),
                life.until_stopped(self._think(life)),
                Analyst(self._queue, self._analysts_token).run(life),
                life.until_stopped(self._loader.run(partial(self._report_outage, life))),
            )
        finally:
            for thinker in self._thinkers:
                thinker.close()

    async def _read(self, life: Lifetime) -> None:
        async with self._queue.subscribe("turns", "bot-worker") as turns:
            await self._refresh_tokens()
            self._turns = turns
            life.mark_ready("turns")
            heartbeats = life.repeat(
                "bot heartbeat", partial(self._send_heartbeat, turns), every=TICK
            )
            await together(self._work(turns, life), life.until_stopped(heartbeats))

    async def _work(self, turns: Subscription, life: Lifetime) -> None:
        while life.running:
            answered = await self._admit_turns(await turns.take(BATCH_SIZE, wait=TICK))
            await life.retry_while_unavailable("moving", partial(self._send, answered))
            turns.done(keeping=self._unanswered())

    async def _admit_turns(self, messages: Sequence[Message]) -> list[PendingTurn]:
        """Queue the turns that need thought, and give those whose move is known at once."""
        admitted = []
        for message in messages:
            if message.headers.get("agent") not in self._tokens:
                continue
            if not self._has_valid_signature(message):
                await self._refresh_tokens()
            if self._has_valid_signature(message):
                with isolated("turn failed", matchId=message.key):
                    turn = decode_turn(message.value or b"")
                    if pending := self._scheduler.admit(turn, message.headers.get("epoch", "")):
                        admitted.append((pending, message))
        wanted = [
            (pending, message)
            for pending, message in admitted
            if self._scheduler.is_wanted(pending)
        ]
        for pending, message in wanted:
            bot, view = pending.turn.agent_id, pending.turn.view
            if pending.square is None and bot in QUICK_BOTS:
                with isolated("turn failed", matchId=pending.turn.match_id):
                    board = Board.from_rows(view.board)
                    seed, repeatable = self._seed_for(pending)
                    pending.square = choose_move(
                        bot, board, view.your_mark, seed=seed, repeatable=repeatable
                    )
            elif pending.square is None:
                if pending.taken or not self._loader.holds_back(pending):
                    self._scheduler.queue(pending)
                self._thinking_on[pending.turn.match_id] = pending, message
        return [pending for pending, _ in wanted if pending.square]

    def _unanswered(self) -> list[Message]:
        """The turns that another worker must read again if we stop: a handover is no outage."""
        self._thinking_on = {
            match_id: (pending, message)
            for match_id, (pending, message) in self._thinking_on.items()
            if not pending.sent and self._scheduler.is_wanted(pending)
        }
        return [message for _, message in self._thinking_on.values()]

    async def _think(self, life: Lifetime) -> None:
        await together(*(thinker.start() for thinker in self._thinkers))
        self._thinkers_ready.set()
        life.mark_ready("thinkers")
        await together(*(self._run_thinker(life, thinker) for thinker in self._thinkers))

    async def _run_thinker(self, life: Lifetime, thinker: Thinker) -> None:
        while True:
            pending, think_ms = await self._scheduler.next()
            if self._loader.holds_back(pending):
                continue
            bot, view = pending.turn.agent_id, pending.turn.view
            with isolated("turn failed", matchId=pending.turn.match_id):
                board = Board.from_rows(view.board)
                pending.square = await thinker.choose(
                    bot, board, view.your_mark, think_ms, *self._seed_for(pending)
                )
            if pending.square is None:
                pending.taken = False  # The next offer of the turn tries again.
            elif self._scheduler.is_wanted(pending):
                await life.retry_while_unavailable("moving", partial(self._send, [pending]))
                pending.sent = True

    async def _send(self, answered: Sequence[PendingTurn]) -> None:
        """Publish moves. A turn has one commandId, so answering it twice changes nothing."""
        messages = []
        for pending in answered:
            assert pending.square
            bot, match_id = pending.turn.agent_id, pending.turn.match_id
            number = pending.turn.view.turn_number
            value = encode(
                Command(f"{match_id}:{number}", bot, match_id, number, Move(*pending.square))
            )
            signature = signatures.sign(self._tokens[bot], "command", value)
            messages.append(Message(match_id, value, {"signature": signature}))
        if messages:
            await self._queue.publish("commands", messages)

    async def _send_heartbeat(self, turns: Subscription) -> None:
        """Publish the partitions that we serve. House bots' clocks stop on an unserved one."""
        await self._thinkers_ready.wait()
        await self._publish_presence(Presence(list(await turns.caught_up())))
        await self._refresh_tokens(max_age_ms=5000)

    async def _report_outage(self, life: Lifetime, since: int) -> None:
        await life.retry_while_unavailable(
            "excusing", lambda: self._publish_presence(Presence([], now() - since))
        )

    async def _publish_presence(self, presence: Presence) -> None:
        value = encode(presence)
        bot, token = next(iter(self._tokens.items()))
        headers = {"signature": signatures.sign(token, "presence", value)}
        await self._queue.publish("presence", [Message(bot, value, headers)])

    def _analysts_token(self) -> str | None:
        """`master`'s token, if this worker has the first partition and so answers analyses."""
        return self._tokens.get(ANALYST) if self._turns and 0 in self._turns.partitions else None

    def _has_valid_signature(self, message: Message) -> bool:
        token, signature = self._tokens[message.headers["agent"]], message.headers.get("signature")
        return signatures.verify(token, "turn", message.value or b"", signature or "")

    async def _refresh_tokens(self, max_age_ms: int = 1000) -> None:
        if now() - self._tokens_fetched_at > max_age_ms:
            self._tokens, self._tokens_fetched_at = await self._fetch_tokens(), now()

    def _seed_for(self, pending: PendingTurn) -> tuple[int, bool]:
        """The seed of a move, and whether it is the match's own, so that the move must repeat.

        Any other comes from the bot's token: no player can work it out, yet all workers agree.
        """
        turn = pending.turn
        if turn.seed is not None:
            return turn.seed, True
        token = self._tokens[turn.agent_id]
        return derived_seed(token, turn.match_id, turn.view.turn_number), False
