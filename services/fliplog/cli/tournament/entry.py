"""Starting and resuming a tournament from a command line and its files."""

import os
import secrets
import shlex
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import typer
from msgspec.structs import replace

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.application.ids import current_tournament_id
from fliplog.arena.host import host_tournament
from fliplog.bootstrap import ensure_services
from fliplog.cli.options import Style
from fliplog.cli.running import on_database, operator
from fliplog.cli.tournament.hints import mention_if_waiting, resume_command
from fliplog.cli.tournament.tables import live_progress, plan, print_tournament
from fliplog.display.terminal import note, printable
from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.tournament.create import MOST_COMPARED, TournamentOptions
from fliplog.errors import UnavailableError, UsageError
from fliplog.programs.dialogues import DEFAULT_DEPTH
from fliplog.programs.process import Program
from fliplog.programs.seat import Entrant
from fliplog.records.reading import RecordError
from fliplog.records.reading.entrants import EntrantRow, read_entrants, read_openings
from fliplog.standings.report import cautions
from fliplog.store.queries import tournaments as tournament_queries

# The match's clock is the limit.
_NO_LIMIT_MS = 86_400_000
MOST_MENTIONED = 3


def start_tournament(
    options: TournamentOptions, file: Path | None, openings: str | None, style: Style
) -> None:
    """Create a tournament and host it. Nothing is stored until everything is checked."""
    entries = _read(file)
    named = {name.lower() for name in options.entrants}
    if options.format == "compare":
        entries = [entry for entry in entries if entry.name.lower() in named]
    listed = {entry.name.lower(): entry.name for entry in entries}
    first = [listed.get(name.lower(), name) for name in options.entrants]
    entrants = (*first, *(name for key, name in listed.items() if key not in named))
    for name in first:
        if name.lower().endswith(".csv") and os.path.isfile(name):
            raise typer.BadParameter(f"for a file of entrants, write --entrants {printable(name)}")
    if len(entrants) < 2:
        raise typer.BadParameter("name at least two entrants, or give --entrants FILE")
    programs, cores = _programs(entries, file, options.size), os.cpu_count() or 1
    options = replace(options, entrants=entrants, openings=_openings(openings, options, programs))
    draft = tournaments.draft_tournament(options, operator(), secrets.token_hex(12), list(programs))
    tournament_id, terms = draft.tournament_id, draft.terms
    if programs and terms.concurrency > cores:
        note(f"Warning: only {cores} programs think at once; the others wait on their own clocks.")

    async def started(database: Database) -> None:
        await _refuse_signers(database, programs)
        await tournaments.register_entrants(database.ledger, draft, set(listed.values()))
        for earlier in (await database.read_current(tournament_queries.running))[:MOST_MENTIONED]:
            await mention_if_waiting(database, earlier)
        await tournaments.create_tournament(database.ledger, draft)
        note(f"Tournament {tournament_id}: {plan(terms)}")
        note(f"Seed {terms.seed}.")
        for caution in cautions(terms):
            note(f"Warning: {caution}")
        if outside := [e for e in entrants if e not in programs and e.lower() not in HOUSE_BOTS]:
            note(f"These forfeit unless they connect by themselves: {', '.join(outside)}.")
        await _host(database, tournament_id, programs, file, style)

    on_database(started)


def resume_tournament(prefix: str | None, file: Path | None, style: Style) -> None:
    entries = _read(file)

    async def resumed(database: Database) -> None:
        tournament_id = await current_tournament_id(database.store, prefix, "running")
        _, state = await tournaments.standing(database.ledger, tournament_id)
        hosted = set() if state.ended else {name.lower() for name in state.terms.hosted}
        ours = [entry for entry in entries if entry.name.lower() in hosted]
        programs = _programs(ours, file, state.terms.size)
        if missing := sorted(hosted - {name.lower() for name in programs}):
            names = ", ".join(missing[:10])
            raise UsageError(f"Give --entrants FILE, with the commands that run {names}.")
        await _refuse_signers(database, programs)
        await _host(database, tournament_id, programs, file, style)

    on_database(resumed)


async def _refuse_signers(database: Database, hosted: Iterable[str]) -> None:
    """Refuse to host a program for an agent with its own key, as every move would be rejected."""
    agents = [await database.ledger.agent(name) for name in hosted]
    if signers := [agent.agent_id for agent in agents if agent and agent.key]:
        raise UsageError(
            f"A hosted program cannot sign for an agent with its own key: {', '.join(signers[:10])}"
            ". Enter it without a command, to connect by itself; or run: fliplog agent reset-key"
        )


async def _host(
    database: Database,
    tournament_id: str,
    programs: Mapping[str, Entrant],
    file: Path | None,
    style: Style,
) -> None:
    again = resume_command(tournament_id, shlex.quote(str(file)) if programs else None)
    try:
        with live_progress() as show:
            services = partial(ensure_services, database)
            hosted = await host_tournament(database, tournament_id, programs, services, show, note)
    except UnavailableError as error:
        raise UsageError(f"{str(error).rstrip('.')}. Later, go on with: {again}") from None
    shown = hosted.report
    if shown.status == "running":
        raise UsageError(f"Interrupted after {shown.played:,} games. Go on with: {again}")
    print_tournament(shown, style)
    if shown.status == "cancelled":
        raise UsageError("The tournament was cancelled.")
    if shown.comparison and shown.comparison.verdict == "noContest":
        raise typer.Exit(1)


def _read(file: Path | None) -> list[EntrantRow]:
    with _naming_file(file):
        return read_entrants(file, partial(_warn, file)) if file else []


def _warn(file: Path, place: str | None, warning: str) -> None:
    where = f"{file}, {place}" if place else file
    note(printable(f"Warning: {where}: {warning}"))


def _openings(
    given: str | None, options: TournamentOptions, programs: Mapping[str, Entrant]
) -> tuple[str, ...] | None:
    if given and given.lower() == "none":
        return ()
    if lab := ", ".join(name for name, each in programs.items() if each.protocol == "lab"):
        why = f"the lab's dialogue ({lab}) cannot take an opening"
        if given:
            raise UsageError(f"Use --openings none: {why}.")
        note(f"Games begin at the start, since {why}.")
        return ()
    if given is None:
        return None
    path, pairs = Path(given), (options.games or MOST_COMPARED) // 2
    with _naming_file(path):
        return tuple(read_openings(path, options.size, pairs, partial(_warn, path)))


def _programs(entries: Sequence[EntrantRow], file: Path | None, size: int) -> dict[str, Entrant]:
    """The entrants' programs, to run in the file's folder. A missing one only gets a warning."""
    folder = file.absolute().parent if file else Path()
    # The PG variables may hold the database's password.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    programs = {}
    for name, protocol, command, depth in (entry for entry in entries if entry.command):
        if protocol == "nboard" and size != 8:
            raise UsageError(f"{name} speaks NBoard, which is for size 8 only.")
        if cause := _why_not_runnable(command[0], folder):
            note(printable(f"Warning: {name} will forfeit: {cause}"))
        program, speaks = Program(command, env, folder), protocol or "jsonl"
        programs[name] = Entrant(program, speaks, depth or DEFAULT_DEPTH, _NO_LIMIT_MS)
    return programs


def _why_not_runnable(name: str, folder: Path) -> str | None:
    if shutil.which(folder / name if "/" in name else name):
        return None
    if shutil.which(folder / name):
        return f"{name} is not on the PATH. Did you mean ./{name}?"
    if os.path.isfile(folder / name):
        return f"{name} is not executable. Compile it, or name its interpreter first."
    return f"{name} is not found."


@contextmanager
def _naming_file(file: Path | None) -> Iterator[None]:
    try:
        yield
    except RecordError as error:
        joint = {"line": ", ", "the": ": "}.get(str(error).partition(" ")[0], " ")
        *earlier, last = (f"{file}{joint}{line}" for line in str(error).split("\n"))
        for problem in earlier:
            note(printable(f"fliplog: {problem}"))
        raise UsageError(last) from None
