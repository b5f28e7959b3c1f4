"""Speaks jsonl for a Python file's `choose` or `Strategy`: `python -m THIS play|check FILE`."""

import asyncio
import importlib.util
import inspect
import json
import os
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any, NoReturn, TextIO

import msgspec

import fliplog.client
from fliplog.client.choice import UnreadableError, action_of, note_of
from fliplog.client.view import View
from fliplog.domain.commands import Move
from fliplog.host.harnesses.strategy import StrategyPlayer

_Choose = Callable[[View], Any]


class _RunCalled(BaseException):
    """Stops a file at its call of `run`, which would look for a server."""

    def __init__(self, choose: _Choose) -> None:
        self.choose = choose


def _run(choose: _Choose, **options: object) -> NoReturn:
    raise _RunCalled(choose)


def _load(path: Path) -> _Choose:
    """Import a student's file, and return what plays for it."""
    vars(fliplog.client).update(run=_run, run_async=_run)
    sys.path[:0] = [str(path.parent), str(Path.cwd())]
    sys.argv = [path.name]
    name = path.stem if path.stem.isidentifier() and path.stem not in sys.modules else "handin"
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except _RunCalled as called:
        return called.choose
    except SystemExit:
        sys.exit(f"{path.name} exits when it is imported")
    if hasattr(getattr(module, "Strategy", None), "best_strategy"):
        return StrategyPlayer(module.Strategy(), path.read_bytes()).choose
    choose: _Choose | None = getattr(module, "choose", None)
    if not callable(choose):
        sys.exit(f"{path.name} has no function choose, and no class Strategy with best_strategy")
    return choose


def _take_streams() -> tuple[TextIO, TextIO]:
    """Keep the dialogue's streams: `print` then goes to standard error, and `input` is empty."""
    views, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return views, answers


def _answer(choice: object) -> str:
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


def _play(choose: _Choose, views: TextIO, answers: TextIO) -> None:
    loop, attempt = asyncio.new_event_loop(), 1
    print('{"ready": true}', file=answers)
    for line in views:
        question = json.loads(line)
        rejection = question.get("rejected", {}).get("message")
        attempt = attempt + 1 if rejection else 1
        asked = {"matchId": "", **question, "attempt": attempt, "rejection": rejection}
        choice = choose(msgspec.convert(asked, View))
        if inspect.isawaitable(choice):
            choice = loop.run_until_complete(choice)
        print(_answer(choice), file=answers)


def _print_students_frames(error: Exception) -> None:
    report, folder = traceback.TracebackException.from_exception(error), f"{Path.cwd()}/"
    while report.stack and not report.stack[0].filename.startswith(folder):
        del report.stack[0]
    print("".join(report.format()).replace(folder, ""), end="", file=sys.stderr)


def main() -> None:
    _, _, file, task = sys.argv
    views, answers = _take_streams()
    try:
        choose = _load(Path(file).absolute())
        if task == "play":
            _play(choose, views, answers)
    except Exception as error:
        _print_students_frames(error)
        os._exit(1)
    os._exit(0)  # A student's threads must not keep it alive.


if __name__ == "__main__":
    main()
