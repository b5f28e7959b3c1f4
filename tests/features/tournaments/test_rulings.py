"""Annulments in a tournament's history, disqualifying an entrant, and making standings final."""

import asyncio
import csv
import json
import re

import pytest

from fliplog.audit.verify import verify
from fliplog.cli.organise.tournament.tables import print_tournament
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    FinishTournament,
    RecordGame,
    RerunEntrant,
    SetPrograms,
    StartGame,
)
from fliplog.features.spreadsheets import standings_csv
from fliplog.features.tournaments import rulings
from fliplog.features.tournaments.loading import find_tournament
from fliplog.features.tournaments.reading import list_page
from fliplog.features.tournaments.rerunning import rerun
from fliplog.features.tournaments.setups import Setup
from fliplog.host.entries.entering import Lineup
from fliplog.host.entries.finding import LoadedEntry
from fliplog.host.entries.stored import Entry
from fliplog.host.reports.text import read_reports, report_text
from fliplog.ledger.execute import RejectedError
from fliplog.projections.follow import catch_up
from tests.audit.proving import prover_of
from tests.support.arena import both_stores
from tests.support.command_line import fliplog
from tests.support.over_http import gateway, problem
from tests.support.tournaments import create, finished, play_game, play_out, report


def table(shown):
    return [(row.rank, row.agent_id, row.points, row.games) for row in shown.standings]


async def refusal(attempt):
    with pytest.raises(RejectedError) as refused:
        await attempt
    return refused.value.receipt.code


async def test_an_annulment_and_its_replay_are_told_with_the_reason(arena, capsys):
    cup = await create(arena, "alice", "bob")
    first, _ = await play_out(arena, cup)
    assert (await report(arena, cup)).history == []

    await arena.order(AnnulMatch("A cable was pulled"), first)
    await catch_up(arena.store)
    [change] = (await report(arena, cup)).history  # No arena has voided it yet.
    assert (change.kind, change.reason, change.actor) == (
        "annulled",
        "A cable was pulled",
        "@cli:test",
    )
    assert [(game.was, game.fate) for game in change.games] == [
        ("alice had won by resignation", "due")
    ]

    await arena.order(RecordGame(cup, 1, first))
    second = (await arena.order(StartGame(cup, 1, "alice", "bob"))).match_id
    assert (await report(arena, cup)).history[0].games[0].fate == "inPlay"
    await arena.order(AbortMatch("Wrong room"), second)
    await arena.order(RecordGame(cup, 1, second))
    third = await play_game(arena, cup, 1, loser="alice")
    shown = await report(arena, cup)
    assert [(c.kind, c.reason, c.games[0].replay_match_id) for c in shown.history] == [
        ("annulled", "A cable was pulled", second),
        ("aborted", "Wrong room", third),
    ]
    print_tournament(shown, "table")
    said = capsys.readouterr().out
    assert "Game 1, alice against bob, was annulled" in said
    assert "Reason: A cable was pulled" in said
    assert f"It was played again, as {third}." in said
    rows = csv.DictReader(standings_csv(shown).splitlines())
    assert [(row["struckOut"], row["replayed"]) for row in rows] == [("2", "2")] * 2

    await rerun(arena.ledger, "@test", cup, "bob")
    change = (await report(arena, cup)).history[-1]
    assert (change.kind, change.agent_id, len(change.games)) == ("rerun", "bob", 2)


async def test_a_disqualified_entrants_games_count_for_no_one(arena):
    await arena.add("carol")
    cup = await create(arena, "alice", "bob", "carol")
    await play_out(arena, cup)
    assert table(await report(arena, cup))[0] == (1, "alice", 4, 4)

    await rulings.disqualify(arena.ledger, "@test", cup, "ALICE", "=Copied")
    shown = await report(arena, cup)
    assert table(shown) == [(1, "bob", 2, 2), (2, "carol", 0, 2), (None, "alice", 0, 0)]
    assert (shown.status, shown.played, shown.planned) == ("completed", 2, 2)
    rows = list(csv.DictReader(standings_csv(shown).splitlines()))
    assert [row["disqualified"] for row in rows] == ["", "", "'=Copied"]

    entries = [Entry(name, "submissions", f"{name}.py", "", name) for name in ("alice", "bob")]
    lineup = Lineup(Setup(), {}, [*map(LoadedEntry, entries)])
    students = await read_reports(arena.database, shown, lineup)
    hers, his = (report_text(student, shown, checking=False) for student in students)
    assert "Disqualified: =Copied" in hers
    assert "Rank" not in hers
    assert "Rank 1 of 2" in his
    assert "alice was disqualified" in his

    for name, reason, code in (
        ("alice", "Again", "unknown_agent"),
        ("nobody", "Why", "unknown_agent"),
        ("bob", " ", "malformed"),
        ("bob", "two\nlines", "malformed"),
    ):
        assert await refusal(rulings.disqualify(arena.ledger, "@test", cup, name, reason)) == code
    assert await refusal(rulings.disqualify(arena.ledger, "bob", cup, "carol", "No")) == "forbidden"
    assert await refusal(arena.order(RerunEntrant(cup, "alice"))) == "game_not_due"

    state = await find_tournament(arena.ledger, cup)
    hers = next(result for result in state.sheet.results() if result.black == "alice")
    await arena.order(AnnulMatch("Off the leaderboard too"), hers.match_id)
    await catch_up(arena.store)
    shown = await report(arena, cup)
    assert (shown.status, shown.history[-1].games[0].fate) == ("completed", "dropped")


async def test_a_tournament_goes_on_without_the_entrant_that_held_it_up(arena):
    cup = await create(arena, "alice", "greedy", "random", games=4)
    state = await find_tournament(arena.ledger, cup)
    hers = [n for n in state.schedule.main.games if "alice" in state.schedule.fixture(n)]
    starts = [StartGame(cup, n, *state.schedule.fixture(n)[:2]) for n in hers]
    match_id = (await arena.order(starts[0])).match_id
    await rulings.disqualify(arena.ledger, "@test", cup, "alice", "Absent")
    assert (await arena.state(match_id)).result.reason == "aborted"
    assert await refusal(arena.order(starts[1])) == "game_not_due"
    async with arena.running():
        shown = await finished(arena, cup)
    assert (shown.status, shown.played, shown.planned) == ("completed", 4, 4)
    assert [(change.kind, change.reason) for change in shown.history] == [
        ("disqualified", "Absent"),
        ("aborted", "A player was disqualified"),
    ]
    await catch_up(arena.store)
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_disqualifying_ends_a_comparison_and_an_entrants_qualifying(arena):
    duel = await create(arena, "alice", "bob", format="compare", games=20)
    await rulings.disqualify(arena.ledger, "@test", duel, "bob", "Cheated")
    await arena.order(FinishTournament(duel))
    shown = await report(arena, duel)
    assert (shown.status, shown.comparison.verdict) == ("completed", "noContest")

    cup = await create(arena, "alice", "greedy", "bob", qualify=True)
    await rulings.disqualify(arena.ledger, "@test", cup, "greedy", "Not a student")
    state = await find_tournament(arena.ledger, cup)
    due = {frozenset(state.schedule.fixture(n)[:2]) for n in range(1, 99) if state.due() >> n & 1}
    bots = ("greedy", "positional")
    assert due == {frozenset((name, bot)) for name in ("alice", "bob") for bot in bots}


@both_stores
async def test_final_standings_never_change_and_a_proof_says_the_same(arena):
    await arena.add("carol")
    ledger, cup = arena.ledger, await create(arena, "alice", "bob", "carol", hosted=["alice"])
    assert await refusal(rulings.finalize(ledger, "@test", cup, "Early")) == "tournament_in_play"
    first, *_ = await play_out(arena, cup)

    # Neither the arena nor the projector has seen this annulment.
    await arena.order(AnnulMatch("In time"), first)
    assert await refusal(rulings.finalize(ledger, "@test", cup, "Hasty")) == "tournament_in_play"
    [replay] = await play_out(arena, cup)
    await rulings.disqualify(ledger, "@test", cup, "alice", "Copied")
    assert await refusal(rulings.finalize(ledger, "bob", cup, "I lead")) == "forbidden"
    await rulings.finalize(ledger, "@test", cup, "No appeal came")
    final = await report(arena, cup)

    await arena.order(AnnulMatch("Too late"), replay)
    for action in (
        RecordGame(cup, 1, replay),
        RerunEntrant(cup, "bob"),
        SetPrograms(cup, {"alice": "a" * 64}),
    ):
        assert await refusal(arena.order(action)) == "tournament_over"
    assert await refusal(rulings.disqualify(ledger, "@test", cup, "bob", "So")) == "tournament_over"
    assert await refusal(rulings.finalize(ledger, "@test", cup, "Again")) == "tournament_over"
    await catch_up(arena.store)
    shown = await report(arena, cup)
    assert (shown.status, shown.final, shown.standings) == ("completed", True, final.standings)
    assert [change.reason for change in shown.history] == [
        "In time",
        "Copied",
        "No appeal came",
        "Too late",
    ]
    assert shown.history[-1].games[0].fate == "stands"
    assert (await verify(arena.store, arena.database.identity)).faults == []
    prover = await prover_of(arena)
    proof = await prover.proof(stream := f"tournament:{cup}")
    assert prover.check(proof).tournament == shown

    def overruling(events):
        [ruling] = [event for event in events if event["type"] == "EntrantDisqualified"]
        return [*events, ruling | {"commandId": "x", "data": {"agentId": "bob", "reason": "So"}}]

    assert "final" in prover.refusal(prover.forge(proof, {stream: overruling}))


async def test_only_operators_rule_over_http(arena):
    await arena.add("op", "operator")
    cup = await create(arena, "alice", "bob")
    out, final = (f"/v1/tournaments/{cup}/{verb}" for verb in ("disqualify", "finalize"))
    body = {"agentId": "alice", "reason": "Copied"}
    async with gateway(arena) as http:
        for path, sent in ((out, body), (final, {"reason": "Over"})):
            assert problem(await http.post(path, None, sent)) == (401, "unauthenticated")
            assert problem(await http.post(path, "bob", sent)) == (403, "forbidden")
            elsewhere = path.replace(cup, "%00")
            assert problem(await http.post(elsewhere, "op", sent)) == (404, "unknown_tournament")
            for reason in ("\0", "\ud800", "", "x" * 501):
                bad = json.dumps(sent | {"reason": reason}).encode()
                assert problem(await http.post(path, "op", bad)) == (422, "malformed")
        assert problem(await http.post(final, "op")) == (409, "tournament_in_play")
        await play_out(arena, cup)
        for path, sent in ((out, body), (final, None)):
            once, again = [await http.post(path, "op", sent, key=path) for _ in "12"]
            assert (once.status_code, once.json()) == (200, again.json())
        assert problem(await http.post(final, "op")) == (409, "tournament_over")
        shown = (await http.get(f"/v1/tournaments/{cup}")).json()
    assert (shown["final"], shown["standings"][-1]["disqualified"]) == (True, "Copied")
    assert [(each["kind"], each["actor"]) for each in shown["history"]] == [
        ("disqualified", "op"),
        ("finalized", "op"),
    ]


@both_stores
async def test_the_list_of_tournaments_goes_on_past_those_of_one_instant(arena):
    made = {await create(arena, "alice", "bob") for _ in range(5)}
    await catch_up(arena.store)
    await arena.sql("UPDATE tournaments SET created_at = 1000")
    seen, after = [], None
    for _ in range(3):
        found, after = await list_page(arena.store, 2, after)
        seen += [each.tournament_id for each in found]
    assert (seen, after) == (sorted(made), None)


async def test_rulings_on_the_command_line(arena):
    cup = await create(arena, "alice", "bob", name="Cup")
    await play_out(arena, cup)

    def run(*words, **options):
        return asyncio.to_thread(fliplog, "tournament", *words, **options)

    await run("disqualify", "Cup", "alice", "--reason", "Copied")
    await run("finalize", cup[:8])
    assert "final already" in (await run("finalize", "Cup", exits=1)).err
    said = (await run("show")).out
    assert "completed and final" in said
    assert re.search(r"- +alice +disqualified", said)
    assert "Reason: Copied" in said
