"""The adapter between a user's `choose` function and `play_turns`."""

import asyncio
import inspect
import threading
import time
import traceback
from collections.abc import Awaitable
from concurrent.futures import Future

from fliplog.client.choice import UnreadableError, action_of, note_of
from fliplog.client.runner import Noted
from fliplog.client.transport import Transport
from fliplog.client.view import Choice, Choose, View, view_of
from fliplog.domain.match import view
from fliplog.protocol.messages import Turn
from fliplog.protocol.notes import FaultReport


def _traceback(error: Exception) -> tuple[str, ...]:
    """An exception's lines, from the user's own code on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    return tuple("".join(traceback.format_exception(type(error), error, frames)).splitlines())


class Chooser:
    """Calls `choose`, and reports the faults that the arena cannot see.

    A plain function runs in a thread, off the event loop. A thread cannot be stopped, so a
    superseded call counts against `concurrency` until it returns.
    """

    def __init__(
        self, choose: Choose, transport: Transport, concurrency: int, attempts: int
    ) -> None:
        self._choose, self._transport, self._attempts = choose, transport, attempts
        self._calls = asyncio.Semaphore(concurrency)
        self._threads = threading.Semaphore(concurrency)
        self._asked_at: dict[str, float] = {}

    async def answer(self, turn: Turn[view.View]) -> Noted:
        """One attempt at a turn. One that gives no action is reported, and then raised."""
        seen = view_of(turn)
        # After the last attempt the turn is left to its clock, so that fault names the time-out.
        fatal = seen.attempt == self._attempts
        try:
            choice = await self._think(seen)
        except Exception as error:
            raised = "".join(traceback.format_exception_only(error)).strip()
            crash = FaultReport(
                "crashed", fatal, None, f"choose raised {raised}", _traceback(error)
            )
            self._transport.note(seen.match_id, seen.turn_number, None, crash)
            raise
        note = note_of(choice)
        try:
            return Noted(action_of(choice), note)
        except UnreadableError as error:
            unreadable = FaultReport("unreadable", fatal, error.said, str(error))
            self._transport.note(seen.match_id, seen.turn_number, note, unreadable)
            raise

    def finish(self, final: Turn[view.View]) -> None:
        """Report the thinking that a match's clock has cut short, if there is any."""
        asked_at = self._asked_at.pop(final.match_id, None)
        result, seat = final.result, final.view
        if asked_at is None or result is None:
            return
        if result.reason == "timeout" and result.winner_mark != seat.your_mark:
            waited = time.monotonic() - asked_at
            message = f"choose had not answered after {waited:.1f} s, when its time had run out."
            late = FaultReport("too_slow", fatal=True, message=message)
            self._transport.note(final.match_id, seat.turn_number, None, late)

    async def _think(self, seen: View) -> Choice:
        self._asked_at[seen.match_id] = time.monotonic()
        choice: Choice | Awaitable[Choice]
        try:
            async with self._calls:
                if inspect.iscoroutinefunction(self._choose):
                    choice = self._choose(seen)
                else:
                    choice = await self._in_thread(seen)
                return await choice if inspect.isawaitable(choice) else choice
        finally:
            self._asked_at.pop(seen.match_id, None)

    async def _in_thread(self, seen: View) -> Choice | Awaitable[Choice]:
        outcome: Future[Choice | Awaitable[Choice]] = Future()
        # A daemon, unlike an executor's thread, lets Ctrl-C end the program in mid-thought.
        threading.Thread(target=self._call, args=(seen, outcome), daemon=True).start()
        return await asyncio.wrap_future(outcome)

    def _call(self, seen: View, outcome: Future[Choice | Awaitable[Choice]]) -> None:
        with self._threads:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(self._choose(seen))
                except StopIteration as error:
                    # An asyncio future cannot carry this one, which `next()` raises so readily.
                    failure = RuntimeError("choose raised StopIteration")
                    failure.__cause__ = error
                    outcome.set_exception(failure)
                except BaseException as error:
                    outcome.set_exception(error)
