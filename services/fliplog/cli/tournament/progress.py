"""A tournament as it goes: a live table on a terminal, and a line now and then anywhere else."""

from typing import Self

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from fliplog.cli.tournament.tables import standing_lines
from fliplog.display.terminal import console, note
from fliplog.standings.report import TournamentReport, answer

GAMES_SHOWN = 3


class Progress:
    def __init__(self) -> None:
        self._out, self._tenths = console(stderr=True), 0
        self._live = Live(console=self._out, auto_refresh=False, transient=True)

    def __enter__(self) -> Self:
        if self._out.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def show(self, shown: TournamentReport) -> None:
        of = "of at most" if shown.comparison else "of"
        count = f"{shown.played:,} {of} {shown.planned:,} games"
        if not self._out.is_terminal:
            if (tenths := 10 * shown.played // max(1, shown.planned)) > self._tenths:
                self._tenths = tenths
                note(f"{count} played.")
            return
        rows = shown.standings[: max(2, self._out.height - 8)]
        heading, *lines = standing_lines(rows, self._out.width)
        lines += [f"and {more:,} more"] if (more := len(shown.standings) - len(rows)) else []
        games = ", ".join(f"{game.black} – {game.white}" for game in shown.live[:GAMES_SHOWN])
        lines += ["", answer(shown)] if shown.comparison else []
        lines += ["", f"{count}. In play: {games or 'none'}"]
        picture = Group(
            Text(heading, "bold", no_wrap=True, overflow="ellipsis"),
            Text("\n".join(lines), no_wrap=True, overflow="ellipsis"),
            # An echoed ^C must not wrap the last line, or the picture's first is left behind.
            ProgressBar(shown.planned, shown.played, min(60, self._out.width - 4)),
        )
        self._live.update(picture, refresh=True)
