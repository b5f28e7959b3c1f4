"""From a command line and its files to a tournament. Nothing is stored until all is checked."""

import os
import secrets
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import typer
from msgspec.structs import replace

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.application.ids import find_tournament_id
from fliplog.application.new_tournament import create_tournament, draft_tournament
from fliplog.arena.host import attend
from fliplog.cli.running import on_database, operator
from fliplog.cli.tournament.hints import mention_if_waiting, resume_command
from fliplog.cli.tournament.tables import plan, print_tournament
from fliplog.display.terminal import note, printable
from fliplog.domain.agent import HOUSE_BOTS, unknown_agent
from fliplog.domain.commands import RegisterAgent
from fliplog.domain.tournament.options import MOST_COMPARED, TournamentOptions
from fliplog.errors import UnavailableError, UsageError
from fliplog.programs.nboard import DEFAULT_DEPTH
from fliplog.programs.process import Program
from fliplog.programs.seat import Entrant, ProtocolName
from fliplog.projections.follow import catch_up
from fliplog.records.reading import RecordError
from fliplog.records.reading.entrants import Entry, read_entrants, read_openings
from fliplog.standings.report import cautions
from fliplog.store.queries import tournaments as tournament_queries

# The match's clock is the limit.
_NO_LIMIT_MS = 86_400_000
MOST_MENTIONED = 3


def hold(wishes: TournamentOptions, file: Path | None, openings: str | None, style: str) -> None:
    entries = _read(file)
    named = {name.lower() for name in wishes.entrants}
    if wishes.format == "compare":
        entries = [entry for entry in entries if entry.name.lower() in named]
    listed = {entry.name.lower(): entry.name for entry in entries}
    first = [listed.get(name.lower(), name) for name in wishes.entrants]
    entrants = (*first, *(name for key, name in listed.items() if key not in named))
    if sheet := next((name for name in first if _is_a_sheet(name)), None):
        raise typer.BadParameter(f"for a file of entrants, write --entrants {printable(sheet)}")
    if len(entrants) < 2:
        raise typer.BadParameter("name at least two entrants, or give --entrants FILE")
    programs, cores = _programs(entries, file, wishes.size), os.cpu_count() or 1
    wishes = replace(wishes, entrants=entrants, openings=_openings(openings, wishes, programs))
    draft = draft_tournament(wishes, operator(), secrets.token_hex(12), list(programs))
    tournament_id, terms = draft.tournament_id, draft.terms
    if programs and terms.concurrency > cores:
        note(f"Warning: only {cores} programs think at once; the others wait on their own clocks.")

    async def held(database: Database) -> None:
        await _register(database, entrants, entries)
        await catch_up(database.store)
        for earlier in (await database.store.read(tournament_queries.running))[:MOST_MENTIONED]:
            await mention_if_waiting(database, earlier)
        await create_tournament(database.ledger, draft)
        note(f"Tournament {tournament_id}: {plan(terms)}")
        for caution in cautions(terms):
            note(f"Warning: {caution}")
        if outside := [e for e in entrants if e not in programs and e.lower() not in HOUSE_BOTS]:
            note(f"These forfeit unless they connect by themselves: {', '.join(outside)}.")
        await _see_through(database, tournament_id, programs, file, style)

    on_database(held)


def take_up(prefix: str | None, file: Path | None, style: str) -> None:
    entries = _read(file)

    async def taken(database: Database) -> None:
        await catch_up(database.store)
        tournament_id = await find_tournament_id(database.store, prefix, "running")
        _, state = await tournaments.standing(database.ledger, tournament_id)
        hosted = set() if state.ended else {name.lower() for name in state.terms.hosted}
        programs = _programs(
            [e for e in entries if e.name.lower() in hosted], file, state.terms.size
        )
        if missing := sorted(hosted - {name.lower() for name in programs}):
            names = ", ".join(missing[:10])
            raise UsageError(f"Give --entrants FILE, with the commands that run {names}.")
        await _see_through(database, tournament_id, programs, file, style)

    on_database(taken)


async def _see_through(
    database: Database,
    tournament_id: str,
    programs: Mapping[str, Entrant],
    file: Path | None,
    style: str,
) -> None:
    again = resume_command(tournament_id, shlex.quote(str(file)) if programs else None)
    try:
        shown = await attend(database, tournament_id, programs)
    except UnavailableError as error:
        raise UsageError(f"{str(error).rstrip('.')}. Later, go on with: {again}") from None
    if shown.status == "running":
        raise UsageError(f"Interrupted after {shown.played:,} games. Go on with: {again}")
    print_tournament(shown, style)
    if shown.status == "cancelled":
        raise UsageError("The tournament was cancelled.")
    if shown.comparison and shown.comparison.verdict == "noContest":
        raise typer.Exit(1)


def _is_a_sheet(name: str) -> bool:
    return name.lower().endswith(".csv") and os.path.isfile(name)


def _read(file: Path | None) -> list[Entry]:
    with _about(file):
        return read_entrants(file) if file else []


def _openings(
    given: str | None, wishes: TournamentOptions, programs: Mapping[str, Entrant]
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
    with _about(Path(given)):
        return tuple(read_openings(Path(given), wishes.size, (wishes.games or MOST_COMPARED) // 2))


def _programs(entries: Sequence[Entry], file: Path | None, size: int) -> dict[str, Entrant]:
    """Commands run in the file's folder. One that is missing must not hold up the class."""
    folder = file.absolute().parent if file else Path()
    # The driver reads the database's password from these.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    programs = {}
    for name, protocol, command, depth in (entry for entry in entries if entry.command):
        if protocol == "nboard" and size != 8:
            raise UsageError(f"{name} speaks NBoard, which is for size 8 only.")
        if cause := _why_not_runnable(command[0], folder):
            note(printable(f"Warning: {name} will forfeit: {cause}"))
        program, speaks = Program(command, env, folder), cast(ProtocolName, protocol)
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


async def _register(database: Database, entrants: Sequence[str], entries: Sequence[Entry]) -> None:
    """Those in the file are registered if they are new. Any other must be known already."""
    listed, new = {entry.name: entry for entry in entries}, []
    for name in entrants:
        agent = await database.ledger.agent(name) if name.isprintable() else None
        if agent is None and name in listed:
            new.append(listed[name])
        elif (agent is None or agent.revoked) and (why := unknown_agent(name, agent).rejection):
            raise UsageError(why.message)
    for entry in new:
        await database.ledger.submit(operator(), RegisterAgent(entry.name))


@contextmanager
def _about(file: Path | None) -> Iterator[None]:
    try:
        yield
    except RecordError as error:
        joint = ", " if str(error).startswith("line") else " "
        *earlier, last = (f"{file}{joint}{line}" for line in str(error).split("\n"))
        for problem in earlier:
            note(printable(f"fliplog: {problem}"))
        raise UsageError(last) from None
