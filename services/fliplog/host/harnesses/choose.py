"""The harness for a `choose` function that was written for the client library."""

import json
import sys
from collections.abc import Awaitable, Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from fliplog.client.choice import UnreadableError, action_of, note_of
from fliplog.client.view import View
from fliplog.domain.commands import Move

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop


def answers(choose: Callable[[View], Any], questions: Iterable[dict[str, Any]]) -> Iterator[str]:
    """The line that answers each view, which `choose` is given as the client library's."""
    attempt = 1
    for question in questions:
        rejection = question.get("rejected", {}).get("message")
        attempt = attempt + 1 if rejection else 1
        asked = {"matchId": "", **question, "attempt": attempt, "rejection": rejection}
        choice = choose(msgspec.convert(asked, View))
        if isinstance(choice, Awaitable):
            choice = _event_loop().run_until_complete(choice)
        yield _line_for(choice)


@cache
def _event_loop() -> "AbstractEventLoop":
    import asyncio

    return asyncio.new_event_loop()


def _line_for(choice: object) -> str:
    try:
        action = action_of(choice)
    except UnreadableError as error:
        print(error, file=sys.stderr)
        return " ".join(error.said.split()) or "nothing"
    answer: dict[str, object] = {"type": "resign"}
    if isinstance(action, Move):
        answer = {"type": "move", "row": action.row, "col": action.col}
    if note := note_of(choice):
        answer["note"] = msgspec.to_builtins(note)
    return json.dumps(answer)
