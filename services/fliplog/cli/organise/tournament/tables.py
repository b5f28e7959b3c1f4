"""Printing tournaments: standings, cross-tables and live progress."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from msgspec import to_builtins
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from fliplog.cli.options import Style
from fliplog.cli.organise.tournament.estimate import Pace, duration_text, likely_ms
from fliplog.display.terminal import aligned, console, note, print_json, print_table, printable
from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import longest_ms
from fliplog.domain.tournament.schedule import count_games
from fliplog.domain.wording import plural
from fliplog.features.spreadsheets import standings_csv
from fliplog.features.tournaments.standings.awaited import waiting_lines
from fliplog.features.tournaments.standings.history import history_lines
from fliplog.features.tournaments.standings.report import (
    FORMATS,
    TournamentReport,
    fraction,
    verdict_sentence,
)
from fliplog.features.tournaments.standings.season import season_sentence
from fliplog.features.tournaments.standings.table import Standing
from fliplog.host.entries.stored import Entry, with_labels

HEADINGS = ("#", "ENTRANT", "POINTS", "GAMES", "W-D-L", "FORFEITS", "DISCS", "ELO", "95%")
_OPTIONAL_COLUMNS = ("GAMES", "FORFEITS", "W-D-L", "95%", "DISCS")
MAX_CROSS_TABLE_ENTRANTS = 24
MAX_LIVE_GAMES_SHOWN = 3


def plan_summary(terms: TournamentCreated) -> str:
    """A new tournament's size and likely duration, in a line."""
    at_most = "at most " if terms.qualify or terms.test else ""
    return (
        f"{plural(len(terms.entrants), 'entrant')}, {at_most}{count_games(terms):,} games, "
        f"{terms.concurrency} at a time. Likely time: about {duration_text(likely_ms(terms))}"
        f"{', or less with a verdict' if terms.test else ''}. "
        f"They take at most about {duration_text(longest_ms(terms))}."
    )


def print_tournament(
    shown: TournamentReport,
    style: Style,
    entries: Sequence[Entry] = (),
    marks: Mapping[str, Mapping[str, object]] | None = None,
) -> None:
    """Print the standings, with the real name of each of the `entries` that has another id.

    `marks` are further columns for the CSV, by agent id.
    """
    renamed = _renamed(entries)
    changes = [printable(with_labels(line, entries)) for line in history_lines(shown.history)]
    notes = [with_labels(line, entries) for line in (*shown.notes, *waiting_lines(shown.waiting))]
    if style != "table":
        names = {agent_id: entry.name_columns for agent_id, entry in renamed.items()}
        if style == "csv":
            print(standings_csv(shown, marks or names), end="")
            for each in (*notes, *changes):
                note(each)
        else:
            rows = [to_builtins(row) | names.get(row.agent_id, {}) for row in shown.standings]
            print_json(to_builtins(shown) | {"standings": rows})
        return
    title = f"{shown.name or FORMATS[shown.format]} ({shown.tournament_id})"
    games = plural(shown.played, "game")
    if shown.status == "running" and not shown.comparison:
        games = f"{shown.played:,} of {plural(shown.planned, 'game')}"
    out = console()
    status = f"{shown.status} and final" if shown.final else shown.status
    out.print(printable(f"{title}: {status}, {games}"), style="bold")
    print()
    heading, *lines = standing_lines(shown, renamed, out.width if out.is_terminal else None)
    out.print(heading, style="bold")
    print("\n".join(lines))
    qualified = [row for row in shown.standings if row.qualified]
    if 2 < len(qualified) <= MAX_CROSS_TABLE_ENTRANTS:
        print()
        print_table(
            ("", "AGAINST", *map(str, range(1, len(qualified) + 1))),
            _cross_table(qualified, renamed),
        )
    print("\n".join(["", *(with_labels(line, entries) for line in _remarks(shown)), *notes]))
    if changes:
        print("\n".join(["", "History:", *changes]))


def _renamed(entries: Sequence[Entry]) -> dict[str, Entry]:
    return {each.agent_id: each for each in entries if each.is_renamed}


def _name(agent_id: str, renamed: Mapping[str, Entry]) -> str:
    return f"{agent_id} ({renamed[agent_id].label})" if agent_id in renamed else agent_id


def standing_lines(
    shown: TournamentReport,
    renamed: Mapping[str, Entry],
    width: int | None,
    rows: int | None = None,
) -> list[str]:
    """Lay the standings out. A narrow terminal loses whole columns, never half a number."""
    table = [
        dict(zip(HEADINGS, _cells(row), strict=True)) | {"ENTRANT": _name(row.agent_id, renamed)}
        for row in shown.standings[:rows]
    ]
    # A comparison states its own lead, with an interval that allows for its stopping early.
    headings = HEADINGS[:-2] if shown.comparison else HEADINGS
    for dropped in range(len(_OPTIONAL_COLUMNS) + 1):
        kept = [heading for heading in headings if heading not in _OPTIONAL_COLUMNS[:dropped]]
        lines = aligned(kept, ([cells[heading] for heading in kept] for cells in table))
        if width is None or max(map(len, lines)) <= width:
            break
    return lines


def _cells(row: Standing) -> Sequence[object]:
    if row.disqualified:
        return "-", row.agent_id, "disqualified", *[""] * 6
    if not row.qualified:
        so_far = f"qualifying: {fraction(sum(row.qualifying.values()))}"
        return "-", row.agent_id, so_far if row.qualified is None else "not qualified", *[""] * 6
    return (
        row.rank,
        row.agent_id,
        fraction(row.points),
        row.games,
        f"{row.wins}-{row.draws}-{row.losses}",
        row.forfeits or "",
        f"{row.discs_for}-{row.discs_against}",
        "" if row.rating is None else f"{row.rating:+}",
        "" if row.rating is None else f"{row.low:+} to {row.high:+}",
    )


def _cross_table(
    qualified: Sequence[Standing], renamed: Mapping[str, Entry]
) -> Iterator[Sequence[object]]:
    for number, row in enumerate(qualified, 1):
        taken = (row.against.get(other.agent_id) for other in qualified)
        name = renamed[row.agent_id].name if row.agent_id in renamed else row.agent_id
        yield number, name, *("." if each is None else fraction(each) for each in taken)


def _remarks(shown: TournamentReport) -> Iterator[str]:
    if season := shown.season:
        if not season.closed:
            yield season_sentence(season.closes_at, season.late_until)
        if season.checking:
            yield f"Entries that are being checked: {season.checking:,}."
        if season.ranked_by == "rating":
            yield "Entrants are ranked by rating, until all have played each other."
    if shown.seed is not None:
        yield f"Seed: {shown.seed}"
    if shown.max_illegal_moves:
        yield f"Illegal moves that forfeit a game: {shown.max_illegal_moves}"
    for row in shown.standings:
        if row.qualified is False and row.qualifying and not row.disqualified:
            scores = (
                f"{fraction(n)} of {shown.games} from {bot}" for bot, n in row.qualifying.items()
            )
            yield f"{row.agent_id} did not qualify: it took {' and '.join(scores)}."
    if shown.comparison:
        yield verdict_sentence(shown)
        return
    if len(shown.standings) > MAX_CROSS_TABLE_ENTRANTS:
        yield "The cross-table is in --csv, and on the web page."
    if any(row.rating is not None for row in shown.standings):
        yield "Ratings are from the field's mean. Where intervals overlap, the order may be luck."
        if any(row.forfeits for row in shown.standings):
            yield "A game in which a player never moved gives points, but is not rated."


@contextmanager
def live_progress(entries: Sequence[Entry]) -> Iterator[Callable[[TournamentReport], None]]:
    """Give a function that shows progress: a live table on a terminal, or else a few lines."""
    out, tenths_shown, pace = console(stderr=True), 0, Pace()
    renamed = _renamed(entries)
    live = Live(console=out, auto_refresh=False, transient=True)

    def show(shown: TournamentReport) -> None:
        nonlocal tenths_shown
        of = "of at most" if shown.comparison else "of"
        count = f"{shown.played:,} {of} {shown.planned:,} games"
        left_ms, left = pace.left_ms(shown.played, shown.planned, time.monotonic()), ""
        if left_ms is not None and shown.status == "running":
            left = f" {'Up to' if shown.comparison else 'About'} {duration_text(left_ms)} left."
        if out.is_terminal:
            live.update(_live_table(shown, renamed, f"{count}.{left}", out), refresh=True)
        elif (tenths := 10 * shown.played // max(1, shown.planned)) > tenths_shown:
            tenths_shown = tenths
            note(f"{count} played.{left}")

    with live if out.is_terminal else nullcontext():
        yield show


def _live_table(
    shown: TournamentReport, renamed: Mapping[str, Entry], count: str, out: Console
) -> Group:
    heading, *lines = standing_lines(shown, renamed, out.width, max(2, out.height - 10))
    if more := len(shown.standings) - len(lines):
        lines.append(f"and {more:,} more")
    games = ", ".join(f"{game.black} – {game.white}" for game in shown.live[:MAX_LIVE_GAMES_SHOWN])
    if shown.comparison:
        lines += ["", verdict_sentence(shown)]
    lines += ["", f"{count} In play: {games or 'none'}"]
    return Group(
        Text(heading, "bold", no_wrap=True, overflow="ellipsis"),
        Text("\n".join(lines), no_wrap=True, overflow="ellipsis"),
        # An echoed ^C must not wrap the last line, or the picture's first is left behind.
        ProgressBar(shown.planned, shown.played, min(60, out.width - 4)),
    )
