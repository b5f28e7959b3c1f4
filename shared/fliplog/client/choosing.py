"""Calling an author's `choose`, plain or async, without ever holding up the event loop."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future

from fliplog.client.runner import Answer
from fliplog.client.transport import Action
from fliplog.client.view import Choice, View, action_of, view_of
from fliplog.domain.match import view
from fliplog.protocol.messages import Turn

Choose = Callable[[View], Choice | Awaitable[Choice]]


def answering(choose: Choose, concurrency: int) -> Answer:
    """A thread cannot be stopped, so a call that was superseded counts until it returns."""
    slots = threading.Semaphore(concurrency)

    def call(seen: View, outcome: Future[Choice | Awaitable[Choice]]) -> None:
        with slots:
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(choose(seen))
                except StopIteration as error:
                    # An asyncio future cannot carry this one, which `next()` raises so readily.
                    failure = RuntimeError("choose raised StopIteration")
                    failure.__cause__ = error
                    outcome.set_exception(failure)
                except BaseException as error:
                    outcome.set_exception(error)

    async def answer(turn: Turn[view.View]) -> Action:
        if inspect.iscoroutinefunction(choose):
            return action_of(await choose(view_of(turn)))
        outcome: Future[Choice | Awaitable[Choice]] = Future()
        # A daemon, unlike an executor's thread, lets Ctrl-C end the program in mid-thought.
        threading.Thread(target=call, args=(view_of(turn), outcome), daemon=True).start()
        choice = await asyncio.wrap_future(outcome)
        return action_of(await choice if inspect.isawaitable(choice) else choice)

    return answer
