"""A tournament's progress: a live table on a terminal, and a line now and then anywhere else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from fliplog.cli.tournament.tables import standing_lines
from fliplog.display.terminal import console, note
from fliplog.standings.report import TournamentReport, answer

GAMES_SHOWN = 3


@contextmanager
def live_progress() -> Iterator[Callable[[TournamentReport], None]]:
    """Give a function that shows each new report, until the block ends."""
    out, tenths_told = console(stderr=True), 0
    live = Live(console=out, auto_refresh=False, transient=True)

    def show(shown: TournamentReport) -> None:
        nonlocal tenths_told
        of = "of at most" if shown.comparison else "of"
        count = f"{shown.played:,} {of} {shown.planned:,} games"
        if out.is_terminal:
            live.update(_picture(shown, count, out), refresh=True)
        elif (tenths := 10 * shown.played // max(1, shown.planned)) > tenths_told:
            tenths_told = tenths
            note(f"{count} played.")

    with live if out.is_terminal else nullcontext():
        yield show


def _picture(shown: TournamentReport, count: str, out: Console) -> Group:
    rows = shown.standings[: max(2, out.height - 8)]
    heading, *lines = standing_lines(rows, out.width)
    lines += [f"and {more:,} more"] if (more := len(shown.standings) - len(rows)) else []
    games = ", ".join(f"{game.black} – {game.white}" for game in shown.live[:GAMES_SHOWN])
    lines += ["", answer(shown)] if shown.comparison else []
    lines += ["", f"{count}. In play: {games or 'none'}"]
    return Group(
        Text(heading, "bold", no_wrap=True, overflow="ellipsis"),
        Text("\n".join(lines), no_wrap=True, overflow="ellipsis"),
        # An echoed ^C must not wrap the last line, or the picture's first is left behind.
        ProgressBar(shown.planned, shown.played, min(60, out.width - 4)),
    )
