"""Speaks jsonl for a Python file's `choose` or `Strategy`: `python -m THIS KIND FILE play|check`.

It starts once a game, so it imports only what the file's KIND needs. It does that before the file,
whose folder may have modules that are named like the standard library's.
"""

import importlib.util
import io
import json
import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib.machinery import SourceFileLoader
from types import ModuleType

Player = Callable[[Iterable[dict[str, object]]], Iterable[str]]
"""Gives the line that answers each view."""


def _load_strategy(path: str, source: bytes) -> Player:
    from fliplog.host.harnesses.search_clock import SearchClock
    from fliplog.host.harnesses.strategy import StrategyPlayer

    clock = SearchClock()
    clock.install()
    strategy = getattr(_import(path), "Strategy", None)
    if not (strategy and hasattr(strategy, "best_strategy")):
        sys.exit(f"{os.path.basename(path)} has no class Strategy with a method best_strategy")
    return StrategyPlayer(strategy(), source, clock).answers


def _load_choose(path: str, source: bytes) -> Player:
    from fliplog.host.harnesses import client

    client.install()
    from fliplog.host.harnesses.choose import answers

    if b"async" in source:
        import asyncio  # noqa: F401
    try:
        choose = getattr(_import(path), "choose", None)
    except client.RunCalled as called:
        choose = called.choose
    if not callable(choose):
        file = os.path.basename(path)
        sys.exit(f"{file} has no function choose, and no class Strategy with best_strategy")
    return partial(answers, choose)


def _import(path: str) -> ModuleType:
    folder, file = os.path.split(path)
    sys.path[:0], sys.argv = [folder, os.getcwd()], [file]
    stem = os.path.splitext(file)[0]
    name = stem if stem.isidentifier() and stem not in sys.modules else "handin"
    loader = SourceFileLoader(name, path)
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except SystemExit:
        sys.exit(f"{file} exits when it is imported")
    return module


def _take_streams() -> tuple[io.TextIOBase, io.TextIOBase]:
    """Keep the dialogue's streams: `print` then goes to standard error, and `input` is empty."""
    views, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return views, answers


def _print_students_frames(error: Exception) -> None:
    import traceback

    report, folder = traceback.TracebackException.from_exception(error), f"{os.getcwd()}/"
    while report.stack and not report.stack[0].filename.startswith(folder):
        del report.stack[0]
    print("".join(report.format()).replace(folder, ""), end="", file=sys.stderr)


def main() -> None:
    _, kind, path, task = sys.argv
    load = {"Strategy": _load_strategy, "choose": _load_choose}[kind]
    views, answers = _take_streams()
    try:
        with open(path, "rb") as file:
            source = file.read()
        player = load(os.path.abspath(path), source)
        if task == "play":
            print('{"ready": true}', file=answers)
            for line in player(map(json.loads, views)):
                print(line, file=answers)
    except Exception as error:
        _print_students_frames(error)
        os._exit(1)
    os._exit(0)  # A student's threads must not keep it alive.


if __name__ == "__main__":
    main()
