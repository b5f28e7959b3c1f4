"""Reruns, programs' digests, and the address of a name's latest run."""

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.arena.director import Director
from fliplog.audit.verify import verify
from fliplog.domain.commands import (
    CancelTournament,
    FinishTournament,
    RecordGame,
    RerunEntrant,
    RevokeAgent,
    SetPrograms,
    StartGame,
)
from fliplog.domain.events import EntrantReset, GameEnded
from fliplog.domain.tournament.schedule import QUALIFYING_BOTS, Schedule, lowest
from fliplog.domain.tournament.state import begin, evolve
from fliplog.errors import UsageError
from fliplog.features.leaderboard.queries import Selection, rated
from fliplog.features.leaderboard.rule import RATING_RULE
from fliplog.features.matches.report import account
from fliplog.features.matches.search import tournament_named
from fliplog.features.tournaments import queries, rulings
from fliplog.features.tournaments.ids import current_tournament_id
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.rerunning import rerun
from fliplog.host.programs.digest import command_digest
from fliplog.host.resuming import record_programs
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from fliplog.store.queries import instances
from tests.audit.proving import Prover
from tests.support.arena import RESIGN, both_stores, until
from tests.support.over_http import gateway, problem
from tests.support.tournaments import create, events, report, terms

OLD, NEW = "a" * 64, "b" * 64


async def play_out(arena, cup, *weakest_first):
    """Play every game that is due, each lost by the weaker player. Returns the matches' ids."""
    arena.tokens |= {bot: await arena.database.token(bot) for bot in QUALIFYING_BOTS}
    played = []
    while due := (state := await find_tournament(arena.ledger, cup)).due():
        game = lowest(due)
        players = state.schedule.fixture(game)[:2]
        played.append((await arena.order(StartGame(cup, game, *players))).match_id)
        await arena.send(min(players, key=weakest_first.index), played[-1], RESIGN)
        await arena.order(RecordGame(cup, game, played[-1]))
    await arena.order(FinishTournament(cup))
    return played


async def annulled(arena):
    await catch_up(arena.store)
    return await arena.store.read(queries.annulled)


async def qualified(arena, cup):
    return {row.agent_id for row in (await report(arena, cup)).standings if row.qualified}


@both_stores
async def test_a_rerun_takes_an_entrant_into_the_main_stage_and_out_and_stays_provable(arena):
    await arena.add("carol")
    cup = await create(arena, "alice", "bob", "carol", qualify=True, hosted=["carol"])
    await record_programs(arena.ledger, "@test", cup, {"carol": OLD})
    await play_out(arena, cup, "carol", *QUALIFYING_BOTS, "bob", "alice")
    assert await qualified(arena, cup) == {"alice", "bob"}

    await rerun(arena.ledger, "@test", cup, "CAROL")
    await record_programs(arena.ledger, "@test", cup, {"carol": NEW})
    struck = await annulled(arena)
    reasons = {(await account(arena.store, each))[1].annulment.reason for each in struck}
    assert len(struck) == 4
    assert reasons == {"The games of carol were struck out, to be played again"}
    second = await play_out(arena, cup, *QUALIFYING_BOTS, "bob", "alice", "carol")
    assert (len(second), await qualified(arena, cup)) == (8, {"alice", "bob", "carol"})

    await rerun(arena.ledger, "@test", cup, "carol")
    assert len(await play_out(arena, cup, "carol", *QUALIFYING_BOTS, "bob", "alice")) == 4
    assert await annulled(arena) == struck | set(second)
    shown = await report(arena, cup)
    assert (shown.played, shown.planned, await qualified(arena, cup)) == (14, 14, {"alice", "bob"})
    assert [(each.digest, each.games) for each in shown.programs] == [(NEW, 4)]
    walkovers_too = RATING_RULE._replace(both_must_move=False)
    counted = await arena.store.read(rated, walkovers_too, Selection(None), now())
    assert sum(each.opponents.total() for each in counted) == 14
    prover = Prover(arena, Ed25519PrivateKey.generate())
    assert prover.check(await prover.proof(f"tournament:{cup}")).tournament == shown
    assert (await verify(arena.store, arena.database.identity)).faults == []


@pytest.mark.parametrize("then", ["resume", "cancel"])
async def test_a_rerun_that_stops_after_its_event_still_annuls_every_match(arena, then):
    cup = await create(arena, "alice", "bob")
    over = (await arena.order(StartGame(cup, 1, "alice", "bob"))).match_id
    live = (await arena.order(StartGame(cup, 2, "bob", "alice"))).match_id
    await arena.send("alice", over, RESIGN)
    await arena.order(RecordGame(cup, 1, over))
    await arena.order(RerunEntrant(cup, "bob"))
    if then == "resume":
        state = await find_tournament(arena.ledger, cup)
        state = await Director(arena.ledger).advance(cup, state, False, ())
        assert (state.live, state.due()) == ({}, state.schedule.of(["bob"]))
    else:
        await rulings.cancel(arena.ledger, "@test", cup)
    assert await annulled(arena) == {over, live}
    assert (await verify(arena.store, arena.database.identity)).faults == []


def test_an_entrant_that_was_out_gets_its_forfeits_back_and_its_opponent_stays_out():
    state = begin(terms("alice", "bob", "carol", games=4))
    for game in state.schedule.main.games:
        black, white, _ = state.schedule.fixture(game)
        loser = "B" if black == "alice" or white == "carol" else "W"
        winner, match_id = "W" if loser == "B" else "B", f"m{game}" if game < 12 else None
        idle = tuple(mark for mark, who in zip("BW", (black, white), strict=True) if who != "carol")
        state = evolve(state, GameEnded(game, black, white, match_id, winner, "timeout", {}, idle))
    assert sorted(state.silent()) == ["alice", "bob"]
    state = evolve(state, EntrantReset("alice"))
    assert (state.silent(), state.due()) == (["bob"], state.schedule.of(["alice"]))


def test_rerunning_a_qualifying_bot_leaves_the_qualifying_of_the_others():
    schedule = Schedule(terms("alice", "greedy", qualify=True))
    games = schedule.own_games("greedy")
    trials = [schedule.fixture(n)[:2] for n in schedule.qualifying.games if games >> n & 1]
    assert trials == [("greedy", "positional"), ("positional", "greedy")]


async def test_a_changed_program_is_told_and_finishes_no_game_that_the_old_one_began(arena):
    cup = await create(arena, "alice", "bob", hosted=["alice"])
    assert await record_programs(arena.ledger, "@test", cup, {"alice": OLD}) == []
    over = (await arena.order(StartGame(cup, 1, "alice", "bob"))).match_id
    live = (await arena.order(StartGame(cup, 2, "bob", "alice"))).match_id
    await arena.send("alice", over, RESIGN)
    await arena.order(RecordGame(cup, 1, over))
    assert await record_programs(arena.ledger, "@test", cup, {"alice": OLD}) == []
    assert await annulled(arena) == set()

    [told] = await record_programs(arena.ledger, "@test", cup, {"alice": NEW})
    assert f"alice has changed, from {OLD[:12]} to {NEW[:12]}. Its results so far stand" in told
    assert await annulled(arena) == {live}
    await arena.order(RecordGame(cup, 2, live))
    await play_out(arena, cup, "alice", "bob")
    ended = await events(arena, cup, "GameEnded")
    assert [each["digests"] for each in ended] == [{"B": OLD}, {"W": NEW}]
    shown = await report(arena, cup)
    assert [(p.digest, p.games, p.current) for p in shown.programs] == [
        (OLD, 1, False),
        (NEW, 1, True),
    ]
    assert "Some results are those of a program that has since changed: alice." in shown.notes


async def test_a_game_with_no_hosted_program_has_no_digests_key(arena):
    await play_out(arena, cup := await create(arena, "alice", "bob"), "alice", "bob")
    assert ["digests" in each for each in await events(arena, cup, "GameEnded")] == [False] * 2


async def test_strangers_bad_digests_players_and_cancelled_tournaments_are_refused(arena):
    cup = await create(arena, "alice", "bob", hosted=["alice"])
    for actor, action, code in [
        ("@test", RerunEntrant(cup, "greedy"), "unknown_agent"),
        ("@test", SetPrograms(cup, {"bob": OLD}), "malformed"),
        ("@test", SetPrograms(cup, {"alice": "abc"}), "malformed"),
        ("alice", RerunEntrant(cup, "alice"), "forbidden"),
        ("@test", CancelTournament(cup), None),
        ("@test", RerunEntrant(cup, "alice"), "tournament_over"),
    ]:
        assert (await arena.attempt(actor, action)).code == code


@pytest.mark.slow
async def test_a_rerun_that_cannot_be_played_says_why_and_strikes_nothing(arena):
    cup = await create(arena, "alice", "bob", hosted=["alice"])
    await record_programs(arena.ledger, "@test", cup, {"alice": OLD})
    await arena.order(RevokeAgent("bob"))
    host = instances.Instance("host", "another", now() + 60_000, cup)
    await arena.store.write(instances.announce, host)
    for name, why in [("eve", "no entrant 'eve'"), ("bob", "revoked"), ("alice", "Another comm")]:
        with pytest.raises(UsageError, match=why):
            await rerun(arena.ledger, "@test", cup, name)
    with pytest.raises(UsageError, match="Another command"):
        await record_programs(arena.ledger, "@test", cup, {"alice": NEW})
    await arena.order(CancelTournament(cup))
    with pytest.raises(UsageError, match="was cancelled"):
        await rerun(arena.ledger, "@test", cup, "alice")
    assert await events(arena, cup, "EntrantReset") == []


def test_a_commands_digest_follows_its_words_and_the_files_that_it_names(tmp_path):
    command, seen = ["./bot", "--book=book", "weights", "x" * 5000], set()
    for name in ("bot", "book", "weights"):
        (tmp_path / name).write_text(name)
        seen.add(last := command_digest(command, tmp_path))
    (tmp_path / "other").write_text("unnamed")
    assert (len(seen), command_digest(command, tmp_path)) == (3, last)
    assert command_digest([*command, "-v"], tmp_path) != last


@both_stores
async def test_a_name_with_any_characters_leads_to_its_latest_run(arena):
    name = "../<b>Nuit/é 100% ?a=1&b#_'"
    async with gateway(arena) as http:
        for _ in range(2):
            cup, created = await create(arena, "alice", "bob", name=name), now()
            await until(lambda created=created: _is_after(created))
            await create(arena, "alice", "bob", name=name.upper())
            assert await current_tournament_id(arena.store, name) == cup
            assert await tournament_named(arena.store, name) == cup
            found = await http.get("/v1/tournaments/latest", name=name)
            assert found.json()["tournamentId"] == cup
            page = (await http.get("/tournaments/latest", name=name)).text
            assert cup in page
            assert "<b>Nuit" not in page
        for unknown in ("Nuit", "a\0b"):
            refused = await http.get("/v1/tournaments/latest", name=unknown)
            assert problem(refused) == (404, "unknown_tournament")
    with pytest.raises(UsageError, match="No tournament's id begins"):
        await current_tournament_id(arena.store, "Nuit!")


async def _is_after(instant):
    return now() > instant
