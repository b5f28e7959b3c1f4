"""Reading a tournament's standings and history, whether it is stalled, and the list of them all."""

import asyncio

from msgspec.structs import replace

from fliplog.domain.agent import agent_stream
from fliplog.domain.events import AgentRevoked, MatchAnnulled, MatchEnded
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.schedule import players
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.features.tournaments import queries
from fliplog.features.tournaments.loading import find_shown, load_tournament
from fliplog.features.tournaments.move_digests import read_move_digests
from fliplog.features.tournaments.queries import TournamentSummary
from fliplog.features.tournaments.standings.history import RULINGS, Change, history, voided_matches
from fliplog.features.tournaments.standings.repeats import possible_repeats
from fliplog.features.tournaments.standings.report import TournamentReport, report
from fliplog.features.tournaments.waiting import awaited_players
from fliplog.ledger.execute import Ledger
from fliplog.runtime.clock import now
from fliplog.store.contract import Store
from fliplog.store.queries import instances
from fliplog.store.queries.typed_events import events_of_types


async def read_report(ledger: Ledger, tournament_id: str) -> TournamentReport:
    """A tournament's report: its standings, its history, and the players that it waits for."""
    began, state = await load_tournament(ledger, tournament_id)
    changes = await _read_history(ledger.store, tournament_id, state)
    alike = await asyncio.to_thread(possible_repeats, state) if state.terms.test else []
    digests = await read_move_digests(ledger.store, state.terms.size, alike)
    shown = await asyncio.to_thread(report, tournament_id, began, state, changes, digests)
    return replace(shown, waiting=await awaited_players(ledger, state))


async def _read_history(store: Store, tournament_id: str, state: Tournament) -> list[Change]:
    match_ids, rulings = voided_matches(state), []
    agent_streams = [agent_stream(player) for player in players(state.terms)]
    revocations = await store.read(events_of_types, agent_streams, [AgentRevoked])
    if not (state.amendments or revocations or state.status == "cancelled"):
        return []
    if len(match_ids) < len(state.amendments) or revocations or state.status == "cancelled":
        rulings = await store.read(events_of_types, [tournament_stream(tournament_id)], RULINGS)
    if state.final:
        annulled = await store.read(queries.annulled)
        match_ids += annulled.intersection(result.match_id for result in state.sheet.results())
    endings = await store.read(events_of_types, match_ids, (MatchEnded, MatchAnnulled))
    last = {event.stream_id: event for event in (*endings, *revocations)}
    return await asyncio.to_thread(history, state, rulings, last)


async def tournament_of(ledger: Ledger, match: Match) -> Tournament | None:
    """The tournament of which a match is a game, if any."""
    origin = match.setup.origin
    if origin.kind != "tournament":
        return None
    return await find_shown(ledger, origin.details["tournamentId"])


async def list_page(
    store: Store, size: int, after: str | None = None
) -> tuple[list[TournamentSummary], str | None]:
    """A page of tournaments, newest first, and the `after` of the next page if there is one."""
    place = decode_cursor(after, tuple[int, str])
    found = await store.read(queries.list_tournaments, size + 1, place)
    return found[:size], encode_cursor(found[size - 1].place) if len(found) > size else None


async def needs_resuming(ledger: Ledger, tournament_id: str) -> bool:
    """Whether a tournament is unfinished and no process is running it.

    The arena service can run one that has no programs. Any other needs a host of its own.
    An open tournament is never resumed: the services run it.
    """
    _, state = await load_tournament(ledger, tournament_id)
    if (
        state.ended
        or state.entries
        or tournament_id in await ledger.store.read(instances.hosts, now())
    ):
        return False
    return bool(state.terms.hosted) or not await ledger.store.read(instances.alive, "arena", now())
