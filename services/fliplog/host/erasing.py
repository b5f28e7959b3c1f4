"""Erasing all that is private about a tournament's programs."""

from fliplog.errors import UsageError
from fliplog.features.notes.writer import erase_notes
from fliplog.features.tournaments.loading import load_tournament
from fliplog.host.entries.stored import delete_programs, read_entries
from fliplog.ledger.execute import Ledger
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now


async def erase_programs(ledger: Ledger, tournament_id: str) -> int:
    """Erase the programs' sources, notes and authors' names, and count the programs.

    Raises UsageError unless the tournament is final.
    """
    _, state = await load_tournament(ledger, tournament_id)
    if not state.final:
        raise UsageError(
            "Without its sources, a game could not be played again. So make the standings "
            f"final first: fliplog tournament finalize {tournament_id[:8]}"
        )
    # What a program and its compiler printed quotes its source and its files' names.
    await catch_up(ledger.store)
    for entry in await ledger.store.read(read_entries, tournament_id):
        await erase_notes(ledger.store, now(), entry.agent_id, tournament_id)
    return await ledger.store.write(delete_programs, tournament_id)
