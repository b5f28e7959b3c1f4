"""`tournament run` and `compare`: starting a tournament, or checking programs for one."""

import os
import secrets
from pathlib import Path

import typer
from msgspec.structs import replace

from fliplog.cli.organise.tournament.hints import check_command, latest_url, mention_if_waiting
from fliplog.cli.organise.tournament.playing import (
    Output,
    build_folder,
    play,
    play_and_report,
    say,
    unless_interrupted,
)
from fliplog.cli.organise.tournament.sources import refuse_idle_options
from fliplog.cli.organise.tournament.tables import plan, print_tournament
from fliplog.cli.running import on_database, on_scratch_database, operator
from fliplog.display.terminal import printable
from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import MAX_COMPARED, TournamentOptions
from fliplog.domain.tournament.schedule import count_games, remote_players
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.tournaments import queries as tournament_queries
from fliplog.features.tournaments import reading as tournaments
from fliplog.features.tournaments.programs import Setup, key_of_id
from fliplog.features.tournaments.reading import TournamentDraft
from fliplog.features.tournaments.standings.report import cautions
from fliplog.host import report_files
from fliplog.host.entries.entering import Field, create, gather_field, refuse_failures
from fliplog.host.entries.finding import is_path, naming_file
from fliplog.host.reports import marks, read_reports, verdict_text
from fliplog.records.reading.entrants import read_openings

MAX_MENTIONED = 3
CHECK_SEED = 0
"""The default seed of a check, so that it repeats. Marking draws a seed of its own."""


def start_tournament(
    options: TournamentOptions, setup: Setup, openings: str | None, output: Output
) -> None:
    """Create a tournament and host it. Nothing is stored until everything is checked."""

    async def started(database: Database) -> None:
        entered = await _gather(database, options, setup, work, output)
        own = (each for each in entered.lineup.entries if each.source == "path")
        refuse_failures(own, "Nothing was stored.", say)
        draft = _draft(options, entered)
        for earlier in (await database.read_current(tournament_queries.running))[:MAX_MENTIONED]:
            await mention_if_waiting(database, earlier)
        await create(database.ledger, draft, entered, say)
        say(f"Tournament {draft.tournament_id}: {plan(draft.terms)}")
        if draft.terms.name:
            say(f"The latest run of this name: {await latest_url(database, draft.terms.name)}")
        _announce(draft.terms, entered)
        if setup.submissions and draft.terms.qualify:
            command = check_command(draft.terms, options.qualify_against, setup)
            say(f"A student can try the same terms with: {command}")
        await play_and_report(database, draft.tournament_id, entered.lineup, output)

    options = _checked(options, setup, openings, output)
    with build_folder() as work:
        on_database(started)


def check_entrants(
    options: TournamentOptions, setup: Setup, openings: str | None, output: Output
) -> None:
    """Play only the programs' qualifying games, in a throwaway database. Exit 1 unless all pass."""

    async def checked(database: Database) -> bool:
        entered = await _gather(database, options, setup, work, output)
        lineup, hosted = entered.lineup, entered.lineup.programs
        names = tuple(each for each in entered.entrants if each in hosted)
        if not names:
            raise UsageError("There is no program to check: no entrant has a command.")
        draft = _draft(options, Field(lineup, names, entered.to_beat, entered.listed), True)
        await create(database.ledger, draft, entered, say)
        say(f"Checking: {count_games(draft.terms):,} qualifying games, of which nothing is kept.")
        _announce(draft.terms, entered)
        shown = await play(database, draft.tournament_id, lineup)
        if shown.status != "completed":
            raise UsageError("The check was interrupted, and has no verdict.")
        found = await read_reports(database, shown, lineup)
        output.write(found, shown, checking=True)
        if output.style == "table":
            print("\n".join(verdict_text(each, shown) for each in found), end="")
        else:
            print_tournament(shown, output.style, lineup.entries, marks(found))
        passed = sum(each.passed for each in found)
        if len(found) > 1:
            say(f"{passed:,} of {len(found):,} pass.")
        return passed == len(found)

    has_programs = options.entrants or setup.submissions or setup.entrants
    if not (has_programs and all(map(is_path, options.entrants))):
        raise typer.BadParameter("--check takes --submissions, --entrants or paths, and no agent")
    seed = CHECK_SEED if options.seed is None else options.seed
    options = _checked(replace(options, qualify=True, seed=seed), setup, openings, output)
    with build_folder() as work:
        if not on_scratch_database(checked):
            raise typer.Exit(1)


def _checked(
    options: TournamentOptions, setup: Setup, openings: str | None, output: Output
) -> TournamentOptions:
    """Refuse what can be seen to be wrong before anything is built, and read the openings."""
    named = *options.entrants, *options.qualify_against
    for name in named:
        if name.lower().endswith(".csv") and os.path.isfile(name):
            raise typer.BadParameter(f"for a file of entrants, write --entrants {printable(name)}")
    refuse_idle_options(setup, any(map(is_path, named)))
    if output.reports:
        report_files.check_apart(output.reports, setup)
    if openings is None:
        return options
    if openings.lower() == "none":
        return replace(options, openings=())
    path, pairs = Path(openings), (options.games or MAX_COMPARED) // 2
    with naming_file(path, say) as warn:
        return replace(options, openings=tuple(read_openings(path, options.size, pairs, warn)))


async def _gather(
    database: Database, options: TournamentOptions, setup: Setup, work: Path, output: Output
) -> Field:
    ledger, named, to_beat = database.ledger, options.entrants, options.qualify_against
    only_named = options.format == "compare"
    entered = await unless_interrupted(
        gather_field(ledger, named, to_beat, setup, options.size, work, say, only_named)
    )
    for name in {*entered.entrants, *entered.to_beat} - entered.listed:
        if os.path.exists(name) and not await _can_connect(database, name):
            raise UsageError(printable(f"There is no agent {name}. For the file, write ./{name}"))
    bots = (each for each in entered.lineup.entries if each.agent_id in entered.to_beat)
    refuse_failures(bots, "Everyone would beat it. Nothing was stored.", say)
    output.prepare(entered.lineup)
    return entered


async def _can_connect(database: Database, name: str) -> bool:
    """Whether there is such an agent, other than one that a program's file has left behind."""
    agent = await database.ledger.agent(name)
    return bool(agent and not await database.store.read(key_of_id, agent.agent_id))


def _draft(options: TournamentOptions, entered: Field, checking: bool = False) -> TournamentDraft:
    if len(entered.entrants) < 2 and not checking:
        if any(each.build for each in entered.lineup.entries):
            raise UsageError("A tournament has at least two entrants. To try one, add --check.")
        raise typer.BadParameter("name at least two entrants, or give --entrants FILE")
    options = replace(options, entrants=entered.entrants, qualify_against=entered.to_beat)
    command_id, hosted = secrets.token_hex(12), list(entered.lineup.programs)
    return tournaments.draft_tournament(options, operator(), command_id, hosted, checking)


def _announce(terms: TournamentCreated, entered: Field) -> None:
    if terms.seed is not None:
        say(f"Seed {terms.seed}.")
    lineup = entered.lineup
    for each in lineup.entries:
        if each.is_renamed and not each.author:
            say(f"{each.name} plays as {each.agent_id}, since that id is another agent's.")
    plain = set(lineup.without_openings)
    if labs := [each.name for each in lineup.entries if each.agent_id in plain]:
        say(
            f"The lab's dialogue takes no opening, so these play from the start: {', '.join(labs)}."
        )
    for caution in cautions(terms):
        say(f"Warning: {caution}")
    if remote := [name for name in remote_players(terms) if name in terms.entrants]:
        say(f"These forfeit unless they connect by themselves: {', '.join(remote)}.")
