"""What `play` shows to a person, and how it reads their answers."""

import asyncio
import os
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn

from fliplog.display import narration
from fliplog.display.board import PLAIN_LEGEND, draw
from fliplog.display.terminal import console, printable
from fliplog.domain.match.view import View
from fliplog.protocol.messages import Turn
from fliplog.rules import NotationError, Square, parse_square
from fliplog.rules.squares import COLOURS

HELP = """\
  d3 or D3   place a disc in column d, row 3
  2 3        the same square, as row and column counted from 0
  resign     give up the match; so do quit, Ctrl-D and Ctrl-C
A disc must trap a straight line of opposing discs against one of yours, and they flip.
A player with no legal move is skipped. When neither can move, more discs wins.
You have ten minutes for each move."""

LONGEST_LINE = 200
_STDIN = 0
_ROW_AND_COL = re.compile(r"(-?\d{1,3})[ \t,]+(-?\d{1,3})", re.ASCII)
_LEAVING = ("resign", "quit", "exit", "q")
_HELPING = ("help", "?", "h")


class LeavingError(Exception):
    """The person has asked to stop, or their input has ended."""


class Keyboard:
    """A reader of standard input by lines, which does not block the event loop; None at its end.

    A cancelled call loses no line. A line is cut off at LONGEST_LINE bytes.
    """

    def __init__(self) -> None:
        self.is_terminal = os.isatty(_STDIN)
        self._line: str | None = None
        self._arrived, self._wanted = asyncio.Event(), threading.Semaphore()
        loop = asyncio.get_running_loop()
        # A daemon, and not the loop's executor, so that leaving never waits for the Enter key.
        threading.Thread(target=self._feed, args=[loop], daemon=True).start()

    async def peek(self) -> str | None:
        """Wait for the next line, and leave it to be read."""
        await self._arrived.wait()
        return self._line

    async def read(self) -> str | None:
        line = await self.peek()
        if line is not None:
            self._arrived.clear()
            self._wanted.release()
        return line

    def _feed(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # The loop may close at any moment.
            for line in _typed():
                self._wanted.acquire()
                self._line = line
                loop.call_soon_threadsafe(self._arrived.set)


def _typed() -> Iterator[str | None]:
    """Read lines unbuffered: a thread that waits in `sys.stdin` holds a lock that exit needs."""
    line = bytearray()
    with suppress(OSError):
        while byte := os.read(_STDIN, 1):
            if byte == b"\n":
                yield line.decode("utf-8-sig", "replace").strip()
                line.clear()
            elif len(line) < LONGEST_LINE:
                line += byte
    if line:
        yield line.decode("utf-8-sig", "replace").strip()
    yield None


class Dialogue:
    """The terminal's side of one match."""

    def __init__(self) -> None:
        self._keyboard, self._out = Keyboard(), console()
        self._discs_seen = 0

    def say(self, text: str, style: str = "") -> None:
        self._out.print(printable(text), style=style)

    def greet(self, match_id: str, view: View, opponent: str | None) -> None:
        colour = COLOURS[view.your_mark]
        self.say(f"You are {colour}, against {opponent}, in match {match_id}.", "bold")
        plain = self._out.no_color or not self._out.color_system
        legend = PLAIN_LEGEND if plain else "orange: last move   light green: flipped"
        self.say(f"* legal move   {legend}")
        self.say("Type a square such as d3, or help, or resign.")

    def show(self, turn: Turn[View]) -> None:
        view = turn.view
        for line in narration.unseen_moves(view, self._discs_seen):
            self.say(line, "bold yellow" if "skipped" in line else "")
        self._discs_seen = narration.discs(view)
        self._out.print("", draw(view, self._out, view.valid_moves), "", sep="\n")
        self.say(narration.score(view))
        if turn.result:
            self.say(narration.verdict(turn.result, view), "bold")
        else:
            self.say(narration.legal_moves(view))

    async def ask(self, view: View) -> Square:
        """Prompt until a legal move is typed. Raises LeavingError."""
        while True:
            line = await self._prompt(f"{COLOURS[view.your_mark]}> ")
            if line.lower() in _LEAVING:
                raise LeavingError
            if line.lower() in _HELPING:
                self._out.print(HELP)
            elif line:
                square = _square(line)
                if square and square in view.valid_moves:
                    return square
                self.say(f"{_fault(line, square, view)} {narration.legal_moves(view)}")

    async def idle(self) -> NoReturn:
        """Let the person leave out of turn. A move that is typed early is kept for their turn."""
        while self._keyboard.is_terminal:
            line = await self._keyboard.peek()
            if line is None or line.lower() in _LEAVING:
                raise LeavingError
            if line.lower() in _HELPING:
                self._out.print(HELP)
            elif _square(line):
                break
            elif line:
                self.say("It is not your turn yet. Wait, or type help or quit.")
            await self._keyboard.read()
        while True:
            await asyncio.Event().wait()

    async def _prompt(self, prompt: str) -> str:
        self._out.print(prompt, style="bold", end="")
        line = None
        try:
            line = await self._keyboard.read()
        finally:
            # Only the Enter key on a terminal ends the prompt's line by itself.
            if line is None or not self._keyboard.is_terminal:
                self.say(line or "")
        if line is None:
            raise LeavingError
        return line


def _square(line: str) -> Square | None:
    if found := _ROW_AND_COL.fullmatch(line):
        return Square(int(found[1]), int(found[2]))
    try:
        return parse_square(line)
    except NotationError:
        return None


def _fault(line: str, square: Square | None, view: View) -> str:
    if square is None:
        return f"{line[:20]!r} is not a square; type one such as d3, or help."
    if not (0 <= square.row < view.size and 0 <= square.col < view.size):
        return f"{line} is off the board."
    if view.board[square.row][square.col]:
        return f"{square} is taken."
    return f"{square} flips nothing."
