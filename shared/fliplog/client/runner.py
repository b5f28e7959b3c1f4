"""The loop that answers all of an agent's turns: `play_turns`, the internal layer below `run`.

    async with Session(url, token, patience=None) as session:    # or `connection.connect()`
        finals = await play_turns(session, answer, seek=seek_terms(...), games=2)

`answer` is `async (Turn[View]) -> action or Noted`, and is cancelled when its turn is superseded.
"""

import asyncio
import traceback
from collections.abc import Callable, Coroutine
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import asdict, replace

from fliplog.client.choice import UnreadableError
from fliplog.client.transport import Action, Transport, log
from fliplog.client.view import Retry
from fliplog.domain import instants
from fliplog.domain.commands import Seek
from fliplog.domain.match.view import View
from fliplog.protocol.messages import Receipt, Turn
from fliplog.protocol.notes import FaultReport, Note
from fliplog.runtime.clock import wall_time


@dataclass(frozen=True)
class Noted:
    """An action with a note, a fault or both, which are sent after it."""

    action: Action
    note: Note | None
    fault: FaultReport | None = None


Answer = Callable[[Turn[View]], Coroutine[Any, Any, Action | Noted]]

DEFAULT_ATTEMPTS = 3
_TURN_IS_GONE = ("match_over", "stale_turn", "not_your_turn")


async def play_turns(
    transport: Transport,
    answer: Answer,
    *,
    seek: Seek | None = None,
    games: int | None = None,
    at_once: int = 1,
    entered: bool = False,
    attempts: int = DEFAULT_ATTEMPTS,
    on_result: Callable[[Turn[View]], object] = lambda final: None,
) -> list[Turn[View]]:
    """Play until `games` matches have ended, or for ever, and give their final turns.

    With `seek`, keep `at_once` matches of our own seeking going. A turn is tried `attempts` times,
    from the second as a `Retry`, and then left to its clock. An exception from `on_result` ends
    the run. An agent that has `entered` an open tournament loses only a match in which it has
    moved, so it begins none beyond `games`, and finishes each that it has begun.
    """
    waiting = await transport.begin()
    run = _Run(transport, answer, games, attempts, on_result, open=dict.fromkeys(waiting))
    run.spawn(run.listen())
    if entered:
        run.begun = set()
        run.spawn(transport.announce())
    if seek:
        for _ in range(at_once):
            run.spawn(run.keep_seeking(seek))
    try:
        await run.over
    finally:
        for task in run.tasks:
            task.cancel()
        await asyncio.gather(*run.tasks, return_exceptions=True)
    return list(run.finals.values())


def _with_local_deadline(turn: Turn[View]) -> Turn[View]:
    """Bring a deadline forward if this machine's clock is behind, and so would overstate it."""
    if turn.deadline is None or turn.left_ms is None:
        return turn
    due = min(instants.from_text(turn.deadline), wall_time() + turn.left_ms)
    return replace(turn, deadline=instants.to_text(due))


def _describe(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    return "".join(traceback.format_exception_only(error)).strip()


@dataclass
class _Run:
    """The state of one call of `play_turns`."""

    transport: Transport
    answer: Answer
    games: int | None
    attempts: int
    on_result: Callable[[Turn[View]], object]
    open: dict[str, Turn[View] | None]
    finals: dict[str, Turn[View]] = field(default_factory=dict)
    answers: dict[str, asyncio.Task[Action | Noted]] = field(default_factory=dict)
    tasks: set[asyncio.Task[None]] = field(default_factory=set)
    seeking: int = 0
    begun: set[str] | None = None
    changed: asyncio.Condition = field(default_factory=asyncio.Condition)
    over: asyncio.Future[None] = field(default_factory=asyncio.Future)

    def spawn(self, job: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(job)
        self.tasks.add(task)
        task.add_done_callback(self._on_task_done)

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self.over.done():
            self.over.set_exception(error)

    async def listen(self) -> None:
        async with aclosing(self.transport.stream_turns()) as turns:
            async for turn in turns:
                if pending := self.answers.pop(turn.match_id, None):
                    pending.cancel()
                if turn.result is None:
                    turn = self.open[turn.match_id] = _with_local_deadline(turn)
                    if self._takes_on(turn.match_id):
                        self.spawn(self._answer_turn(turn))
                    continue
                self.open.pop(turn.match_id, None)
                self.finals[turn.match_id] = turn
                self.on_result(turn)
                if self.begun:
                    self.begun.discard(turn.match_id)
                if self.games and len(self.finals) >= self.games and not self.begun:
                    break
                async with self.changed:
                    self.changed.notify_all()
        self.over.set_result(None)

    def _takes_on(self, match_id: str) -> bool:
        if self.begun is None or self.games is None:
            return True
        if len(self.finals) + len(self.begun) < self.games:
            self.begun.add(match_id)
        return match_id in self.begun

    async def _answer_turn(self, turn: Turn[View]) -> None:
        """Answer a turn. A newer turn cancels only the thinking: a sent action gets its receipt."""
        where = f"Match {turn.match_id}, turn {turn.view.turn_number}"
        rejection = None
        for attempt in range(1, self.attempts + 1):
            if self.open.get(turn.match_id) is not turn:
                return
            asked = turn
            if attempt > 1:
                asked = Retry(**asdict(turn), attempt=attempt, rejection=rejection)
            self.answers[turn.match_id] = pending = asyncio.create_task(self.answer(asked))
            try:
                action = await pending
            except Exception as error:
                legal = ", ".join(map(str, turn.view.valid_moves))
                log.exception("%s: no move was chosen. Legal moves: %s.", where, legal)
                rejection = _describe(error)
                continue
            receipt = await self._send(turn, action)
            if receipt.status == "accepted" or receipt.code in _TURN_IS_GONE:
                return
            log.warning("%s: the move was rejected (%s). %s", where, receipt.code, receipt.message)
            rejection = receipt.message or receipt.code
        if self.open.get(turn.match_id) is turn:
            log.error(
                "%s: no legal move in %d attempts. The turn stays open until %s: "
                "start the agent again to carry on.",
                *(where, self.attempts, turn.deadline),
            )

    async def _send(self, turn: Turn[View], answer: Action | Noted) -> Receipt:
        match_id, number = turn.match_id, turn.view.turn_number
        if not isinstance(answer, Noted):
            return await self.transport.act(match_id, answer, number)
        try:
            return await self.transport.act(match_id, answer.action, number)
        finally:
            # Also when cancelled: the last match's ending may overtake its last receipt.
            self.transport.note(match_id, number, answer.note, answer.fault)

    async def keep_seeking(self, terms: Seek) -> None:
        while True:
            await self._until(self._wants_more)
            self.seeking += 1
            match_id = await self.transport.find_match(terms)
            self.seeking -= 1
            if match_id not in self.finals:
                self.open.setdefault(match_id, None)
            await self._until_ended(match_id)

    def _wants_more(self) -> bool:
        return self.games is None or len(self.finals) + len(self.open) + self.seeking < self.games

    async def _until_ended(self, match_id: str) -> None:
        await self._until(lambda: match_id in self.finals)

    async def _until(self, holds: Callable[[], bool]) -> None:
        async with self.changed:
            self.changed.notify_all()
            await self.changed.wait_for(holds)
