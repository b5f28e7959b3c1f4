"""Playing a stored tournament from the command line, and printing what came of it."""

import shlex
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

import typer

from fliplog.arena.service import ArenaService
from fliplog.bootstrap import ensure_services
from fliplog.cli.options import Style
from fliplog.cli.organise.tournament.hints import resume_command
from fliplog.cli.organise.tournament.tables import live_progress, print_tournament
from fliplog.display.terminal import note, printable
from fliplog.domain.tournament.schedule import remote_players
from fliplog.domain.wording import plural
from fliplog.errors import UnavailableError, UsageError
from fliplog.features.database import Database
from fliplog.features.operations.gateway_url import gateway_url
from fliplog.features.tournaments.loading import load_tournament
from fliplog.features.tournaments.reading import read_report
from fliplog.features.tournaments.standings.report import TournamentReport
from fliplog.host import report_files
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.stored import Entry
from fliplog.host.hosting import Hosting
from fliplog.host.programs.errors import HostingError
from fliplog.host.programs.incidents import Incident
from fliplog.host.reports.text import EntryReport, marks, read_reports, report_text
from fliplog.runtime.process import until_signalled

_T = TypeVar("_T")


class Output(NamedTuple):
    """Where results go: the style of the standings, and the folder for each program's report."""

    style: Style
    reports: Path | None = None

    def prepare(self, lineup: Lineup) -> None:
        """Refuse now whatever would stop the reports from being written."""
        if self.reports:
            names = [each.name for each in (*lineup.entries, *lineup.late)]
            report_files.prepare(self.reports, names, lineup.setup.submissions)

    def write(self, found: Sequence[EntryReport], shown: TournamentReport, checking: bool) -> None:
        if self.reports:
            pages = {each.entry.name: report_text(each, shown, checking) for each in found}
            report_files.write(self.reports, pages)
            say(f"Reports written to {self.reports}: {len(pages):,}.")


def say(line: str) -> None:
    note(printable(line))


@contextmanager
def build_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="fliplog-", ignore_cleanup_errors=True) as work:
        yield Path(work)


async def unless_interrupted(building: Awaitable[_T]) -> _T:
    done: list[_T] = []

    async def build() -> None:
        done.append(await building)

    await until_signalled(build())
    if not done:
        raise UsageError("Interrupted while building. Nothing was stored.")
    return done[0]


async def play_and_report(
    database: Database, tournament_id: str, lineup: Lineup, output: Output
) -> None:
    """Play a stored tournament to its end, print its standings and write its reports."""
    reporting = f" --reports {shlex.quote(str(output.reports))}" if output.reports else ""
    style = "" if output.style == "table" else f" --{output.style}"
    again = printable(resume_command(tournament_id) + reporting + style)
    try:
        shown = await play(database, tournament_id, lineup, may_be_watched=True)
    except UnavailableError as error:
        raise UsageError(f"{str(error).rstrip('.')}. Later, go on with: {again}") from None
    if shown.status == "running":
        raise UsageError(f"Interrupted after {plural(shown.played, 'game')}. Go on with: {again}")
    found = []
    if output.reports or (lineup.setup.submissions and output.style == "csv"):
        found = await read_reports(database, shown, lineup, with_games=bool(output.reports))
    print_tournament(shown, output.style, lineup.entries, marks(found))
    output.write(found, shown, checking=False)
    if shown.status == "cancelled":
        raise UsageError("The tournament was cancelled.")
    if shown.comparison and shown.comparison.verdict == "noContest":
        raise typer.Exit(1)


async def play(
    database: Database, tournament_id: str, lineup: Lineup, may_be_watched: bool = False
) -> TournamentReport:
    """Host a tournament until it is over, or until Ctrl-C."""
    _, state = await load_tournament(database.ledger, tournament_id)
    if not state.ended:
        has_remote = bool(remote_players(state.terms))
        if may_be_watched and not has_remote:
            _say_where_to_watch(await gateway_url(database), tournament_id)
        failures = _FailureLog(lineup.entries)
        with live_progress(lineup.entries) as show:
            hosting = Hosting(
                database,
                tournament_id,
                lineup.programs,
                arena=ArenaService(database.store, database.identity, tournament_id).run,
                services=partial(_services, database, tournament_id) if has_remote else None,
                show=show,
                report=failures.add,
                say=say,
            )
            try:
                await until_signalled(hosting.run())
            except HostingError as error:
                raise UnavailableError(f"A program {error}, which costs it nothing") from None
        failures.print_summary()
    return await read_report(database.ledger, tournament_id)


@asynccontextmanager
async def _services(database: Database, tournament_id: str) -> AsyncIterator[None]:
    # Should we run the gateway, it had best be where remote agents look for it.
    usual = urlsplit(database.settings.url)
    port = usual.port if usual.hostname in ("127.0.0.1", "localhost") else None
    async with ensure_services(database, port or 0) as url:
        _say_where_to_watch(url, tournament_id)
        yield


def _say_where_to_watch(url: str, tournament_id: str) -> None:
    page = f"/tournaments/{tournament_id}"
    say(f"Watch at {url}{page}" if url else f"To watch, run `fliplog serve` and open {page}")


class _FailureLog:
    """The games that programs lost by a fault. Only each one's first is shown in full."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._names = {each.agent_id: each.name for each in entries}
        self._first: dict[str, Incident] = {}
        self._counts = Counter[str]()

    def add(self, incident: Incident) -> None:
        if incident.fatal:
            name = self._names[incident.agent_id]
            self._counts[name] += 1
            if self._first.setdefault(name, incident) is incident:
                note(f"{name}: {incident}")

    def print_summary(self) -> None:
        for name, first in sorted(self._first.items()):
            count = self._counts[name]
            games = plural(count, "game. In", "games. In the first,")
            note(f"{name} failed in {games} {first.match_id[:8]}, it {first.error}.")
