"""Stepping through a replay on a terminal."""

import os
import re
import select
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile

from rich.console import Console
from rich.text import Text

USUAL_SPEED = 2.0
_HELP = "Left/Right step   Home/End   Space play or pause   q quit"
_STDIN = 0
_KEY = re.compile(rb"\x1b(?:\[[0-9;]*|O)[@-~]|.", re.DOTALL)
_KEYS = {
    key: name
    for name, keys in {
        "next": b"\x1b[C \x1bOC \x1b[B \x1bOB \n",
        "back": b"\x1b[D \x1bOD \x1b[A \x1bOA",
        "first": b"\x1b[H \x1bOH \x1b[1~ \x1b[7~",
        "last": b"\x1b[F \x1bOF \x1b[4~ \x1b[8~",
        "quit": b"q Q \x04",
    }.items()
    for key in keys.split(b" ")
} | {b" ": "play"}


def has_keys() -> bool:
    return sys.platform != "win32" and os.isatty(_STDIN)


def step_through(
    picture: Callable[[int], Text], last: int, speed: float | None, out: Console
) -> None:
    """Show one turn at a time. With a `speed`, play to the end unless a key takes over."""
    turn = 0
    playing = unattended = speed is not None
    with suppress(KeyboardInterrupt), _keys_unbuffered(), out.screen() as screen:
        while not (unattended and turn == last):
            footer = Text(f"\n{turn}/{last}   {_HELP}", "dim")
            screen.update(Text("\n").join([picture(turn), footer]))
            keys = _pressed(1 / (speed or USUAL_SPEED) if playing else None)
            unattended = unattended and not keys
            for key in takewhile(lambda key: key != "quit", keys or ["tick"]):
                match key:
                    case "tick":
                        turn, playing = min(turn + 1, last), turn + 1 < last
                    case "play":
                        turn, playing = 0 if turn == last else turn, not playing
                    case "next":
                        turn, playing = min(turn + 1, last), False
                    case "back":
                        turn, playing = max(turn - 1, 0), False
                    case "first" | "last":
                        turn, playing = 0 if key == "first" else last, False
            if "quit" in keys:
                break
    out.print(picture(turn))


def _pressed(seconds: float | None) -> list[str]:
    """Wait for the next keys; none if the time runs out first."""
    if not has_keys():
        time.sleep(seconds or 0)
        return []
    if not select.select([_STDIN], [], [], seconds)[0]:
        return []
    typed = b""
    with suppress(OSError):
        typed = os.read(_STDIN, 4096)
    return [_KEYS.get(key, "other") for key in _KEY.findall(typed)] or ["quit"]


@contextmanager
def _keys_unbuffered() -> Iterator[None]:
    if not has_keys():
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(_STDIN)
    tty.setcbreak(_STDIN)
    try:
        yield
    finally:
        with suppress(termios.error):  # The terminal may have closed.
            termios.tcsetattr(_STDIN, termios.TCSAFLUSH, before)
