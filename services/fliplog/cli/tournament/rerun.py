"""`tournament rerun`: playing one entrant's games again, as after a resubmission."""

from fliplog.application import resubmission, tournaments
from fliplog.application.database import Database
from fliplog.application.ids import current_tournament_id
from fliplog.cli.running import on_database, operator
from fliplog.cli.tournament.entry import Output, host_and_report, programs_again, refuse_signers
from fliplog.cli.tournament.sources import Sources
from fliplog.display.terminal import note
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError


def rerun_entrant(which: str, name: str, sources: Sources, output: Output) -> None:
    """Strike out an entrant's games and host them. Nothing is struck until all is checked."""
    if not which.strip():
        raise UsageError("Name the tournament, by its id or name. See: fliplog tournament list")

    async def found(database: Database) -> tuple[str, Tournament, str]:
        tournament_id = await current_tournament_id(database.store, which)
        _, state = await tournaments.standing(database.ledger, tournament_id)
        entrant = await resubmission.check_rerun(database.ledger, tournament_id, name)
        return tournament_id, state, entrant

    async def played(database: Database) -> None:
        await refuse_signers(database, entered.programs)
        struck = await resubmission.rerun(database.ledger, operator(), tournament_id, entrant)
        note(f"Tournament {tournament_id}: {entrant} plays again. Matches annulled: {struck:,}.")
        if program and program.digest == state.digests.get(entrant):
            note(f"The program of {entrant} has not changed.")
        await host_and_report(database, tournament_id, entered, sources, output)

    tournament_id, state, entrant = on_database(found)
    with programs_again(state, sources, output, playing=True) as entered:
        program = {key.lower(): each for key, each in entered.programs.items()}.get(entrant.lower())
        if program and not program.fault and program.protocol == "lab" and state.terms.openings:
            raise UsageError(
                f"{entrant} speaks the lab's dialogue, which cannot take this tournament's "
                "openings. Its results stand. To enter it, run a new tournament."
            )
        on_database(played)
