"""A match in words, as `play` tells it to a person and `mcp` to a language model."""

from fliplog.display.board import outcome
from fliplog.display.terminal import printable
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import View
from fliplog.rules import other
from fliplog.rules.squares import COLOURS, Square


def discs(view: View) -> int:
    return sum(view.piece_counts.values())


def unseen_moves(view: View, discs_seen: int = 0) -> list[str]:
    """The opponent's moves since the board held `discs_seen` discs, and every skip among them."""
    lines = []
    first_unseen = len(view.recent_moves) - (discs(view) - discs_seen)
    for number, move in enumerate(view.recent_moves):
        if move.mark != view.your_mark and number >= first_unseen:
            if number:
                lines.append("You had no legal move, and were skipped.")
            square, flips = Square(move.row, move.col), len(move.flipped)
            lines.append(f"{printable(move.player)} played {square}, flipping {flips}.")
    if view.opponent_passed:
        colour = COLOURS[other(view.your_mark)]
        lines.append(f"{colour} has no legal move, and is skipped: you move again.")
    return lines


def score(view: View) -> str:
    """The disc counts, such as `Black (you) 4, White 1`."""
    return ", ".join(
        f"{colour}{' (you)' if mark == view.your_mark else ''} {view.piece_counts[mark]}"
        for mark, colour in COLOURS.items()
    )


def legal_moves(view: View) -> str:
    return f"Legal moves: {', '.join(map(str, view.valid_moves))}."


def result_for_player(result: Result, view: View) -> str:
    """The result as a player is told it, such as `You lose. classic (Black) wins 45-19.`"""
    winner = result.winner or ""
    sentence = outcome(result, winner, winner)
    if result.winner_mark is None:
        return sentence
    return f"You {'win' if result.winner_mark == view.your_mark else 'lose'}. {sentence}"
