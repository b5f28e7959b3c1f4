"""A board for people to look at: in colour on a terminal, in letters anywhere else."""

from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

from rich.console import Console
from rich.text import Text

from fliplog.display.terminal import printable
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import View
from fliplog.rules import Mark, Square
from fliplog.rules.squares import COLOURS

PLAIN_LEGEND = "[ ] last move   ( ) flipped"
_DISC_COLOURS: dict[Mark | None, str] = {"B": "color(16)", "W": "color(231)", None: "color(114)"}
_ENDINGS = {
    "resignation": " by resignation",
    "timeout": " on time",
    "forfeit": " by forfeit",
    "agreement": " by agreement",
}


def draw(view: View, console: Console, hints: Collection[Square] = ()) -> Text:
    """The board with the last move and its flips picked out, and a mark on each hint."""
    last = view.last_move
    placed, flipped = ((last.row, last.col), set(last.flipped)) if last else (None, set())
    cell = _coloured if console.color_system and not console.no_color else _plain
    pieces = [
        ("   " + "".join(f" {chr(ord('a') + col)} " for col in range(view.size)).rstrip(), "")
    ]
    for row, marks in enumerate(view.board):
        pieces.append((f"\n{row + 1:>2} ", ""))
        for col, mark in enumerate(marks):
            square = row, col
            pieces.append(cell(mark, square == placed, square in flipped, square in hints))
    runs = groupby(pieces, key=itemgetter(1))  # Rich is slow for each piece that it is given.
    return Text.assemble(*(("".join(text for text, _ in run), style) for style, run in runs))


def outcome(result: Result, black: str, white: str) -> str:
    """A result as a sentence, such as `classic (Black) wins 45-19.`"""
    counts, winner = result.piece_counts, result.winner_mark
    if winner is None and result.reason not in ("completed", "agreement"):
        how = _ENDINGS.get(result.reason)
        state = f"ends{how}, with no winner named" if how else f"is {result.reason}"
        return f"The match {state}, at {counts['B']}-{counts['W']}."
    if winner is None:
        return f"A draw{_ENDINGS.get(result.reason, '')}, {counts['B']}-{counts['W']}."
    name = printable(black if winner == "B" else white)
    score = f" {max(counts.values())}-{min(counts.values())}"
    if result.reason == "unfinished":
        return f"{name} ({COLOURS[winner]}) wins, by a record that stops early."
    return f"{name} ({COLOURS[winner]}) wins{_ENDINGS.get(result.reason, score)}."


def _plain(mark: Mark | None, placed: bool, flipped: bool, hint: bool) -> tuple[str, str]:
    left, right = "[]" if placed else "()" if flipped else "  "
    return f"{left}{mark or ('*' if hint else '.')}{right}", ""


def _coloured(mark: Mark | None, placed: bool, flipped: bool, hint: bool) -> tuple[str, str]:
    background = "color(172)" if placed else "color(70)" if flipped else "color(28)"
    if hint:
        return " * ", f"bold color(226) on {background}"
    return f" {'●' if mark else '·'} ", f"{_DISC_COLOURS[mark]} on {background}"
