"""An operator's rulings on a tournament: cancelling, disqualifying an entrant, and finalizing."""

from fliplog.domain.commands import (
    CancelTournament,
    DisqualifyEntrant,
    FinalizeTournament,
    RecordGame,
)
from fliplog.domain.decision import reject_bad_reason
from fliplog.domain.tournament.state import Tournament
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.season.closing import close_season
from fliplog.features.tournaments.voiding import (
    abort_disqualified_games,
    abort_matches,
    annul_superseded,
)
from fliplog.ledger.execute import Ledger, trusted
from fliplog.protocol.messages import Receipt
from fliplog.runtime.clock import now
from fliplog.store.queries import log

ARENA_ACTOR = "@arena"
"""The actor of the commands by which a tournament runs itself."""
NO_REASON = "No reason given"
_MAX_MATCHES_PER_READ = 500


async def cancel(
    ledger: Ledger, actor: str, tournament_id: str, command_id: str | None = None
) -> Receipt:
    """Cancel a tournament. Its results so far stand, and its matches in play are aborted."""
    receipt = await ledger.submit(actor, CancelTournament(tournament_id), None, command_id)
    if state := await find_tournament(ledger, tournament_id):
        await abort_matches(ledger, actor, state.live.values())
        await annul_superseded(ledger, actor, state)
    return receipt


async def disqualify(
    ledger: Ledger,
    actor: str,
    tournament_id: str,
    name: str,
    reason: str,
    command_id: str | None = None,
) -> Receipt:
    """Disqualify an entrant, and abort its games in play. Raises RejectedError."""
    action = DisqualifyEntrant(tournament_id, name, reason)
    receipt = await ledger.submit(actor, action, None, command_id)
    if state := await find_tournament(ledger, tournament_id):
        await abort_disqualified_games(ledger, actor, state)
    return receipt


async def finalize(
    ledger: Ledger, actor: str, tournament_id: str, reason: str, command_id: str | None = None
) -> Receipt:
    """Make a tournament's standings final. Raises RejectedError, as while it is running.

    Annulments so far take effect first, even with no arena, and may leave a game to play again.
    An open tournament is closed first, which raises StillPlayingError until it is played out.
    """
    state = await find_tournament(ledger, tournament_id)
    if state and state.entries and not reject_bad_reason(reason):
        await close_season(ledger, actor, tournament_id)
        state = await find_tournament(ledger, tournament_id)
    if state and state.ended and not state.final:
        await _void_annulled(ledger, tournament_id, state)
        await annul_superseded(ledger, actor, state)
    return await ledger.submit(actor, FinalizeTournament(tournament_id, reason), None, command_id)


async def _void_annulled(ledger: Ledger, tournament_id: str, state: Tournament) -> None:
    """Void the games of annulled matches. It asks the log, since a projection may be behind."""
    games = {result.match_id: result.game for result in state.sheet.results() if result.match_id}
    match_ids = list(games)
    for first in range(0, len(match_ids), _MAX_MATCHES_PER_READ):
        lasts = await ledger.store.read(
            log.last_events, match_ids[first : first + _MAX_MATCHES_PER_READ]
        )
        annulled = [id_ for id_, (_, kind) in lasts.items() if kind == "MatchAnnulled"]
        if voids := [RecordGame(tournament_id, games[id_], id_) for id_ in annulled]:
            await ledger.execute([trusted(ARENA_ACTOR, void, now()) for void in voids])
