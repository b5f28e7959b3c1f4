"""A comparison's result: the lead, its interval, and games that repeat."""

import html
from random import Random

import pytest

from fliplog.domain.commands import (
    AnnulMatch,
    DisqualifyEntrant,
    FinishTournament,
    RecordGame,
    StartGame,
)
from fliplog.domain.events import DiscPlaced, SequentialTest
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.move_digests import read_move_digests
from fliplog.features.tournaments.standings.repeats import move_digest
from fliplog.features.tournaments.standings.report import verdict_sentence
from fliplog.projections.follow import catch_up
from fliplog.rules import parse_transcript
from tests.audit.proving import prover_of
from tests.support.arena import RESIGN, both_stores, move
from tests.support.command_line import fliplog
from tests.support.over_http import gateway
from tests.support.tournaments import create, report

QUICK = SequentialTest(margin_elo=200)
"""A test that a few pairs settle."""


def first_move(moves):
    return moves[0]


def last_move(moves):
    return moves[-1]


async def play(arena, tournament_id, game, alice, bob, loser, plies):
    """Play a game in which each picks its moves, and the `loser` resigns: Black, if None."""
    state = await find_tournament(arena.ledger, tournament_id)
    black, white, _ = state.schedule.fixture(game)
    match_id = (await arena.order(StartGame(tournament_id, game, black, white))).match_id
    for _ in range(plies):
        match = await arena.state(match_id)
        mover = match.players[match.to_move]
        pick = alice if mover == "alice" else bob
        await arena.send(mover, match_id, move(*pick(match.board.legal_moves(match.to_move))))
    await arena.send(loser or black, match_id, RESIGN)
    await arena.order(RecordGame(tournament_id, game, match_id))
    return match_id


async def compare(arena, alice, bob, loser, games=40, plies=2, openings=(), test=QUICK):
    """Hold a comparison until it has a verdict or the games run out, and give its report."""
    wishes = {"format": "compare", "size": 8, "games": games, "openings": openings, "test": test}
    tournament_id = await create(arena, "alice", "bob", **wishes)
    for game in range(1, games + 1):
        await play(arena, tournament_id, game, alice, bob, loser, plies)
        if (await find_tournament(arena.ledger, tournament_id)).verdict():
            break
    await arena.order(FinishTournament(tournament_id))
    return await report(arena, tournament_id)


async def test_a_verdict_comes_with_an_interval_that_agrees_even_at_a_full_score(arena):
    shown = await compare(arena, first_move, last_move, "bob", openings=None)
    found = shown.comparison
    assert (found.verdict, found.score) == ("better", 1)
    assert (found.lead, found.high, found.low > 0) == (None, None, True)
    assert verdict_sentence(shown).splitlines() == [
        "alice is better than bob. If that were false, at most 5% of such tests would say so.",
        f"alice took 100% of the points in {sum(found.pairs)} pairs, too one-sided to give a lead "
        f"in Elo (95% interval: +{found.low} or more).",
    ]


async def test_the_lead_is_given_before_any_pair_while_running_undecided_and_disqualified(arena):
    tournament_id = await create(arena, "alice", "bob", format="compare", size=8, games=4)

    async def lines():
        return verdict_sentence(await report(arena, tournament_id)).splitlines()

    assert (await lines())[1:] == ["No pair of games counts, so the lead is unknown."]
    for game, loser in enumerate(["bob", "bob", "bob", "alice"], 1):
        await play(arena, tournament_id, game, first_move, last_move, loser, plies=2)
    running = (await report(arena, tournament_id)).comparison
    assert running.low < 0 and running.high > 191
    lead = (
        f"alice's lead is +191 Elo (95% interval: {running.low} to +{running.high}), "
        "with 75% of the points in 2 pairs."
    )
    assert (await lines())[1:] == [lead]
    await arena.order(FinishTournament(tournament_id))
    assert (await lines())[0].startswith("Undecided") and (await lines())[1:] == [lead]
    found = fliplog("tournament", "show", tournament_id, "--json").json()["comparison"]
    assert {
        "score": 0.75,
        "lead": 191,
        "repeatedPairs": 0,
    }.items() <= found.items()
    await arena.order(DisqualifyEntrant(tournament_id, "bob", "Not his own work"))
    assert await lines() == ["No verdict: bob was disqualified.", lead]


@both_stores
async def test_a_verdict_that_rests_on_repeats_is_undecided_everywhere(arena):
    shown = await compare(arena, first_move, last_move, "bob")
    once = await compare(arena, first_move, last_move, "bob", games=2)
    found, pairs = shown.comparison, sum(shown.comparison.pairs)
    assert (found.verdict, found.repeated_pairs) == ("undecided", pairs - 1)
    assert (found.low, found.high) == (once.comparison.low, once.comparison.high)
    assert [(r.low, r.high) for r in shown.standings] == [(r.low, r.high) for r in once.standings]
    verdict, _, repeats = lines = verdict_sentence(shown).splitlines()
    assert verdict.startswith("Undecided") and "5%" not in verdict
    assert repeats.startswith(f"Games repeat: {pairs - 1} of {pairs} pairs")

    assert "\n".join(lines) in fliplog("tournament", "show", shown.tournament_id).out
    async with gateway(arena) as http:
        page = html.unescape((await http.get(f"/tournaments/{shown.tournament_id}")).text)
    assert all(line in page for line in lines)
    prover = await prover_of(arena)
    assert prover.check(await prover.proof(f"tournament:{shown.tournament_id}")).tournament == shown


async def test_a_verdict_stands_if_it_holds_without_the_repeats(arena):
    chance = Random(1)
    tournament_id = await create(
        arena, "alice", "bob", format="compare", size=8, games=24, openings=(), test=QUICK
    )
    # The first pair ends last, so the test meets all twelve at once. Two of them repeat it.
    for game in [*range(3, 25), 1, 2]:
        pick = first_move if game <= 6 else chance.choice
        await play(arena, tournament_id, game, pick, pick, "bob", plies=6)
    await arena.order(FinishTournament(tournament_id))
    shown = await report(arena, tournament_id)
    assert (shown.comparison.repeated_pairs, shown.comparison.verdict) == (2, "better")
    assert verdict_sentence(shown).startswith("alice is better than bob.")


async def test_players_that_vary_raise_no_alarm_though_their_games_end_alike(arena):
    chance = Random(1)
    shown = await compare(arena, chance.choice, chance.choice, "bob", plies=6)
    found = shown.comparison
    assert (found.verdict, found.repeated_pairs, found.mirrored_pairs) == ("better", 0, 0)
    assert "repeat" not in " ".join([verdict_sentence(shown), *shown.notes])
    prover = await prover_of(arena)
    assert prover.check(await prover.proof(f"tournament:{shown.tournament_id}")).tournament == shown


async def test_two_that_play_the_very_same_moves_are_told_so(arena):
    shown = await compare(arena, first_move, first_move, None, openings=None)
    found, pairs = shown.comparison, sum(shown.comparison.pairs)
    assert (found.verdict, found.lead) == ("notBetter", 0)
    assert (found.mirrored_pairs, found.repeated_pairs) == (pairs, 0)
    assert verdict_sentence(shown).splitlines()[-1] == (
        f"alice and bob chose alike in {pairs} of {pairs} pairs: one game twice, with colours "
        "swapped. Are they the same program?"
    )


async def test_one_repeat_among_many_pairs_goes_unremarked(arena):
    chance = Random(1)
    tournament_id = await create(arena, "alice", "bob", format="compare", size=8, openings=())
    for game in range(1, 21):
        pick = first_move if game <= 4 else chance.choice
        await play(arena, tournament_id, game, pick, pick, None, plies=6)
    found = (await report(arena, tournament_id)).comparison
    assert (sum(found.pairs), found.repeated_pairs, found.mirrored_pairs) == (10, 0, 0)


async def test_a_game_that_is_played_again_is_judged_by_its_new_moves(arena):
    tournament_id = await create(arena, "alice", "bob", format="compare", size=8, openings=())
    for game in range(1, 5):
        last = await play(arena, tournament_id, game, first_move, first_move, None, plies=2)
    assert (await report(arena, tournament_id)).comparison.mirrored_pairs == 2
    await arena.order(AnnulMatch("A power cut"), last)
    await arena.order(RecordGame(tournament_id, 4, last))
    await play(arena, tournament_id, 4, last_move, first_move, None, plies=2)
    await catch_up(arena.store)
    assert (await report(arena, tournament_id)).comparison.mirrored_pairs == 0


@pytest.mark.parametrize(
    ("moves", "is_same"), [("e6f4", True), ("d3c5", True), ("c4e3", True), ("f5f6", False)]
)
def test_a_game_on_a_turned_or_reflected_board_is_the_same_game(moves, is_same):
    def digest(text):
        return move_digest(8, [DiscPlaced("B", *each, (), 0) for each in parse_transcript(text)])

    assert (digest(moves) == digest("f5d6")) == is_same


async def test_a_matchs_moves_are_read_only_once(arena):
    class CountingStore:
        reads = 0

        async def read(self, *query):
            self.reads += 1
            return await arena.store.read(*query)

    store, match_id = CountingStore(), await arena.match(opening="f5d6")
    await arena.send("alice", match_id, RESIGN)
    first, again = [await read_move_digests(store, 8, [match_id]) for _ in range(2)]
    assert (first, store.reads) == (again, 1)
