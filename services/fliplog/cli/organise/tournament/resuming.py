"""`tournament resume` and `rerun`: going on with a tournament, or with one entrant anew."""

from pathlib import Path

from fliplog.cli.organise.tournament.playing import (
    Output,
    build_folder,
    play_and_report,
    say,
    unless_interrupted,
)
from fliplog.cli.running import on_database, operator
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.features.database import Database
from fliplog.features.ids import current_tournament_id, entrant_id, named_or_given_id
from fliplog.features.tournaments import reading as tournaments
from fliplog.features.tournaments import reruns as resubmission
from fliplog.features.tournaments.programs import Setup
from fliplog.host import report_files
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.resuming import lineup_again
from fliplog.host.reports import TOO_LATE


def resume_tournament(which: str | None, given: Setup, output: Output) -> None:
    """Host what is left of a tournament. Of one that is over, write the reports again."""

    async def resumed(database: Database) -> None:
        ledger = database.ledger
        tournament_id = await current_tournament_id(database.store, which, "running")
        _, state = await tournaments.standing(ledger, tournament_id)
        lineup = await _lineup(database, tournament_id, state, given, work, output)
        if not state.ended and lineup.candidates:
            await resubmission.wait_until_unhosted(ledger, tournament_id)
            await lineup.store(ledger, tournament_id)
            await lineup.record(ledger, tournament_id, say)
        await play_and_report(database, tournament_id, lineup, output)

    with build_folder() as work:
        on_database(resumed)


def rerun_entrant(which: str, name: str, given: Setup, output: Output) -> None:
    """Strike out an entrant's games and host them. Nothing is struck until all has built."""

    async def rerun(database: Database) -> None:
        ledger = database.ledger
        tournament_id = await named_or_given_id(database.store, which)
        typed = await entrant_id(database.store, tournament_id, name)
        entrant = await resubmission.check_rerun(ledger, tournament_id, typed)
        _, state = await tournaments.standing(ledger, tournament_id)
        lineup = await _lineup(database, tournament_id, state, given, work, output, entrant)
        if lineup.candidates:
            # Stored first, so that after an interruption it is the replacement that plays.
            await lineup.store(ledger, tournament_id)
        struck = await resubmission.rerun(ledger, operator(), tournament_id, entrant)
        say(f"Tournament {tournament_id}: {name} plays again. Matches annulled: {struck:,}.")
        program = lineup.programs.get(entrant)
        if program and program.digest == state.digests.get(entrant):
            say(f"The program of {name} has not changed.")
        await lineup.record(ledger, tournament_id, say)
        await play_and_report(database, tournament_id, lineup, output)

    with build_folder() as work:
        on_database(rerun)


async def _lineup(
    database: Database,
    tournament_id: str,
    state: Tournament,
    given: Setup,
    work: Path,
    output: Output,
    resubmitted: str | None = None,
) -> Lineup:
    if output.reports:
        report_files.check_apart(output.reports, given)
    lineup = await unless_interrupted(
        lineup_again(database.ledger, tournament_id, state, given, work, say, resubmitted)
    )
    if output.reports:
        if not lineup.candidates:
            raise UsageError(
                "Reports are of programs, and this tournament has none stored, or they were "
                "erased. Give --submissions or --entrants."
            )
        report_files.check_apart(output.reports, lineup.setup)
    for entry in lineup.late:
        say(f"Warning: {entry.name} is left out. {TOO_LATE}")
    output.prepare(lineup)
    return lineup
