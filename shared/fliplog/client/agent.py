"""`run` and `run_async`, which make an agent of one `choose` function."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from os import PathLike

from fliplog.client.errors import ClientError
from fliplog.client.runner import Answer, play_turns
from fliplog.client.transport import Action, seek_terms
from fliplog.client.view import Choice, Choose, Result, View, action_of, result_of, view_of
from fliplog.domain.match import view
from fliplog.protocol.messages import Turn
from fliplog.rules import Mark


def run(
    choose: Choose,
    *,
    url: str | None = None,
    token: str | None = None,
    signing_key: str | PathLike[str] | None = None,
    kafka: str | None = None,
    opponent: str | None = None,
    seek: bool = False,
    games: int | None = None,
    size: int = 8,
    clock: Mapping[str, int] | None = None,
    mark: Mark | None = None,
    at_once: int = 1,
    concurrency: int = 8,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """Play all the agent's matches with `choose`, until `games` have ended or until Ctrl-C.

    `choose`, plain or async, takes a `View` and returns a move. `url` or `kafka`, `token` and the
    file `signing_key` default to the FLIPLOG_* settings. With `opponent` or `seek`, also look for
    games of this `size`, `clock` and `mark`, `at_once` at a time. At most `concurrency` calls of
    `choose` run together. Each result goes to `on_result`, or else is printed, and all are
    returned. Raises ClientError for what retrying cannot mend.
    """
    if _in_event_loop():
        raise ClientError("An event loop is running here: write `await run_async(...)` instead.")
    results: list[Result] = []

    def keep(result: Result) -> None:
        results.append(result)
        (on_result or _show)(result)

    playing = run_async(
        choose,
        url=url,
        token=token,
        signing_key=signing_key,
        kafka=kafka,
        opponent=opponent,
        seek=seek,
        games=games,
        size=size,
        clock=clock,
        mark=mark,
        at_once=at_once,
        concurrency=concurrency,
        on_result=keep,
    )
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(playing)
    except ClientError as error:
        # Our own frames would only bury the message.
        raise error.with_traceback(None) from None
    return results


async def run_async(
    choose: Choose,
    *,
    url: str | None = None,
    token: str | None = None,
    signing_key: str | PathLike[str] | None = None,
    kafka: str | None = None,
    opponent: str | None = None,
    seek: bool = False,
    games: int | None = None,
    size: int = 8,
    clock: Mapping[str, int] | None = None,
    mark: Mark | None = None,
    at_once: int = 1,
    concurrency: int = 8,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """Do what `run` does, in an event loop that is already running. Cancel it to stop it."""
    from fliplog.client.connection import connect

    if not callable(choose):
        raise ClientError("choose must be a function that takes a view and returns a move.")
    counts = {
        "games": 1 if games is None else games,
        "at_once": at_once,
        "concurrency": concurrency,
    }
    for name, count in counts.items():
        if not isinstance(count, int) or count < 1:
            raise ClientError(f"{name} must be a whole number, 1 or more.")
    terms = seek_terms(opponent, size, clock, mark)
    async with connect(url, token, kafka, signing_key) as transport:
        finals = await play_turns(
            transport,
            _answer_with(choose, concurrency),
            seek=terms if seek or opponent else None,
            games=games,
            at_once=at_once,
            on_result=lambda final: (on_result or _show)(result_of(final)),
        )
    return [result_of(final) for final in finals]


def _show(result: Result) -> None:
    print(result, flush=True)


def _in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _answer_with(choose: Choose, concurrency: int) -> Answer:
    """Adapt `choose` for the runner. A plain function runs in a thread, off the event loop.

    A thread cannot be stopped, so a superseded call counts against `concurrency` until it returns.
    """
    thinking, slots = asyncio.Semaphore(concurrency), threading.Semaphore(concurrency)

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
        async with thinking:
            if inspect.iscoroutinefunction(choose):
                return action_of(await choose(view_of(turn)))
            outcome: Future[Choice | Awaitable[Choice]] = Future()
            # A daemon, unlike an executor's thread, lets Ctrl-C end the program in mid-thought.
            threading.Thread(target=call, args=(view_of(turn), outcome), daemon=True).start()
            choice = await asyncio.wrap_future(outcome)
            return action_of(await choice if inspect.isawaitable(choice) else choice)

    return answer
