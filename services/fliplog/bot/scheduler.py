"""The turns that the house bots have yet to answer, and how long each may think."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from lru import LRU

from fliplog.domain.match.view import View
from fliplog.protocol.messages import Turn
from fliplog.rules import Square
from fliplog.runtime.clock import now
from fliplog.runtime.thinkers import thinking_budget

OVERDUE_AFTER_MS = 1000
MAX_TRACKED_MATCHES = 20_000


@dataclass
class PendingTurn:
    """The latest turn of one match. A repeated offer only moves its deadline.

    `deadline` is by this process's own clock. It sets the time to think: a late move still counts.
    `opponent` is "" until the opponent has placed a disc, as a view does not name it before.
    """

    turn: Turn[View]
    epoch: str
    deadline: int
    opponent: str
    overdue_at: int
    square: Square | None = None
    taken: bool = False
    sent: bool = False


class TurnScheduler:
    """A queue of turns for the search processes (thinkers), nearest deadline first.

    That order alone would starve long clocks. So every second pick is an overdue turn, one that has
    waited a second or a quarter of its time, and those picks rotate among the opponents.
    """

    def __init__(self, thinkers: int, clock: Callable[[], int] = now) -> None:
        self._thinkers, self._now = thinkers, clock
        self._latest: OrderedDict[str, PendingTurn] = OrderedDict()
        self._waiting: dict[str, PendingTurn] = {}
        self._has_waiting = asyncio.Event()
        self._served_count = 0
        self._last_served: LRU[str, int] = LRU(MAX_TRACKED_MATCHES)

    def admit(self, turn: Turn[View], epoch: str) -> PendingTurn | None:
        """Track a verified turn. Returns None if its match has ended or has a later turn."""
        deadline = self._now() + (turn.left_ms or 0)
        pending = self._latest.get(turn.match_id)
        known = pending.turn.view.turn_number if pending and pending.epoch == epoch else -1
        if turn.view.turn_number < known:
            return None
        if pending and turn.view.turn_number == known and not turn.result:
            pending.deadline = max(pending.deadline, deadline)
        else:
            opponent = _opponent(turn.view) or (pending.opponent if pending else "")
            overdue_at = self._now() + min(OVERDUE_AFTER_MS, (deadline - self._now()) // 4)
            pending = self._latest[turn.match_id] = PendingTurn(
                turn, epoch, deadline, opponent, overdue_at
            )
            self._latest.move_to_end(turn.match_id)
            self._waiting.pop(turn.match_id, None)
            if len(self._latest) > MAX_TRACKED_MATCHES:
                self._waiting.pop(self._latest.popitem(last=False)[0], None)
        return pending if self.is_wanted(pending) else None

    def is_wanted(self, pending: PendingTurn) -> bool:
        turn = pending.turn
        return self._latest.get(turn.match_id) is pending and not turn.result

    def queue(self, pending: PendingTurn) -> None:
        if not pending.taken:
            self._waiting[pending.turn.match_id] = pending
            self._has_waiting.set()

    async def next(self) -> tuple[PendingTurn, int]:
        """The turn to think about, and the milliseconds that it may have."""
        while True:
            while not self._waiting:
                self._has_waiting.clear()
                await self._has_waiting.wait()
            pending = self._choose()
            del self._waiting[pending.turn.match_id]
            if self.is_wanted(pending):
                pending.taken = True
                self._served_count += 1
                self._last_served[pending.opponent] = self._served_count
                rounds = 1 + len(self._waiting) / self._thinkers
                return pending, think_ms(pending.turn, pending.deadline - self._now(), rounds)

    def _choose(self) -> PendingTurn:
        at, waiting, last_served = self._now(), self._waiting.values(), self._last_served
        if self._served_count % 2 and (
            overdue := [each for each in waiting if each.overdue_at < at]
        ):
            return min(
                overdue,
                key=lambda pending: (last_served.get(pending.opponent, 0), pending.overdue_at),
            )
        return min(waiting, key=lambda pending: pending.deadline)


def _opponent(view: View) -> str:
    return next((move.player for move in view.recent_moves if move.mark != view.your_mark), "")


def think_ms(turn: Turn[View], left_ms: int, rounds: float) -> int:
    """The time for one move: its budget, and less with others waiting."""
    empty_squares = turn.view.size**2 - sum(turn.view.piece_counts.values())
    budget = thinking_budget(left_ms, turn.bank_ms, empty_squares)
    # Turns that come while we think must find a thinker in time, too.
    return max(1, int(budget / (2 * rounds - 1)))
