"""Reading agents' statistics from the log, the receipts and the notes, a few matches at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from fliplog.features.database import Database
from fliplog.features.matches.export import MATCHES_A_READ, read_games
from fliplog.features.matches.queries import MatchFilter, list_agents
from fliplog.features.matches.search import MatchSummary, pages, tournament_named
from fliplog.features.notes.failed_tries import KIND_OF_CODE
from fliplog.features.notes.reading import OPERATOR, Reader, ending_kind
from fliplog.features.stats import queries
from fliplog.features.stats.figures import AgentStats, Tally
from fliplog.features.stats.queries import NoteFacts
from fliplog.features.tournaments.loading import load_tournament
from fliplog.projections.follow import catch_up
from fliplog.protocol.notes import FaultKind
from fliplog.records.writing.game import Game
from fliplog.rules import other
from fliplog.runtime.pacing import Collect, at_once
from fliplog.store.contract import Store

MAX_NOTES_PER_READ = 500


class CountedStats(NamedTuple):
    """An agent's statistics, and the ids of the matches that they count."""

    stats: AgentStats
    match_ids: list[str]


async def read_stats(
    store: Store,
    agent_id: str,
    reader: Reader,
    tournament_id: str | None = None,
    limit: int | None = None,
    collect: Collect = at_once,
) -> CountedStats:
    """Count an agent's matches: all, or the newest `limit`. Raises UsageError for a damaged one."""
    tally = Tally(agent_id)
    wanted = MatchFilter(agent_id, tournament=tournament_id)
    counted_ids: list[str] = []
    listed = 0
    # One more than the limit shows whether there are older ones.
    async for page in pages(store, wanted, limit + 1 if limit else None):
        for match in page[: limit - listed] if limit else page:
            if why := _why_left_out(match):
                tally.left_out[why] += 1
            else:
                counted_ids.append(match.match_id)
                if match.walkover:
                    tally.walkover_ids.add(match.match_id)
        listed += len(page)
    for first in range(0, len(counted_ids), MATCHES_A_READ):
        await _add_matches(
            store, tally, counted_ids[first : first + MATCHES_A_READ], reader, collect
        )
    return CountedStats(tally.stats(tournament_id, not limit or listed <= limit), counted_ids)


async def read_many_stats(
    database: Database, names: Sequence[str], tournament: str | None
) -> list[CountedStats]:
    """The named agents' statistics, as an operator sees them. Raises UsageError.

    With no names, they are those of the tournament's entrants, or of every agent with a match.
    """
    store = database.store
    await catch_up(store)
    tournament_id = await tournament_named(store, tournament)
    if names:
        agent_ids = list(dict.fromkeys([(await database.agent(name)).agent_id for name in names]))
    elif tournament_id:
        _, state = await load_tournament(database.ledger, tournament_id)
        agent_ids = list(state.terms.entrants)
    else:
        agent_ids = [agent.agent_id for agent in await store.read(list_agents)]
    counted = [await read_stats(store, each, OPERATOR, tournament_id) for each in agent_ids]
    if names or tournament_id:
        return counted
    return [each for each in counted if each.match_ids or any(astuple(each.stats.left_out))]


def _why_left_out(match: MatchSummary) -> str | None:
    if match.result is None:
        return "in_play"
    if match.annulled:
        return "annulled"
    return "aborted" if match.result.reason == "aborted" else None


async def _add_matches(
    store: Store, tally: Tally, match_ids: Sequence[str], reader: Reader, collect: Collect
) -> None:
    agent_id = tally.agent_id
    for code, count in await store.read(queries.rejections, agent_id, match_ids, KIND_OF_CODE):
        tally.faults[KIND_OF_CODE[code]] += count
    games = await read_games(store, match_ids, collect)
    owned = {game.match_id for game in games if agent_id in reader.owns(game.setup, over=True)}
    last_turns = {game.match_id: len(game.placements) for game in games}
    fatal: list[NoteFacts] = []
    after = None
    while notes := await store.read(
        queries.note_facts, agent_id, match_ids, after, MAX_NOTES_PER_READ
    ):
        await collect(_add_notes(tally, notes, owned))
        fatal += [n for n in notes if n.fatal and n.turn_number == last_turns[n.match_id]]
        after = notes[-1]
    reported = {n.match_id: n.fault_kind for n in sorted(fatal, key=lambda note: note.place)}
    for game in games:
        tally.add_game(game)
        _add_ending(tally, game, reported.get(game.match_id))


def _add_notes(tally: Tally, notes: Sequence[NoteFacts], owned: set[str]) -> Iterator[None]:
    """Add notes to the tally: private ones only in the `owned` matches. It yields, to be paced."""
    for note in notes:
        if note.fault_kind:
            tally.faults[note.fault_kind] += 1
        if note.numbers and (note.public or note.match_id in owned):
            tally.add_numbers(msgspec.json.decode(note.numbers))
        yield


def _add_ending(tally: Tally, game: Game, report: FaultKind | None) -> None:
    """Count the fault that lost a game, if one did. `report` is the agent's own word for it."""
    if game.winner != other(tally.mark_in(game)):
        return
    if kind := ending_kind(game.early_reason, report):
        tally.fatal_faults[kind] += 1
        # A report or a forfeit's receipt is counted already; a silent time-out has neither.
        if kind == "too_slow" and not report:
            tally.faults[kind] += 1
