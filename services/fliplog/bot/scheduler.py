"""The turns that the house bots have yet to answer, and how long each may think."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass

from lru import LRU

from fliplog.domain.match.view import View
from fliplog.protocol.messages import Turn
from fliplog.rules import Square
from fliplog.runtime.clock import now
from fliplog.runtime.thinkers import thinking_budget

PATIENCE_MS = 1000
REMEMBERED = 20_000


@dataclass
class Task:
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
    """A queue of turns for the thinkers, nearest deadline first.

    Short clocks alone would then be served. So every other place goes to a turn that is overdue,
    having waited a second or a quarter of its time, and the opponents take those places in turn.
    """

    def __init__(self, thinkers: int) -> None:
        self._thinkers = thinkers
        self._latest: OrderedDict[str, Task] = OrderedDict()
        self._waiting: dict[str, Task] = {}
        self._filled = asyncio.Event()
        self._places = 0
        self._last_place: LRU[str, int] = LRU(REMEMBERED)

    def admit(self, turn: Turn[View], epoch: str) -> Task | None:
        """The task for a genuine turn; None if that is final or superseded."""
        deadline = now() + (turn.left_ms or 0)
        task = self._latest.get(turn.match_id)
        known = task.turn.view.turn_number if task and task.epoch == epoch else -1
        if turn.view.turn_number < known:
            return None
        if task and turn.view.turn_number == known and not turn.result:
            task.deadline = max(task.deadline, deadline)
        else:
            opponent = _opponent(turn.view) or (task.opponent if task else "")
            overdue_at = now() + min(PATIENCE_MS, (deadline - now()) // 4)
            task = self._latest[turn.match_id] = Task(turn, epoch, deadline, opponent, overdue_at)
            self._latest.move_to_end(turn.match_id)
            self._waiting.pop(turn.match_id, None)
            if len(self._latest) > REMEMBERED:
                self._waiting.pop(self._latest.popitem(last=False)[0], None)
        return task if self.is_wanted(task) else None

    def is_wanted(self, task: Task) -> bool:
        turn = task.turn
        return self._latest.get(turn.match_id) is task and not turn.result

    def queue(self, task: Task) -> None:
        if not task.taken:
            self._waiting[task.turn.match_id] = task
            self._filled.set()

    async def next(self) -> tuple[Task, int]:
        """The turn to think about, and the milliseconds that it may have."""
        while True:
            while not self._waiting:
                self._filled.clear()
                await self._filled.wait()
            task = self._choose()
            del self._waiting[task.turn.match_id]
            if self.is_wanted(task):
                task.taken = True
                self._places += 1
                self._last_place[task.opponent] = self._places
                rounds = 1 + len(self._waiting) / self._thinkers
                return task, think_ms(task.turn, task.deadline - now(), rounds)

    def _choose(self) -> Task:
        at, waiting, last_place = now(), self._waiting.values(), self._last_place
        if self._places % 2 and (overdue := [task for task in waiting if task.overdue_at < at]):
            return min(
                overdue, key=lambda task: (last_place.get(task.opponent, 0), task.overdue_at)
            )
        return min(waiting, key=lambda task: task.deadline)


def _opponent(view: View) -> str:
    return next((move.player for move in view.recent_moves if move.mark != view.your_mark), "")


def think_ms(turn: Turn[View], left_ms: int, rounds: float) -> int:
    """The time for one move: its budget, and less with others waiting."""
    empty_squares = turn.view.size**2 - sum(turn.view.piece_counts.values())
    budget = thinking_budget(left_ms, turn.bank_ms, empty_squares)
    # Turns that come while we think must find a thinker in time, too.
    return max(1, int(budget / (2 * rounds - 1)))
