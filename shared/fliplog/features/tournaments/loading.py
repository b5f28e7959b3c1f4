"""Loading a tournament's state: from the log alone, or for a reader from a snapshot on."""

from typing import NamedTuple

from fliplog.domain.tournament.state import Tournament, tournament_stream, without_annulled
from fliplog.errors import UsageError
from fliplog.features.tournaments import queries
from fliplog.ledger.execute import Ledger
from fliplog.ledger.streams import Stream
from fliplog.projections import snapshots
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


async def find_shown(ledger: Ledger, tournament_id: str) -> Tournament | None:
    """`find_tournament` for a reader, which is quick however long the tournament is."""
    stream = await _shown_stream(ledger, tournament_id) if is_id(tournament_id) else None
    return stream.state if stream and isinstance(stream.state, Tournament) else None


async def load_as_logged(ledger: Ledger, tournament_id: str) -> LoadedTournament:
    """A tournament that exists, as its own events give it. Raises UsageError if it is damaged."""
    return _loaded(tournament_id, await ledger.streams.latest(tournament_stream(tournament_id)))


async def load_tournament(ledger: Ledger, tournament_id: str) -> LoadedTournament:
    """A tournament for a reader: without its annulled games, even if no arena has recorded them."""
    created_at, state = _loaded(tournament_id, await _shown_stream(ledger, tournament_id))
    if annulled := await ledger.store.read(queries.annulled):
        state = without_annulled(state, annulled)
    return LoadedTournament(created_at, state)


async def _shown_stream(ledger: Ledger, tournament_id: str) -> Stream:
    """A tournament's stream as the log has it now, folded from its snapshot if it is new to us."""
    stream_id, shown = tournament_stream(tournament_id), ledger.shown_streams
    is_new = stream_id not in ledger.streams and stream_id not in shown
    if is_new and (snapshot := await snapshots.load(ledger.store, stream_id)):
        shown.keep({stream_id: snapshot})
    is_resumed = stream_id in shown and stream_id not in ledger.streams
    return await (shown if is_resumed else ledger.streams).latest(stream_id)


def _loaded(tournament_id: str, stream: Stream) -> LoadedTournament:
    if not isinstance(stream.state, Tournament):
        raise UsageError(f"The log of tournament {tournament_id} is damaged at {stream.damage}.")
    return LoadedTournament(stream.began, stream.state)
