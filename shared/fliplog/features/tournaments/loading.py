"""Loading a tournament's state from the log."""

from typing import NamedTuple

from fliplog.domain.tournament.state import Tournament, tournament_stream, without_annulled
from fliplog.errors import UsageError
from fliplog.features.tournaments import queries
from fliplog.ledger.execute import Ledger
from fliplog.protocol.limits import is_id


class LoadedTournament(NamedTuple):
    """A tournament's creation time and state."""

    created_at: str
    state: Tournament


async def find_tournament(ledger: Ledger, tournament_id: str) -> Tournament | None:
    """A tournament's state as its own events give it, or None if there is no such tournament."""
    if not is_id(tournament_id):
        return None
    stream = await ledger.streams.latest(tournament_stream(tournament_id))
    return stream.state if isinstance(stream.state, Tournament) else None


async def load_as_logged(ledger: Ledger, tournament_id: str) -> LoadedTournament:
    """A tournament that exists, as its own events give it. Raises UsageError if it is damaged."""
    stream = await ledger.streams.latest(tournament_stream(tournament_id))
    if not isinstance(stream.state, Tournament):
        raise UsageError(f"The log of tournament {tournament_id} is damaged at {stream.damage}.")
    return LoadedTournament(stream.began, stream.state)


async def load_tournament(ledger: Ledger, tournament_id: str) -> LoadedTournament:
    """A tournament without its annulled games, even if no arena has recorded those yet."""
    created_at, state = await load_as_logged(ledger, tournament_id)
    if annulled := await ledger.store.read(queries.annulled):
        state = without_annulled(state, annulled)
    return LoadedTournament(created_at, state)
