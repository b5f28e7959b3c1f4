"""Erasing what is private about a tournament's entrants: uploads, notes and rosters."""

from sqlalchemy import Connection, select

from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.features.accounts import rosters
from fliplog.features.notes.writer import erase_notes
from fliplog.features.tournaments.loading import find_tournament, load_as_logged
from fliplog.features.tournaments.season import uploads
from fliplog.features.tournaments.setups import remove_setup
from fliplog.ledger.execute import Ledger
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from fliplog.store.tables import program_setups


class ErasedEntries(JsonStruct, frozen=True):
    """How many uploads were erased, and which rosters. Other tournaments need the `kept` ones."""

    uploads: int
    rosters: list[str]
    kept: list[str]


async def erase_entries(ledger: Ledger, tournament_id: str) -> ErasedEntries:
    """Erase the uploads with their logs and notes, the linked files, and the rosters.

    It is safe to repeat. Raises UsageError unless the tournament is final.
    """
    store, (_, state) = ledger.store, await load_as_logged(ledger, tournament_id)
    if not state.final:
        raise UsageError(
            "Without its sources, a game could not be played again. So make the standings "
            f"final first: fliplog tournament finalize {tournament_id[:8]}"
        )
    # What a program and its compiler printed quotes its source and its files' names.
    await catch_up(store)
    for name in {entry.agent_id for entry in state.entries or () if entry.is_upload}:
        await erase_notes(store, now(), name, tournament_id)
    count = await store.write(uploads.remove, tournament_id)
    await store.write(remove_setup, tournament_id)
    ours = rosters.with_any_of(await store.read(rosters.read_rosters), state.terms.entrants)
    kept = set[str]()
    for other_id in await store.read(_unerased) if ours else ():
        if other := await find_tournament(ledger, other_id):
            kept.update(ours if _is_new(other) else rosters.with_any_of(ours, other.terms.entrants))
    erased = sorted(ours.keys() - kept)
    for roster_id in erased:
        await store.write(rosters.erase, roster_id)
    return ErasedEntries(count, erased, sorted(kept))


def _is_new(state: Tournament) -> bool:
    """Whether a tournament waits for its first entry, so that it may be any course's next lab."""
    return not (state.terms.entrants or state.ended)


def _unerased(connection: Connection) -> list[str]:
    return list(connection.scalars(select(program_setups.c.tournament_id)))
