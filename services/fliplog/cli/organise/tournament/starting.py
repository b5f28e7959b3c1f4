"""`tournament run` and `compare`: starting a tournament, or checking programs for one."""

import os
from pathlib import Path

import typer

from fliplog.cli.organise.tournament.hints import check_command, latest_url, mention_if_waiting
from fliplog.cli.organise.tournament.playing import (
    Output,
    build_folder,
    play,
    play_and_report,
    say,
    unless_interrupted,
)
from fliplog.cli.organise.tournament.program_options import refuse_unused_options
from fliplog.cli.organise.tournament.tables import plan_summary, print_tournament
from fliplog.cli.running import on_database, on_scratch_database, operator
from fliplog.display.terminal import printable
from fliplog.domain.events import TournamentCreated
from fliplog.domain.tournament.create import TournamentOptions
from fliplog.domain.tournament.schedule import count_games, remote_players
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.tournaments import queries
from fliplog.features.tournaments.setups import Setup
from fliplog.features.tournaments.standings.report import terms_warnings
from fliplog.host import report_files
from fliplog.host.entries.entering import Roster, gather_roster
from fliplog.host.entries.finding import is_path
from fliplog.host.reports.text import marks, read_reports, verdict_text
from fliplog.host.starting import (
    TooFewEntrantsError,
    check_roster,
    create_hosted_tournament,
    draft_check,
    draft_hosted_tournament,
    with_openings,
)

MAX_WAITING_MENTIONED = 3


def start_tournament(
    options: TournamentOptions, setup: Setup, openings: str | None, output: Output
) -> None:
    """Create a tournament and host it. Nothing is stored until everything is checked."""

    async def started(database: Database) -> None:
        roster = await _gather(database, options, setup, work, output)
        try:
            draft = draft_hosted_tournament(options, roster, operator(), say)
        except TooFewEntrantsError as error:
            raise typer.BadParameter(str(error)) from None
        for earlier in (await database.read_current(queries.running))[:MAX_WAITING_MENTIONED]:
            await mention_if_waiting(database, earlier)
        await create_hosted_tournament(database.ledger, draft, roster, say)
        say(f"Tournament {draft.tournament_id}: {plan_summary(draft.terms)}")
        if draft.terms.name:
            say(f"The latest run of this name: {await latest_url(database, draft.terms.name)}")
        _announce(draft.terms, roster)
        if setup.submissions and draft.terms.qualify:
            command = check_command(draft.terms, options.qualify_against, openings, setup)
            say(f"A student can try the same terms with: {command}")
        await play_and_report(database, draft.tournament_id, roster.lineup, output)

    _check_usage(options, setup, output)
    options = with_openings(options, openings, say)
    with build_folder() as work:
        on_database(started)


def check_entrants(
    options: TournamentOptions, setup: Setup, openings: str | None, output: Output
) -> None:
    """Play only the programs' qualifying games, in a throwaway database. Exit 1 unless all pass."""

    async def checked(database: Database) -> bool:
        roster = await _gather(database, options, setup, work, output)
        lineup, draft = roster.lineup, draft_check(options, roster, operator())
        await create_hosted_tournament(database.ledger, draft, roster, say)
        say(f"Checking: {count_games(draft.terms):,} qualifying games, of which nothing is kept.")
        _announce(draft.terms, roster)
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
    _check_usage(options, setup, output)
    options = with_openings(options, openings, say)
    with build_folder() as work:
        if not on_scratch_database(checked):
            raise typer.Exit(1)


def _check_usage(options: TournamentOptions, setup: Setup, output: Output) -> None:
    """Refuse the arguments that can be seen to be wrong before anything is built."""
    named = *options.entrants, *options.qualify_against
    for name in named:
        if name.lower().endswith(".csv") and os.path.isfile(name):
            raise typer.BadParameter(f"for a file of entrants, write --entrants {printable(name)}")
    refuse_unused_options(setup, any(map(is_path, named)))
    if output.reports:
        report_files.check_apart(output.reports, setup)


async def _gather(
    database: Database, options: TournamentOptions, setup: Setup, work: Path, output: Output
) -> Roster:
    roster = await unless_interrupted(gather_roster(database.ledger, options, setup, work, say))
    await check_roster(database.ledger, roster, say)
    output.prepare(roster.lineup)
    return roster


def _announce(terms: TournamentCreated, roster: Roster) -> None:
    if terms.seed is not None:
        say(f"Seed {terms.seed}.")
    lineup = roster.lineup
    for each in lineup.entries:
        if each.is_renamed and not each.author:
            say(f"{each.name} plays as {each.agent_id}, since that id is another agent's.")
    plain = set(lineup.without_openings)
    if labs := [each.name for each in lineup.entries if each.agent_id in plain]:
        say(
            f"The lab's dialogue takes no opening, so these play from the start: {', '.join(labs)}."
        )
    for warning in terms_warnings(terms):
        say(f"Warning: {warning}")
    if remote := [name for name in remote_players(terms) if name in terms.entrants]:
        say(f"These forfeit unless they connect by themselves: {', '.join(remote)}.")
