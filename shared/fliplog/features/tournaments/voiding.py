"""Aborting and annulling the matches that a tournament no longer counts."""

from collections.abc import Iterable
from contextlib import suppress

from fliplog.domain import commands
from fliplog.domain.commands import AbortMatch, AnnulMatch
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UnavailableError
from fliplog.features.tournaments import queries
from fliplog.ledger.execute import Ledger, RejectedError


async def abort_matches(
    ledger: Ledger, actor: str, match_ids: Iterable[str], reason: str | None = None
) -> None:
    """Abort matches one by one, as moves would overtake a batch. One that fails is not scored."""
    for match_id in list(match_ids):
        with suppress(UnavailableError, RejectedError):
            if not (await ledger.streams.latest(match_id)).ended:
                await ledger.submit(actor, commands.AbortMatch(reason), match_id)


async def abort_disqualified_games(ledger: Ledger, actor: str, state: Tournament) -> None:
    """Abort the games that disqualified entrants still have in play."""
    await abort_matches(ledger, actor, state.barred_matches(), "A player was disqualified")


async def annul_match(ledger: Ledger, actor: str, match_id: str, reason: str) -> None:
    """Annul a match, ending it first if it is in play. Another process may get there first."""
    if not (await ledger.streams.latest(match_id)).ended:
        with suppress(RejectedError):
            await ledger.submit(actor, AbortMatch(), match_id)
    match = (await ledger.streams.latest(match_id)).state
    if isinstance(match, Match) and not match.annulled:
        with suppress(RejectedError):
            await ledger.submit(actor, AnnulMatch(reason), match_id)


async def annul_superseded(ledger: Ledger, actor: str, state: Tournament) -> None:
    """Annul the matches that a rerun replaced, and that the leaderboard still counts."""
    if not state.superseded:
        return
    annulled = await ledger.store.read(queries.annulled)
    for match_id, agent_id in state.superseded.items():
        if match_id not in annulled:
            reason = f"The games of {agent_id} were struck out, to be played again"
            await annul_match(ledger, actor, match_id, reason)
