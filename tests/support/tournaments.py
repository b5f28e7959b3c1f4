"""Tournaments inside a test's arena."""

from functools import partial

from fliplog.domain.clock import Clock
from fliplog.domain.commands import (
    AbortMatch,
    CancelTournament,
    CreateTournament,
    DisqualifyEntrant,
    FinalizeTournament,
    FinishTournament,
    RecordGame,
    RerunEntrant,
    SetPrograms,
    StartGame,
    derived_id,
)
from fliplog.domain.tournament.create import TournamentOptions, terms_of
from fliplog.domain.tournament.schedule import lowest
from fliplog.engine.openings import choose_openings
from fliplog.features.leaderboard.reading import DEFAULT_GAMES, read_ranking
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.reading import read_report
from tests.support.arena import RESIGN, move, until

PATIENT = Clock(per_move_ms=60_000)


def terms(*entrants, hosted=(), **wishes):
    wished = TournamentOptions(entrants, **{"size": 4, "clock": PATIENT, **wishes})
    return terms_of(wished, 2, partial(choose_openings, wished.size, seed=1), hosted)


async def create(arena, *entrants, **wishes):
    receipt = await arena.order(CreateTournament(terms(*entrants, **wishes)))
    return derived_id(receipt.agent_id, receipt.command_id)


async def report(arena, tournament_id):
    return await read_report(arena.ledger, tournament_id)


async def read_leaderboard(store, games=DEFAULT_GAMES):
    return (await read_ranking(store, games)).board


async def finished(arena, tournament_id):
    async def over():
        shown = await report(arena, tournament_id)
        return shown.status != "running" and shown

    return await until(over, 120)


async def events(arena, tournament_id, kind):
    stream = await arena.events(f"tournament:{tournament_id}")
    return [event["data"] for event in stream if event["type"] == kind]


async def rerun_a_program(arena):
    """The events of a resubmission, which `hold_a_tournament` lacks."""
    tournament_id = await create(arena, "alice", "bob", hosted=["alice"])
    await arena.order(SetPrograms(tournament_id, {"alice": "a" * 64}))
    match_id = (await arena.order(StartGame(tournament_id, 1, "alice", "bob"))).match_id
    await arena.send("alice", match_id, RESIGN)
    await arena.order(RecordGame(tournament_id, 1, match_id))
    await arena.order(RerunEntrant(tournament_id, "alice"))
    return tournament_id


async def rule_on_a_tournament(arena):
    """The events of an operator's rulings, which `hold_a_tournament` lacks."""
    tournament_id = await create(arena, "alice", "bob")
    await arena.order(DisqualifyEntrant(tournament_id, "alice", "Not her own work"))
    await arena.order(CancelTournament(tournament_id))
    await arena.order(FinalizeTournament(tournament_id, "No appeal came"))
    return tournament_id


async def hold_a_tournament(arena):
    """One of each of a tournament's events, with no service running. bob ends with one point."""
    order, tournament_id = arena.order, await create(arena, "alice", "bob")
    first = (await order(StartGame(tournament_id, 1, "alice", "bob"))).match_id
    second = (await order(StartGame(tournament_id, 2, "bob", "alice"))).match_id
    await arena.send("alice", first, RESIGN)
    await order(AbortMatch(), second)
    await order(RecordGame(tournament_id, 1, first))
    await order(RecordGame(tournament_id, 2, second))
    await order(CancelTournament(tournament_id))
    return tournament_id


async def play_game(arena, tournament_id, game, loser=None):
    """Play and record a game with no service running. Each moves, and the `loser` resigns.

    That is by default the player whose name sorts last. Gives the match's id.
    """
    state = await find_tournament(arena.ledger, tournament_id)
    players = state.schedule.fixture(game)[:2]
    match_id = (await arena.order(StartGame(tournament_id, game, *players))).match_id
    for _ in players:
        match = await arena.state(match_id)
        square = next(iter(match.board.legal_moves(match.to_move)))
        await arena.send(match.players[match.to_move], match_id, move(*square))
    await arena.send(loser or max(players), match_id, RESIGN)
    await arena.order(RecordGame(tournament_id, game, match_id))
    return match_id


async def play_out(arena, tournament_id):
    """Play every game that is due, and complete the tournament. Gives the matches' ids."""
    played = []
    while due := (await find_tournament(arena.ledger, tournament_id)).due():
        played.append(await play_game(arena, tournament_id, lowest(due)))
    await arena.order(FinishTournament(tournament_id))
    return played
