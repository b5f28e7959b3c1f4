"""CSV: a row for each match, or a row for each placement."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fliplog.records.writing.game import Game, square_of
from fliplog.rules import other

MATCHES_HEADING = (
    "matchId,black,white,size,start,moves,winner,winnerMark,reason,blackDiscs,whiteDiscs,"
    "date,event,site,round,gameId,createdAt,annulled,origin,tournamentId\n"
)
MOVES_HEADING = (
    "matchId,number,mark,player,square,row,col,flipped,blackDiscs,whiteDiscs,chargedMs,opening,"
    "note,noteNumbers,failedTries,failedTryNotes,tournamentId\n"
)


class NoteCells(NamedTuple):
    """The last columns of a move's row. `numbers` and `try_notes` are JSON."""

    text: str | None
    numbers: str | None
    failed_tries: int | None
    try_notes: str | None


def write_match(game: Game) -> str:
    end, winner = game.end, game.winner
    discs = [end.piece_counts[mark] if end else game.board().count(mark) for mark in ("B", "W")]
    return csv_line(
        (
            *(game.match_id, game.name("B"), game.name("W")),
            *(game.setup.size, game.start_text, game.moves),
            *(winner and game.name(winner), winner, end and end.reason, *discs),
            *map(game.details.get, ("date", "event", "site", "round", "gameId")),
            *(game.created_at, game.annulled, "imported" if game.imported else "played"),
            game.setup.origin.tournament_id,
        )
    )


def move_cells(game: Game) -> Iterator[tuple[object, ...]]:
    """The cells of each placement's row that come before its notes."""
    start = game.board(0)
    discs = {"B": start.count("B"), "W": start.count("W")}
    for number, placed in enumerate(game.placements, 1):
        mark, flipped = placed.mark, len(placed.flipped)
        discs[mark] += flipped + 1
        discs[other(mark)] -= flipped
        charged_ms = None if game.imported else placed.charged_ms
        who = (game.match_id, number, mark, game.name(mark))
        what = (square_of(placed), placed.row, placed.col, flipped)
        yield (*who, *what, *discs.values(), charged_ms, placed.opening)


def write_move(game: Game, cells: Iterable[object], noted: NoteCells) -> str:
    """A placement's line, from its `move_cells` and its notes."""
    return csv_line((*cells, *noted, game.setup.origin.tournament_id))


# The apostrophe is guarded too, so that a reader can always take one off.
_LIKE_A_FORMULA = re.compile(r"['\t\r\n]|\s*[-=+@\uff1d\uff0b\uff0d\uff20]")
# Some spreadsheets split on semicolons or tabs, which would begin a new, unguarded cell.
_NEEDS_QUOTES = re.compile('[,";\t\r\n]')


def csv_line(cells: Iterable[object]) -> str:
    """One row and its newline. None is empty, and text that could be a formula gets a `'` first."""
    # Readers pass over a blank line, so a row of one empty cell is quoted.
    return (",".join(map(_cell, cells)) or '""') + "\n"


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        if value.isalnum():
            return value
        return _quoted(f"'{value}" if _LIKE_A_FORMULA.match(value) else value)
    if type(value) is int:
        return str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return _quoted(str(value))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
