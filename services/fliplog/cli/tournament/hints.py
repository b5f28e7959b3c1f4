"""Saying how to go on with a tournament that nothing is playing."""

from fliplog.application import tournaments
from fliplog.application.database import Database
from fliplog.display.terminal import note
from fliplog.domain.match.state import Match


def resume_command(tournament_id: str, entrants: str | None) -> str:
    command = f"fliplog tournament resume {tournament_id[:8]}"
    return f"{command} --entrants {entrants}" if entrants else command


async def mention_if_waiting(database: Database, tournament_id: str) -> None:
    _, state = await tournaments.standing(database.ledger, tournament_id)
    if not state.ended:
        await _mention(database, tournament_id, bool(state.terms.hosted))


async def mention_replay(database: Database, match_id: str) -> None:
    """Say that an aborted or annulled match is played again, if it was a tournament's game."""
    match = (await database.ledger.streams.latest(match_id)).state
    if isinstance(match, Match) and match.setup.origin.kind == "tournament":
        tournament_id = match.setup.origin.details["tournamentId"]
        state = await tournaments.find(database.ledger, tournament_id)
        if state and state.status != "cancelled":
            note("Its tournament plays the game again.")
            await _mention(database, tournament_id, bool(state.terms.hosted))


async def _mention(database: Database, tournament_id: str, has_programs: bool) -> None:
    if await tournaments.is_waiting(database.store, tournament_id, has_programs):
        command = resume_command(tournament_id, "FILE" if has_programs else None)
        note(f"Tournament {tournament_id[:8]} is waiting. Go on with: {command}")
