"""Reading and cancelling tournaments."""

import asyncio
import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from fliplog.domain import commands
from fliplog.domain.agent import unknown_agent
from fliplog.domain.events import MatchAnnulled, MatchEnded, TournamentCreated
from fliplog.domain.tournament import state as tournament
from fliplog.domain.tournament.create import TournamentOptions, terms_fault, terms_of
from fliplog.domain.tournament.schedule import players, remote_players
from fliplog.domain.tournament.state import Tournament, tournament_stream
from fliplog.errors import UnavailableError, UsageError
from fliplog.features.paging import decode_cursor, encode_cursor
from fliplog.features.tournaments import queries as tournaments
from fliplog.features.tournaments.move_digests import read_move_digests
from fliplog.features.tournaments.queries import TournamentSummary
from fliplog.features.tournaments.reruns import annul_superseded
from fliplog.features.tournaments.standings.history import RULINGS, Change, history, voided_matches
from fliplog.features.tournaments.standings.repeats import possible_repeats
from fliplog.features.tournaments.standings.report import TournamentReport, report
from fliplog.features.tournaments.waiting import awaited_players
from fliplog.ledger.execute import Ledger, RejectedError, trusted
from fliplog.protocol.commands import is_id
from fliplog.protocol.messages import Receipt
from fliplog.runtime.clock import now
from fliplog.seeds import derived_seed
from fliplog.store.contract import Store
from fliplog.store.queries import instances
from fliplog.store.queries.typed_events import events_of_types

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
        state = tournament.without_annulled(state, annulled)
    return stream.began, state


async def read_report(ledger: Ledger, tournament_id: str) -> TournamentReport:
    began, state = await standing(ledger, tournament_id)
    changes = await _read_history(ledger.store, tournament_id, state) if state.amendments else []
    alike = await asyncio.to_thread(possible_repeats, state) if state.terms.test else []
    digests = await read_move_digests(ledger.store, state.terms.size, alike)
    shown = await asyncio.to_thread(report, tournament_id, began, state, changes, digests)
    return replace(shown, waiting=await awaited_players(ledger, state))


async def _read_history(store: Store, tournament_id: str, state: Tournament) -> list[Change]:
    match_ids, rulings = voided_matches(state), []
    if len(match_ids) < len(state.amendments):
        rulings = await store.read(events_of_types, [tournament_stream(tournament_id)], RULINGS)
    if state.final:
        annulled = await store.read(tournaments.annulled)
        match_ids += annulled.intersection(result.match_id for result in state.sheet.results())
    endings = await store.read(events_of_types, match_ids, (MatchEnded, MatchAnnulled))
    last = {event.stream_id: event for event in endings}
    return await asyncio.to_thread(history, state, rulings, last)


async def list_page(
    store: Store, size: int, after: str | None = None
) -> tuple[list[TournamentSummary], str | None]:
    """A page of tournaments, newest first, and the `after` of the next page if there is one."""
    place = decode_cursor(after, tuple[int, str])
    found = await store.read(tournaments.list_tournaments, size + 1, place)
    return found[:size], encode_cursor(found[size - 1].place) if len(found) > size else None


async def is_waiting(store: Store, tournament_id: str, has_programs: bool) -> bool:
    """Whether nothing is running a tournament. An arena will do, unless it has programs."""
    if tournament_id in await store.read(instances.hosts, now()):
        return False
    return has_programs or not await store.read(instances.alive, "arena", now())


async def cancel(
    ledger: Ledger, actor: str, tournament_id: str, command_id: str | None = None
) -> Receipt:
    """Cancel a tournament. Its results so far stand, and its matches in play are aborted."""
    receipt = await ledger.submit(actor, commands.CancelTournament(tournament_id), None, command_id)
    if state := await find(ledger, tournament_id):
        await abort(ledger, actor, state.live.values())
        await annul_superseded(ledger, actor, state)
    return receipt


async def abort(
    ledger: Ledger, actor: str, match_ids: Iterable[str], reason: str | None = None
) -> None:
    """Abort matches singly, as moves would overtake a batch. Any missed plays on, unscored."""
    for match_id in list(match_ids):
        with suppress(UnavailableError, RejectedError):
            if not (await ledger.streams.latest(match_id)).ended:
                await ledger.submit(actor, commands.AbortMatch(reason), match_id)


async def abort_barred(ledger: Ledger, actor: str, state: Tournament) -> None:
    """Abort the games that disqualified entrants still have in play."""
    await abort(ledger, actor, state.barred_matches(), "A player was disqualified")


class TournamentDraft(NamedTuple):
    """A tournament with valid terms that is not in the log yet."""

    tournament_id: str
    terms: TournamentCreated
    actor: str
    command_id: str


def draft_tournament(
    options: TournamentOptions,
    actor: str,
    command_id: str,
    hosted: Sequence[str] = (),
    qualifying_only: bool = False,
) -> TournamentDraft:
    """Fill in the defaults and check the terms. Raises UsageError.

    The id, and the seed if none is given, follow from the actor and the command id, so a retry is
    idempotent. The log is public, and a remote player could foresee the house bots from a seed in
    it. So a drawn seed is kept only where every player is a program that was handed in before.
    """
    from fliplog.engine.openings import choose_openings  # Slow to load, and seldom needed.

    tournament_id = commands.derived_id(actor, command_id)
    seed = derived_seed(tournament_id) if options.seed is None else options.seed
    pick = partial(choose_openings, options.size, seed=seed)
    terms = terms_of(options, os.cpu_count() or 1, pick, hosted)
    terms = replace(terms, qualifying_only=qualifying_only)
    if options.seed is None and not remote_players(terms):
        terms = replace(terms, seed=seed, seed_drawn=True)
    if not all(name.isprintable() for name in players(terms)):
        raise UsageError("An entrant is named by its agent id.")
    if problem := terms_fault(terms):
        raise UsageError(problem)
    return TournamentDraft(tournament_id, terms, actor, command_id)


async def check_players(ledger: Ledger, draft: TournamentDraft, listed: Collection[str]) -> None:
    """Raise UsageError for a player who is revoked, or who is unknown and not `listed` as new."""
    for name in players(draft.terms):
        agent = await ledger.agent(name)
        is_missing = agent.revoked if agent else name not in listed
        if is_missing and (why := unknown_agent(name, agent).rejection):
            raise UsageError(why.message)


async def register_players(ledger: Ledger, draft: TournamentDraft) -> None:
    """Register the players who are new. Another command may be doing the same."""
    new = [name for name in players(draft.terms) if not await ledger.agent(name)]
    await ledger.execute(
        [trusted(draft.actor, commands.RegisterAgent(name), now()) for name in new]
    )


async def create_tournament(ledger: Ledger, draft: TournamentDraft) -> None:
    """Add the tournament to the log. Raises RejectedError, as for an unknown entrant."""
    await ledger.submit(draft.actor, commands.CreateTournament(draft.terms), None, draft.command_id)
