"""`run` and `run_async`, which make an agent of one `choose` function."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from os import PathLike

from fliplog.client.chooser import Chooser
from fliplog.client.errors import ClientError
from fliplog.client.runner import DEFAULT_ATTEMPTS, play_turns
from fliplog.client.transport import seek_terms
from fliplog.client.view import Choose, Result, result_of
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
    tournament: str | None = None,
    label: str | None = None,
    games: int | None = None,
    size: int = 8,
    clock: Mapping[str, int] | None = None,
    mark: Mark | None = None,
    at_once: int = 1,
    concurrency: int = 8,
    attempts: int = DEFAULT_ATTEMPTS,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """Play all the agent's matches with `choose`, until `games` have ended or until Ctrl-C.

    `choose`, plain or async, takes a `View` and returns a move. `url` or `kafka`, `token` and the
    file `signing_key` default to the FLIPLOG_* settings. With `opponent` or `seek`, also look for
    games of this `size`, `clock` and `mark`, `at_once` at a time. At most `concurrency` calls of
    `choose` run together, and it has `attempts` tries at a turn. Each result goes to `on_result`,
    or else is printed, and all are returned. Raises ClientError for what retrying cannot mend.
    With `tournament`, first enter that open tournament. A new `label` declares a new version.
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
        tournament=tournament,
        label=label,
        games=games,
        size=size,
        clock=clock,
        mark=mark,
        at_once=at_once,
        concurrency=concurrency,
        attempts=attempts,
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
    tournament: str | None = None,
    label: str | None = None,
    games: int | None = None,
    size: int = 8,
    clock: Mapping[str, int] | None = None,
    mark: Mark | None = None,
    at_once: int = 1,
    concurrency: int = 8,
    attempts: int = DEFAULT_ATTEMPTS,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """Do what `run` does, in an event loop that is already running. Cancel it to stop it."""
    from fliplog.client.connection import connect
    from fliplog.client.entries import enter

    if not callable(choose):
        raise ClientError("choose must be a function that takes a view and returns a move.")
    counts = {
        "games": 1 if games is None else games,
        "at_once": at_once,
        "concurrency": concurrency,
        "attempts": attempts,
    }
    for name, count in counts.items():
        if not isinstance(count, int) or count < 1:
            raise ClientError(f"{name} must be a whole number, 1 or more.")
    terms = seek_terms(opponent, size, clock, mark)
    if tournament is not None:
        await enter(tournament, label, url, token)
    elif label is not None:
        raise ClientError("A label names a version in a tournament: give `tournament` too.")
    async with connect(url, token, kafka, signing_key) as transport:
        chooser = Chooser(choose, transport, concurrency, attempts)

        def finish(final: Turn[view.View]) -> None:
            chooser.finish(final)
            (on_result or _show)(result_of(final))

        finals = await play_turns(
            transport,
            chooser.answer,
            seek=terms if seek or opponent else None,
            games=games,
            at_once=at_once,
            entered=tournament is not None,
            attempts=attempts,
            on_result=finish,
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
