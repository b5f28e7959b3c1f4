"""The parts that a hand-in's report and an entry's report share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Console

from fliplog.display.board import draw
from fliplog.display.note_text import note_details
from fliplog.display.terminal import aligned, printable
from fliplog.domain.events import GameEnded
from fliplog.domain.match.state import Result
from fliplog.domain.match.view import views
from fliplog.features.entry_reports.faults import EntrantFault
from fliplog.features.tournaments.standings.report import fraction
from fliplog.rules import Mark, other

_PLAIN = Console(color_system=None)

PlayedGame = tuple[str | None, Mapping[Mark, str], GameEnded | Result]
"""A game's match id if it was played, its players, and its result."""


def as_text(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def section(title: str, lines: Iterable[str]) -> list[str]:
    return ["", title, "-" * len(title), *lines]


def successful_build_sentence(kind: str | None) -> str:
    """How a program that was built is asked for its moves."""
    way = "speaks the lab protocol" if kind == "lab" else f"its `{kind}` gives the moves"
    return f"It was built, and {way}."


def qualifying_points(taken: Iterable[tuple[str, float]], games: int, has_failed: bool) -> str:
    """The end of a sentence that begins "It took", with what was needed if that was too little."""
    scores = " and ".join(f"{fraction(n)} of {games} points from {bot}" for bot, n in taken)
    return f"{scores}." + (" It needs more than half the points from each bot." * has_failed)


def games_table(name: str, games: Iterable[PlayedGame]) -> list[str]:
    """One player's games, a line each."""

    def cells(
        match_id: str | None, players: Mapping[Mark, str], ended: GameEnded | Result
    ) -> Sequence[str]:
        mark: Mark = "B" if players["B"] == name else "W"
        is_played_out = ended.reason == "completed"
        outcome = "won" if ended.winner_mark == mark else "lost"
        if ended.winner_mark is None and is_played_out:
            outcome = "drew"
        score = f"{ended.piece_counts[mark]}-{ended.piece_counts[other(mark)]}"
        how = score if is_played_out else f"by {ended.reason}"
        colour = "Black" if mark == "B" else "White"
        return players[other(mark)], colour, f"{outcome} {how}", match_id or "not played"

    return aligned(("AGAINST", "AS", "RESULT", "MATCH"), (cells(*game) for game in games))


def fault_lines(fault: EntrantFault) -> Iterator[str]:
    """A fault with its board, after an empty line."""
    position = fault.position
    outcome = "It lost the game" if fault.fatal else "It was given another try"
    yield ""
    yield f"{fault.kind} on turn {position.turn_number} of match {fault.match_id}. {outcome}."
    if mark := position.to_move:
        legal = position.board.legal_moves(mark)
        yield from map(str.rstrip, draw(views(position)[mark], _PLAIN, legal).plain.splitlines())
        yield f"  {mark} could play (*): {', '.join(map(str, legal))}"
        if position.recent:
            yield "  The last move is in [ ], and the discs that it flipped in ( )."
    if fault.note:
        yield from note_details(fault.note)
