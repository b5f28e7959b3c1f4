"""The terminal's side of a person's match: showing each turn, and prompting for a move."""

import asyncio
import re
from typing import NoReturn

from fliplog.display import narration
from fliplog.display.board import PLAIN_LEGEND, draw
from fliplog.display.keyboard import Keyboard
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

_ROW_AND_COL = re.compile(r"(-?\d{1,3})[ \t,]+(-?\d{1,3})", re.ASCII)
_QUIT_WORDS = ("resign", "quit", "exit", "q")
_HELP_WORDS = ("help", "?", "h")


class QuitError(Exception):
    """The person has asked to stop, or their input has ended."""


class TerminalDialogue:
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
            self.say(narration.result_for_player(turn.result, view), "bold")
        else:
            self.say(narration.legal_moves(view))

    async def ask(self, view: View) -> Square:
        """Prompt until a legal move is typed. Raises LeavingError."""
        while True:
            line = await self._prompt(f"{COLOURS[view.your_mark]}> ")
            if line.lower() in _QUIT_WORDS:
                raise QuitError
            if line.lower() in _HELP_WORDS:
                self._out.print(HELP)
            elif line:
                square = _parse_square(line)
                if square and square in view.valid_moves:
                    return square
                self.say(f"{_why_illegal(line, square, view)} {narration.legal_moves(view)}")

    async def watch_for_quit(self) -> NoReturn:
        """Raise QuitError if the person quits out of turn. A move typed early is kept."""
        while self._keyboard.is_terminal:
            line = await self._keyboard.peek()
            if line is None or line.lower() in _QUIT_WORDS:
                raise QuitError
            if line.lower() in _HELP_WORDS:
                self._out.print(HELP)
            elif _parse_square(line):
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
            raise QuitError
        return line


def _parse_square(line: str) -> Square | None:
    if found := _ROW_AND_COL.fullmatch(line):
        return Square(int(found[1]), int(found[2]))
    try:
        return parse_square(line)
    except NotationError:
        return None


def _why_illegal(line: str, square: Square | None, view: View) -> str:
    if square is None:
        return f"{line[:20]!r} is not a square; type one such as d3, or help."
    if not (0 <= square.row < view.size and 0 <= square.col < view.size):
        return f"{line} is off the board."
    if view.board[square.row][square.col]:
        return f"{square} is taken."
    return f"{square} flips nothing."
