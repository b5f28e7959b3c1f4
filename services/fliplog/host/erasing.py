"""Erasing all that is private about a tournament's programs."""

from fliplog.features.marking.erasing import ErasedEntries, erase_entries
from fliplog.features.notes.writer import erase_notes
from fliplog.host.entries.stored import delete_programs, read_entries
from fliplog.ledger.execute import Ledger
from fliplog.runtime.clock import now


async def erase_programs(ledger: Ledger, tournament_id: str) -> tuple[int, ErasedEntries]:
    """Erase the entries, and the sources, notes and authors' names of the organiser's programs.

    Gives the number of those programs too. Raises UsageError unless the tournament is final.
    """
    entries = await erase_entries(ledger, tournament_id)
    for entry in await ledger.store.read(read_entries, tournament_id):
        await erase_notes(ledger.store, now(), entry.agent_id, tournament_id)
    return await ledger.store.write(delete_programs, tournament_id), entries
