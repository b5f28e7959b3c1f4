"""Reading and cancelling tournaments, and reading the leaderboard."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from fliplog.domain.commands import AbortMatch, CancelTournament
from fliplog.domain.events import GameVoided
from fliplog.domain.tournament import state as tournament
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.errors import UnavailableError, UsageError
from fliplog.ledger.execute import Ledger, RejectedError
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import Receipt
from fliplog.runtime.wallclock import now
from fliplog.standings.leaderboard import Leaderboard, leaderboard
from fliplog.standings.report import TournamentReport, report
from fliplog.store.contract import Store
from fliplog.store.queries import instances, tournaments

ACTOR = "@arena"


async def find(ledger: Ledger, tournament_id: str) -> Tournament | None:
    if not is_id(tournament_id):
        return None
    stream = await ledger.streams.latest(tournament_stream(tournament_id))
    return stream.state if isinstance(stream.state, Tournament) else None


async def standing(ledger: Ledger, tournament_id: str) -> tuple[str, Tournament]:
    """A tournament's creation time and state. Annulled games are voided, even with no arena."""
    stream = await ledger.streams.latest(tournament_stream(tournament_id))
    if not isinstance(state := stream.state, Tournament):
        raise UsageError(f"The log of tournament {tournament_id} is damaged at {stream.damage}.")
    if annulled := await ledger.store.read(tournaments.annulled):
        for result in state.sheet.results():
            if result.match_id and result.match_id in annulled:
                state = tournament.evolve(state, GameVoided(result.game, result.match_id))
    return stream.began, state


async def read_report(ledger: Ledger, tournament_id: str) -> TournamentReport:
    return await asyncio.to_thread(report, tournament_id, *await standing(ledger, tournament_id))


async def read_leaderboard(store: Store, size: int | None = None) -> Leaderboard:
    return await asyncio.to_thread(leaderboard, await store.read(tournaments.rated, size))


async def is_waiting(store: Store, tournament_id: str, has_programs: bool) -> bool:
    """Whether nothing is running a tournament. An arena will do, unless it has programs."""
    if tournament_id in await store.read(instances.hosts, now()):
        return False
    return has_programs or not await store.read(instances.alive, "arena", now())


async def cancel(
    ledger: Ledger, actor: str, tournament_id: str, command_id: str | None = None
) -> Receipt:
    """Cancel a tournament. Its results so far stand, and its matches in play are aborted."""
    receipt = await ledger.submit(actor, CancelTournament(tournament_id), None, command_id)
    if state := await find(ledger, tournament_id):
        await abort(ledger, actor, state.live.values())
    return receipt


async def abort(ledger: Ledger, actor: str, match_ids: Iterable[str]) -> None:
    """Abort matches singly, as moves would overtake a batch. Any missed plays on, unscored."""
    for match_id in list(match_ids):
        with suppress(UnavailableError, RejectedError):
            if not (await ledger.streams.latest(match_id)).ended:
                await ledger.submit(actor, AbortMatch(), match_id)
