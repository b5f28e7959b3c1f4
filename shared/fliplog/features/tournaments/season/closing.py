"""Closing a season: taking no more entries, and ending once those received are played out."""

from contextlib import suppress

from fliplog.domain.commands import CloseSeason, FinishTournament
from fliplog.domain.tournament.season import is_played_out
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UsageError
from fliplog.features.tournaments.loading import load_as_logged
from fliplog.features.tournaments.season.ratings import RatingSampler
from fliplog.features.tournaments.waiting import held_back_games
from fliplog.ledger.execute import Ledger, RejectedError


class StillPlayingError(UsageError):
    """A season that takes no more entries, and has some left to play out."""


async def close_season(ledger: Ledger, actor: str, tournament_id: str) -> None:
    """Close an open tournament to entries, and end it. Raises StillPlayingError if it cannot end.

    The games of remote agents that are away stay unplayed, and hold up no one.
    """
    _, state = await load_as_logged(ledger, tournament_id)
    if state.entries and not state.entries.closed:
        with suppress(RejectedError):  # Another operator was quicker.
            await ledger.submit(actor, CloseSeason(tournament_id))
        _, state = await load_as_logged(ledger, tournament_id)
    if state.ended or not state.entries:
        return
    playable = state.due() & ~await held_back_games(ledger, state)
    if not playable and is_played_out(state, state.entries):
        await RatingSampler(ledger.store, tournament_id).sample(state)
        with suppress(RejectedError):
            await ledger.submit(actor, FinishTournament(tournament_id))
            return
    raise StillPlayingError(_what_is_left(state, playable))


def _what_is_left(state: Tournament, playable: int) -> str:
    assert state.entries
    checking = sum(each.status == "checking" and each.is_upload for each in state.entries)
    games = playable.bit_count() + len(state.live)
    return (
        "The season now takes no more entries, but those received are played out first. "
        f"Uploads to check: {checking:,}. Games to play: {games:,}."
    )
