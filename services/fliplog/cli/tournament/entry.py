"""Starting, checking and resuming a tournament from a command line and its files."""

import dataclasses
import os
import secrets
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import typer
from msgspec.structs import replace

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.application.ids import current_tournament_id
from fliplog.application.tournaments import TournamentDraft
from fliplog.arena.host import host_tournament
from fliplog.bootstrap import ensure_services
from fliplog.cli.options import Style
from fliplog.cli.running import on_database, on_scratch_database, operator
from fliplog.cli.tournament import report_files
from fliplog.cli.tournament.hints import (
    check_command,
    latest_url,
    mention_if_waiting,
    resume_command,
)
from fliplog.cli.tournament.programs import Field, hosted_programs, naming_file, warn
from fliplog.cli.tournament.reports import Student, marks, read_students, report_text, verdict_text
from fliplog.cli.tournament.sources import Sources
from fliplog.cli.tournament.tables import live_progress, plan, print_tournament
from fliplog.display.terminal import note, printable
from fliplog.domain.agent import HOUSE_BOTS, Agent
from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import MOST_COMPARED, TournamentOptions
from fliplog.domain.tournament.schedule import count_games
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UnavailableError, UsageError
from fliplog.host.programs.seat import Entrant
from fliplog.records.reading.entrants import read_openings
from fliplog.standings.report import TournamentReport, cautions
from fliplog.store.queries import tournaments as tournament_queries

MOST_MENTIONED = 3
CLASS_SEED = 0
"""The default seed for hand-ins and checks, so that a student's check is the teacher's."""


class Output(NamedTuple):
    """How the standings are printed, and the folder for each program's report."""

    style: Style
    reports: Path | None = None


def start_tournament(
    options: TournamentOptions, sources: Sources, openings: str | None, output: Output
) -> None:
    """Create a tournament and host it. Nothing is stored until everything is checked."""
    _check_arguments(options.entrants, sources, output)
    if sources.submissions and options.seed is None:
        options = replace(options, seed=CLASS_SEED)

    async def started(draft: TournamentDraft, database: Database) -> None:
        if await _leave_out_unhostable(database, entered):
            draft = _draft(options, entered, openings)
        await refuse_signers(database, entered.programs)
        await tournaments.register_entrants(database.ledger, draft, set(entered.names))
        for earlier in (await database.read_current(tournament_queries.running))[:MOST_MENTIONED]:
            await mention_if_waiting(database, earlier)
        await tournaments.create_tournament(database.ledger, draft)
        note(f"Tournament {draft.tournament_id}: {plan(draft.terms)}")
        if draft.terms.name:
            note(f"The latest run of this name: {await latest_url(database, draft.terms.name)}")
        _announce(draft.terms)
        if sources.submissions and options.qualify:
            command = check_command(draft.terms, CLASS_SEED, openings, sources)
            note(printable(f"A student plays the same qualifying games with: {command}"))
        await host_and_report(database, draft.tournament_id, entered, sources, output)

    only = options.entrants if options.format == "compare" else None
    with hosted_programs(sources, options.size, only) as entered:
        drafted = _draft(options, entered, openings)
        _prepare_reports(entered, sources, output)
        on_database(partial(started, drafted))


def check_entrants(
    options: TournamentOptions, sources: Sources, openings: str | None, output: Output
) -> None:
    """Play only the programs' qualifying games, in a throwaway database. Exit 1 unless all pass."""
    if options.entrants or not (sources.submissions or sources.entrants):
        raise typer.BadParameter("--check takes --submissions or --entrants, and no agent's name")
    _check_arguments((), sources, output)
    seed = CLASS_SEED if options.seed is None else options.seed
    options = replace(options, qualify=True, seed=seed)

    async def checked(database: Database) -> tuple[TournamentReport, list[Student]]:
        await tournaments.register_entrants(database.ledger, draft, entered.names)
        await tournaments.create_tournament(database.ledger, draft)
        note(f"Checking: {count_games(draft.terms):,} qualifying games, of which nothing is kept.")
        _announce(draft.terms)
        shown = await _play(database, draft.tournament_id, entered.programs)
        if shown.status != "completed":
            raise UsageError("The check was interrupted, and has no verdict.")
        return shown, await read_students(database, shown, list(entered.entries.values()))

    with hosted_programs(sources, options.size) as entered:
        entered.names = list(entered.programs)
        if not entered.names:
            raise UsageError("There is no program to check: no entrant has a command.")
        draft = _draft(options, entered, openings, checking=True)
        _prepare_reports(entered, sources, output)
        shown, students = on_scratch_database(checked)
    _write_reports(students, shown, output, checking=True)
    passed = sum(student.passed for student in students)
    if output.style == "table":
        print("\n".join(verdict_text(student, shown) for student in students), end="")
    else:
        print_tournament(shown, output.style, marks(students))
    if len(students) > 1:
        note(f"{passed:,} of {len(students):,} pass.")
    if passed < len(students):
        raise typer.Exit(1)


def resume_tournament(prefix: str | None, sources: Sources, output: Output) -> None:
    """Host what is left of a tournament. Of one that is over, write the reports again."""

    async def found(database: Database) -> tuple[str, Tournament]:
        tournament_id = await current_tournament_id(database.store, prefix, "running")
        return tournament_id, (await tournaments.standing(database.ledger, tournament_id))[1]

    async def resumed(database: Database) -> None:
        if not state.ended:
            await refuse_signers(database, entered.programs)
        await host_and_report(database, tournament_id, entered, sources, output)

    tournament_id, state = on_database(found)
    with programs_again(state, sources, output, playing=not state.ended) as entered:
        on_database(resumed)


@contextmanager
def programs_again(
    state: Tournament, sources: Sources, output: Output, playing: bool
) -> Iterator[Field]:
    """Read and build a stored tournament's programs. If it is `playing`, none may be missing."""
    _check_arguments((), sources, output)
    hosted = {name.lower() for name in state.terms.hosted}
    # Every hand-in is wanted, since one that is no entrant still gets its row and its report.
    is_marking = bool(sources.submissions or output.reports)
    only = None if sources.submissions else hosted if is_marking or playing else ()
    with hosted_programs(sources, state.terms.size, only) as entered:
        missing = sorted(
            hosted - {name.lower() for name in (*entered.programs, *state.disqualified)}
        )
        if missing and playing:
            raise UsageError(
                "Give --entrants FILE or --submissions FOLDER, with the programs that play "
                f"{', '.join(missing[:10])}."
            )
        for name in [name for name in entered.programs if name.lower() not in hosted]:
            _leave_out(entered, name, "It was not among the entrants when the tournament began.")
        _prepare_reports(entered, sources, output)
        yield entered


async def host_and_report(
    database: Database, tournament_id: str, entered: Field, sources: Sources, output: Output
) -> None:
    """Play a stored tournament to its end, print its standings and write its reports."""
    reporting = f" --reports {shlex.quote(str(output.reports))}" if output.reports else ""
    arguments = sources.arguments() + reporting if entered.programs else None
    again = printable(resume_command(tournament_id, arguments))
    try:
        shown = await _play(database, tournament_id, entered.programs)
    except UnavailableError as error:
        raise UsageError(f"{str(error).rstrip('.')}. Later, go on with: {again}") from None
    if shown.status == "running":
        raise UsageError(f"Interrupted after {shown.played:,} games. Go on with: {again}")
    students = []
    if sources.submissions or output.reports:
        students = await read_students(database, shown, list(entered.entries.values()))
    print_tournament(shown, output.style, marks(students))
    _write_reports(students, shown, output, checking=False)
    if shown.status == "cancelled":
        raise UsageError("The tournament was cancelled.")
    if shown.comparison and shown.comparison.verdict == "noContest":
        raise typer.Exit(1)


async def _play(
    database: Database, tournament_id: str, programs: Mapping[str, Entrant]
) -> TournamentReport:
    with live_progress() as show:
        services = partial(ensure_services, database)
        hosted = await host_tournament(database, tournament_id, programs, services, show, note)
    return hosted.report


def _check_arguments(names: Sequence[str], sources: Sources, output: Output) -> None:
    """Refuse what can be seen to be wrong before anything is built."""
    for name in names:
        if name.lower().endswith(".csv") and os.path.isfile(name):
            raise typer.BadParameter(f"for a file of entrants, write --entrants {printable(name)}")
    if output.reports:
        if not (sources.entrants or sources.submissions):
            raise typer.BadParameter("--reports goes with --submissions or --entrants")
        report_files.check_apart(output.reports, sources.submissions)


def _draft(
    options: TournamentOptions, entered: Field, openings: str | None, checking: bool = False
) -> TournamentDraft:
    """The terms for the agents named on the command line, and then those of the files."""
    named = {name.lower() for name in options.entrants}
    listed = {name.lower(): name for name in entered.names}
    first = [listed.get(name.lower(), name) for name in options.entrants]
    entrants = (*first, *(name for key, name in listed.items() if key not in named))
    if len(entrants) < 2 and not checking:
        if any(entry.build for entry in entered.entries.values()):
            raise UsageError("A tournament has at least two entrants. To try one, add --check.")
        raise typer.BadParameter("name at least two entrants, or give --entrants FILE")
    lines = _openings(openings, options, entered.programs)
    options = replace(options, entrants=entrants, openings=lines)
    command_id, hosted = secrets.token_hex(12), list(entered.programs)
    return tournaments.draft_tournament(options, operator(), command_id, hosted, checking)


def _announce(terms: TournamentCreated) -> None:
    note(f"Seed {terms.seed}.")
    if terms.hosted and terms.concurrency > (cores := os.cpu_count() or 1):
        note(f"Warning: only {cores} programs think at once; the others wait on their own clocks.")
    for caution in cautions(terms):
        note(f"Warning: {caution}")
    others = (name for name in terms.entrants if name not in terms.hosted)
    if outside := [name for name in others if name.lower() not in HOUSE_BOTS]:
        note(f"These forfeit unless they connect by themselves: {', '.join(outside)}.")


async def _leave_out_unhostable(database: Database, entered: Field) -> bool:
    """Leave out each hand-in whose id is an agent's that we may not play as. True if any is."""
    before = len(entered.names)
    for entry in [entry for entry in entered.entries.values() if entry.build]:
        agent = await database.ledger.agent(entry.name)
        if whose := agent and _why_unhostable(agent):
            why = f"Its id belongs to {whose}. To enter it, rename {entry.file}."
            _leave_out(entered, entry.name, why)
    return len(entered.names) < before


def _why_unhostable(agent: Agent) -> str | None:
    if agent.revoked:
        return "an agent that was revoked"
    if agent.role != "player":
        return f"an agent with the role {agent.role}"
    return "an agent with its own signing key" if agent.key else None


def _leave_out(entered: Field, name: str, why: str) -> None:
    note(printable(f"Warning: {name} is left out. {why}"))
    entered.names.remove(name)
    del entered.programs[name]
    entered.entries[name] = dataclasses.replace(entered.entries[name], left_out=why)


async def refuse_signers(database: Database, hosted: Iterable[str]) -> None:
    """Refuse to host a program for an agent with its own key, as every move would be rejected."""
    agents = [await database.ledger.agent(name) for name in hosted]
    if signers := [agent.agent_id for agent in agents if agent and agent.key]:
        raise UsageError(
            f"A hosted program cannot sign for an agent with its own key: {', '.join(signers[:10])}"
            ". Enter it without a command, to connect by itself; or run: fliplog agent reset-key"
        )


def _prepare_reports(entered: Field, sources: Sources, output: Output) -> None:
    if output.reports:
        report_files.prepare(output.reports, entered.entries, sources.submissions)


def _write_reports(
    students: Sequence[Student], shown: TournamentReport, output: Output, checking: bool
) -> None:
    if output.reports:
        pages = {each.entry.name: report_text(each, shown, checking) for each in students}
        report_files.write(output.reports, pages)
        note(printable(f"Reports written to {output.reports}: {len(pages):,}."))


def _openings(
    given: str | None, options: TournamentOptions, programs: Mapping[str, Entrant]
) -> tuple[str, ...] | None:
    if given and given.lower() == "none":
        return ()
    playing = (name for name, each in programs.items() if not each.fault)
    if lab := ", ".join(name for name in playing if programs[name].protocol == "lab"):
        why = f"the lab's dialogue ({lab}) cannot take an opening"
        if given:
            raise UsageError(f"Use --openings none: {why}.")
        note(f"Games begin at the start, since {why}.")
        return ()
    if given is None:
        return None
    path, pairs = Path(given), (options.games or MOST_COMPARED) // 2
    with naming_file(path):
        return tuple(read_openings(path, options.size, pairs, partial(warn, path)))
