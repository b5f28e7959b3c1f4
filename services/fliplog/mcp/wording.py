"""The rules, a match and a rejection as a model reads them, with or without the legal moves."""

import io

import msgspec
from rich.console import Console

from fliplog.display import narration
from fliplog.display.board import PLAIN_LEGEND, draw
from fliplog.display.terminal import json_line
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import View
from fliplog.rules.squares import COLOURS

RULES = """\
Reversi is for two players, Black (B) and White (W), on a square board, usually 8 by 8. It starts
with two discs of each colour in the centre, and Black moves first.

A move puts a disc on an empty square. From there, at least one straight or diagonal line must run
over one or more opposing discs, with no gap, to a disc of your own. All such lines flip to your
colour. You cannot pass: a player with no legal move is skipped, and the other moves again.

The match ends when neither can move. More discs wins; equal is a draw. You may resign at any time.
You lose if you overrun the clock, which is ten minutes a move unless the match has another.
An illegal move is rejected, and you may try again, though a match may limit how often.

A square is a column letter and a row number, with a1 at the top left. As numbers, row and col
count from 0: d3 is row 2, col 3."""
_NO_COLOUR = Console(file=io.StringIO(), color_system=None)


def describe(
    match_id: str, view: View, result: Result | None, deadline: str | None, hide_legal_moves: bool
) -> str:
    """A match as it stands, ending with what to do next."""
    legend = f". empty   {PLAIN_LEGEND}"
    lines = [
        f"Match {match_id}, turn_number {view.turn_number}. "
        f"You are {COLOURS[view.your_mark]} ({view.your_mark}).",
        *narration.unseen_moves(view),
        draw(view, _NO_COLOUR, () if hide_legal_moves else view.valid_moves).plain,
        legend if hide_legal_moves else f"* legal move   {legend}",
        narration.score(view),
    ]
    if result:
        lines.append(f"The match is over. {narration.result_for_player(result, view)}")
    elif view.is_your_turn:
        due = f" before {deadline}" if deadline else ""
        if not hide_legal_moves:
            lines.append(narration.legal_moves(view))
        lines.append(f"Your turn. Call make_move with turn_number {view.turn_number}{due}.")
    else:
        lines.append(f"{view.current_player} is to move. Call wait_for_turn.")
    return "\n".join(lines)


def view_json(view: View, hide_legal_moves: bool) -> str:
    keys = msgspec.to_builtins(view)
    if hide_legal_moves:
        del keys["validMoves"]
    return f"The view as JSON, with squares as [row, col]: {json_line(keys)}"


def rejection(code: str, message: str, hide_legal_moves: bool) -> str:
    """A rejection's code and cause. The arena ends an illegal move's with the legal ones."""
    cause = message.partition(" Legal moves:")[0] if hide_legal_moves else message
    return f"Rejected ({code}): {cause}"
