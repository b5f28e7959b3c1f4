"""`tournament resume` and `rerun`: continuing a tournament, or replaying one entrant's games."""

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
from fliplog.features.tournaments.ids import current_tournament_id, explicit_tournament_id
from fliplog.features.tournaments.loading import load_tournament
from fliplog.features.tournaments.rerunning import check_rerun, rerun
from fliplog.features.tournaments.setups import Setup
from fliplog.host import report_files
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.rebuilding import rebuild_lineup
from fliplog.host.entries.stored import entrant_id
from fliplog.host.reports.text import TOO_LATE
from fliplog.host.resuming import record_lineup, resubmit, take_over


def resume_tournament(which: str | None, given: Setup, output: Output) -> None:
    """Host the rest of a tournament. If it is over, only write its reports again."""

    async def resumed(database: Database) -> None:
        ledger = database.ledger
        tournament_id = await current_tournament_id(database.store, which, "running")
        _, state = await load_tournament(ledger, tournament_id)
        if state.entries:
            raise UsageError("An open tournament is played by the arena. Run: fliplog serve")
        lineup = await _lineup(database, tournament_id, state, given, work, output)
        if not state.ended:
            await take_over(ledger, tournament_id, lineup, say)
        await play_and_report(database, tournament_id, lineup, output)

    with build_folder() as work:
        on_database(resumed)


def rerun_entrant(which: str, name: str, given: Setup, output: Output) -> None:
    """Annul an entrant's games and play them again. Nothing is annulled until all has built."""

    async def replayed(database: Database) -> None:
        ledger = database.ledger
        tournament_id = await explicit_tournament_id(database.store, which)
        typed = await entrant_id(database.store, tournament_id, name)
        entrant = await check_rerun(ledger, tournament_id, typed)
        _, state = await load_tournament(ledger, tournament_id)
        if state.entries:
            if given != Setup():
                raise UsageError("An open tournament keeps the options that it was opened with.")
            struck = await rerun(ledger, operator(), tournament_id, entrant)
            say(f"The arena plays the games of {entrant} again. Matches annulled: {struck:,}.")
            return
        lineup = await _lineup(database, tournament_id, state, given, work, output, entrant)
        struck = await resubmit(ledger, operator(), tournament_id, entrant, lineup)
        say(f"Tournament {tournament_id}: {name} plays again. Matches annulled: {struck:,}.")
        program = lineup.programs.get(entrant)
        if program and program.digest == state.digests.get(entrant):
            say(f"The program of {name} has not changed.")
        await record_lineup(ledger, tournament_id, lineup, say)
        await play_and_report(database, tournament_id, lineup, output)

    with build_folder() as work:
        on_database(replayed)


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
        rebuild_lineup(database.ledger, tournament_id, state, given, work, say, resubmitted)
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
