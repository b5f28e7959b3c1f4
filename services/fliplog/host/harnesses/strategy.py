"""The harness for a `Strategy` written for TJHSST's Othello server, which is stopped on time."""

import ctypes
import inspect
import math
import mmap
import multiprocessing
import multiprocessing.connection
import multiprocessing.popen_fork
import multiprocessing.synchronize
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from multiprocessing.process import BaseProcess
from multiprocessing.sharedctypes import synchronized
from time import monotonic, time
from typing import Any

from fliplog.host.harnesses.search_clock import SchedulerStats, SearchClock, SearchStopwatch

UNTIMED_SECONDS = 5.0
"""The search's time in a match with no clock."""
MAX_SECONDS = 30.0
GRACE_SECONDS = 0.05
"""How long a search may go on after `still_running` is cleared."""

_NO_MOVE = -1
_MIN_SECONDS = 0.01
_POLL_SECONDS = 0.004
_FORK = multiprocessing.get_context("fork")


def search_seconds(view: dict[str, Any], delay: float = 0.0) -> float:
    """How long to search: the turn's time, less a margin for the grace and for the answer.

    `delay` is how long we have waited for a core since the turn began, which costs nothing.
    """
    if not view.get("deadline"):
        return UNTIMED_SECONDS
    left = datetime.fromisoformat(view["deadline"]).timestamp() - time() + delay
    if view.get("bankMs"):
        turns_left = (view["size"] ** 2 - sum(view["pieceCounts"].values()) + 1) // 2
        left = min(left, view["bankMs"] / 1000 / (turns_left + 1))
    margin = min(0.5, max(0.1, left / 4))
    return max(_MIN_SECONDS, min(left - margin, MAX_SECONDS))


class StrategyPlayer:
    """A player that calls `best_strategy` in a child process for each move, as that server does.

    Its older programs know Black as `@` and always use the bordered board. Nothing in their class
    says so, so they are told by their `source`: it has the string "@" and not the string "x".
    """

    def __init__(self, strategy: Any, source: bytes, clock: SearchClock) -> None:
        self._best_strategy, self._clock = strategy.best_strategy, clock
        strings = set(re.findall(rb"""["']([@x])["']""", source))
        older = strings == {b"@"}
        self._discs = {"B": "@" if older else "x", "W": "o", None: "."}
        self._bordered_board = getattr(strategy, "uses_10x10_board", older)
        self._bordered_moves = getattr(strategy, "uses_10x10_moves", older)
        self._takes_time = _takes_time(self._best_strategy)

    def answers(self, views: Iterable[dict[str, Any]]) -> Iterator[str]:
        """The line that answers each view: `best_move` once the search has ended or is stopped."""
        with closing(SchedulerStats(os.getpid())) as harness:
            waited = harness.times()[1]
            for view in views:
                seconds = search_seconds(view, delay=harness.times()[1] - waited)
                yield self._line_for(self._search(view, seconds), view["size"])
                waited = harness.times()[1]

    def _line_for(self, index: int, size: int) -> str:
        if index == _NO_MOVE:
            print("best_strategy returned without setting best_move.value", file=sys.stderr)
            return "nothing"
        row, col = divmod(index, size + 2 if self._bordered_moves else size)
        if self._bordered_moves:
            row, col = row - 1, col - 1
        return f'{{"type": "move", "row": {row}, "col": {col}}}'

    def _search(self, view: dict[str, Any], seconds: float) -> int:
        # We use the bare integers, since a search that is killed may be holding their locks.
        best_move, running = _shared_int(_NO_MOVE), _shared_int(1)
        limit, started = math.ceil(seconds), monotonic()
        arguments = [self._board(view), self._discs[view["yourMark"]]]
        arguments += [_with_lock(best_move), _with_lock(running)]

        def run() -> None:
            self._clock.start(limit / seconds, started)
            self._best_strategy(*arguments, *([limit] if self._takes_time else []))

        search = _FORK.Process(target=run)
        search.start()
        assert search.pid
        with closing(SchedulerStats(search.pid)) as scheduler:
            stopwatch = SearchStopwatch(scheduler, started)
            _wait(search, stopwatch, until=seconds)
            running.value = 0
            if search.is_alive():
                _wait(search, stopwatch, until=stopwatch.estimate() + GRACE_SECONDS)
        while best_move.value == _NO_MOVE and search.is_alive():
            search.join(_POLL_SECONDS)  # With nothing to play, the host's clock is left to decide.
        if search.is_alive():
            _kill_tree(search.pid)
        search.join()
        if best_move.value == _NO_MOVE and search.exitcode:
            _die_like(search.exitcode)
        return best_move.value

    def _board(self, view: dict[str, Any]) -> Any:
        rows = ["".join(self._discs[cell] for cell in row) for row in view["board"]]
        if not self._bordered_board:
            return "".join(rows)
        edge = "?" * len(rows)
        return "".join(f"?{row}?" for row in (edge, *rows, edge))


def _takes_time(best_strategy: Callable[..., object]) -> bool:
    """Whether it has a fifth parameter, unless its default shows that to be for something else."""
    signature = inspect.signature(best_strategy)
    try:
        fifth = list(signature.bind(*range(5)).arguments)[-1]
    except TypeError:
        return False
    default = signature.parameters[fifth].default
    return default is inspect.Parameter.empty or isinstance(default, int | float | None)


def _shared_int(value: int) -> ctypes.c_int:
    shared = ctypes.c_int.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctypes.c_int)))
    shared.value = value
    return shared


def _with_lock(shared: ctypes.c_int) -> Any:
    """A shared integer as `multiprocessing.Value` gives it."""
    lock: Any
    try:
        lock = _FORK.RLock()
    except OSError:
        lock = threading.RLock()  # Without /dev/shm there is no lock between processes.
    return synchronized(shared, lock, _FORK)


def _wait(search: BaseProcess, stopwatch: SearchStopwatch, until: float) -> None:
    """Wait until the search has ended, or its own time has reached `until`."""
    while search.is_alive() and stopwatch.read() < until:
        search.join(max(_POLL_SECONDS, until - stopwatch.estimate()))


def _kill_tree(pid: int) -> None:
    """Kill a process and its descendants, such as a pool's workers."""
    children = []
    with suppress(OSError):
        os.kill(pid, signal.SIGSTOP)
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(OSError), open(f"/proc/{pid}/task/{thread}/children") as file:
                children += file.read().split()
    for child in children:
        _kill_tree(int(child))
    with suppress(OSError):
        os.kill(pid, signal.SIGKILL)


def _die_like(status: int) -> None:
    """End as the search did, so that the fault is named as a crash."""
    if status < 0:
        os.kill(os.getpid(), signal.Signals(-status))
    os._exit(1)
