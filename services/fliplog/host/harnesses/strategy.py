"""Plays a `Strategy` written for TJHSST's Othello server: an anytime search, stopped on time."""

import ctypes
import inspect
import mmap
import multiprocessing
import os
import re
import signal
import sys
import time
from typing import Any

from fliplog.client.view import View

UNTIMED_SECONDS = 5.0
"""The search's time in a match with no clock."""
MOST_SECONDS = 30.0

_NO_MOVE = -(2**31)
_POLL_SECONDS = 0.005


def search_seconds(view: View) -> float:
    """How long to search: the turn's time, less a margin for the move to reach the arena."""
    if view.deadline is None:
        return UNTIMED_SECONDS
    left = view.seconds_left
    if view.bank_ms:
        turns_left = (view.size**2 - sum(view.piece_counts.values()) + 1) // 2
        left = min(left, view.bank_ms / 1000 / (turns_left + 1))
    margin = min(0.5, max(0.1, left / 4))
    return max(0.0, min(left - margin, MOST_SECONDS))


class StrategyPlayer:
    """Calls `best_strategy` in a child process for each move, as that server does.

    Its older programs know Black as `@` and always use the bordered board. Nothing in their class
    says so, so they are told by their `source`: it has the string "@" and not the string "x".
    """

    def __init__(self, strategy: Any, source: bytes) -> None:
        self._search = strategy.best_strategy
        strings = set(re.findall(rb"""["']([@x])["']""", source))
        older = strings == {b"@"}
        self._discs = {"B": "@" if older else "x", "W": "o", None: "."}
        self._bordered_board = getattr(strategy, "uses_10x10_board", older)
        self._bordered_moves = getattr(strategy, "uses_10x10_moves", older)
        extra = list(inspect.signature(self._search).parameters.values())[4:5]
        self._takes_time = any(p.default is p.empty or "time" in p.name for p in extra)

    def choose(self, view: View) -> tuple[int, int] | None:
        """The square in `best_move` when the search ends or is stopped; None if it set none."""
        seconds = search_seconds(view)
        best_move, running = _shared_int(_NO_MOVE), _shared_int(1)
        arguments = [self._board(view), self._discs[view.your_mark], best_move, running]
        if self._takes_time:
            arguments.append(seconds)
        stop_at = time.monotonic() + seconds
        search = multiprocessing.get_context("fork").Process(target=self._search, args=arguments)
        search.start()
        search.join(max(0.0, stop_at - time.monotonic()))
        while best_move.value == _NO_MOVE and search.is_alive():
            search.join(_POLL_SECONDS)  # With nothing to play, the clock is left to decide.
        running.value = 0
        search.join(_POLL_SECONDS)
        search.kill()
        search.join()
        if best_move.value == _NO_MOVE:
            _explain_no_move(search.exitcode or 0)
            return None
        if not self._bordered_moves:
            return divmod(best_move.value, view.size)
        row, col = divmod(best_move.value, view.size + 2)
        return row - 1, col - 1

    def _board(self, view: View) -> str:
        rows = ["".join(self._discs[cell] for cell in row) for row in view.board]
        if not self._bordered_board:
            return "".join(rows)
        edge = "?" * view.size
        return "".join(f"?{row}?" for row in (edge, *rows, edge))


def _shared_int(value: int) -> ctypes.c_int:
    """An integer that a child process shares. It has no lock for a killed child to hold."""
    shared = ctypes.c_int.from_buffer(mmap.mmap(-1, ctypes.sizeof(ctypes.c_int)))
    shared.value = value
    return shared


def _explain_no_move(status: int) -> None:
    """End as the search did if it crashed, so that the fault is named as a crash."""
    if status < 0:
        os.kill(os.getpid(), signal.Signals(-status))
    if status:
        os._exit(1)
    print("best_strategy returned without setting best_move.value", file=sys.stderr)
