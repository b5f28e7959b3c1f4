"""A proof shows a result, and no changed proof shows anything."""

import random
from base64 import b64decode

import msgspec
import pytest

from fliplog.audit.proofs import making
from fliplog.audit.proofs.checking import Subject, check_proof
from fliplog.audit.proofs.format import Proof
from fliplog.domain.commands import (
    AbortMatch,
    AnnulMatch,
    CancelTournament,
    FinishTournament,
    RecordGame,
    RevokeAgent,
    StartGame,
)
from tests.audit.proving import played_tournament, prover_of
from tests.audit.tampering import finished_match
from tests.support.arena import both_stores
from tests.support.tournaments import create, hold_a_tournament, report


@both_stores
async def test_a_proof_shows_a_match_and_a_new_one_its_annulment(arena):
    prover, match_id = await prover_of(arena), await finished_match(arena)
    proof = await prover.proof(match_id)
    assert [each["streamId"] for each in proof["streams"]] == [match_id, "agent:alice", "agent:bob"]
    await arena.order(AnnulMatch("A bad cable"), match_id)
    before, after = prover.check(proof), prover.check(await prover.proof(match_id))
    [match] = before.matches
    assert (match.black, match.white, match.annulment) == ("alice", "bob", None)
    assert match.result == await arena.result(match_id)
    assert [player.authority for player in before.players] == ["operator", "operator"]
    assert after.matches[0].annulment.reason == "A bad cable"


@both_stores
async def test_a_proof_gives_a_tournament_the_standings_that_the_arena_shows(arena):
    prover, played = await prover_of(arena), await played_tournament(arena)
    cancelled, forfeited = await hold_a_tournament(arena), await create(arena, "alice", "bob")
    await arena.order(RevokeAgent("bob"))
    await arena.order(StartGame(forfeited, 1, "alice", "bob"))
    await arena.order(StartGame(forfeited, 2, "bob", "alice"))
    await arena.order(FinishTournament(forfeited))
    for tournament_id in (played.removeprefix("tournament:"), cancelled, forfeited):
        checked = prover.check(await prover.proof(f"tournament:{tournament_id}"))
        assert checked.faults == []
        assert checked.tournament == await report(arena, tournament_id)


async def test_nothing_is_proven_while_any_of_it_is_in_play(arena):
    prover, tournament_id = await prover_of(arena), await create(arena, "alice", "bob")
    subject = f"tournament:{tournament_id}"
    match_id = (await arena.order(StartGame(tournament_id, 1, "alice", "bob"))).match_id
    for stream_id in (match_id, subject):
        with pytest.raises(making.InPlayError):
            await prover.proof(stream_id)
    await arena.order(CancelTournament(tournament_id))
    with pytest.raises(making.InPlayError, match=match_id):
        await prover.proof(subject)
    await arena.order(AbortMatch(), match_id)
    assert prover.check(await prover.proof(subject)).tournament.status == "cancelled"


async def test_any_changed_byte_is_refused_with_a_cause(arena):
    prover, chance, checks = await prover_of(arena), random.Random(13), set()
    of_match = await prover.text(await finished_match(arena))
    of_tournament = await prover.text(await played_tournament(arena))
    for text, places in (
        (of_match, range(len(of_match))),
        (of_tournament, chance.sample(range(len(of_tournament)), 300)),
    ):
        sound = msgspec.json.decode(text, type=Proof)
        for place in places:
            changed = bytearray(text)
            changed[place] ^= 1 << chance.randrange(7)
            try:
                proof = msgspec.json.decode(changed, type=Proof)
            except ValueError:
                continue
            if proof != sound:  # The same but for white space, or the case of a \u escape.
                checked = check_proof(proof.checkpoint, proof.streams, prover.public)
                assert not checked.ok and checked.faults[0].cause, changed[place - 30 : place + 9]
                checks.add(checked.faults[0].check)
    assert checks == {"checkpoint", "position", "hash", "inclusion", "referee", "proof"}


async def test_another_spelling_of_a_hash_or_an_index_is_refused(arena):
    prover = await prover_of(arena)
    proof = await prover.proof(await finished_match(arena))
    stream = proof["streams"][0]
    first = stream["path"][0]
    stream["path"][0] = first[:-2] + chr(ord(first[-2]) + 1) + "="
    assert b64decode(stream["path"][0]) == b64decode(first)
    assert "not canonical" in prover.refusal(proof)
    for index in (float(stream["index"]), str(stream["index"]), True, -1):
        with pytest.raises(msgspec.ValidationError, match="index"):
            prover.check(proof | {"streams": [stream | {"index": index}]})


async def test_a_dropped_added_repeated_moved_or_swapped_game_is_refused(arena):
    prover, subject = await prover_of(arena), await played_tournament(arena)
    other_id = await finished_match(arena)
    proof, another = await prover.proof(subject), await prover.proof(other_id)
    assert proof["checkpoint"] == another["checkpoint"]
    *before, one, two = proof["streams"]
    other = another["streams"][0]
    for streams, cause in [
        ([*before, one], "is missing"),
        ([*before, two], "is missing"),
        ([before[0], one, two], "is missing"),
        ([*before, one, two, other], "is no part of"),
        ([*before, one, two, two], "more than once"),
        ([*before, two, one], "out of order"),
        ([*before, one, other], "is missing"),
        ([*before, one, other | {"streamId": two["streamId"]}], "stands in its place"),
        ([*before, one, two | {"events": two["events"][:-1]}], "not in the signed tree"),
        (before[1:], "match belongs"),
    ]:
        assert cause in prover.refusal(proof | {"streams": streams})
    for expected in (Subject("match", one["streamId"]), Subject("tournament", other_id)):
        assert f"is of match {other_id}" in prover.refusal(another, expected=expected)
    assert prover.check(another, expected=Subject("match", other_id[:6])).ok


async def test_the_logs_own_key_cannot_prove_what_the_rules_do_not_give(arena):
    prover, subject = await prover_of(arena), await played_tournament(arena)
    proof = await prover.proof(subject)
    match_id = proof["streams"][-1]["streamId"]

    def with_data(number, **data):
        def change(events):
            events[number]["data"] |= data
            return events

        return change

    def without_a_time(events):
        return [events[0], events[1] | {"at": "some day"}, *events[2:]]

    assert prover.check(prover.forge(proof, {})).ok
    for changes, cause in [
        ({match_id: without_a_time}, "is no time"),
        ({match_id: with_data(-1, reason="resignation")}, "the rules give"),
        ({match_id: lambda events: events[:1]}, "has not ended"),
        ({subject: with_data(2, pieceCounts={"B": 99, "W": 0})}, "the rules give"),
        ({subject: lambda events: events[:-1]}, "not over"),
    ]:
        assert cause in prover.refusal(prover.forge(proof, changes))
    without_a_game = proof | {"streams": proof["streams"][:-1]}
    forged = prover.forge(without_a_game, {subject: lambda events: events[:3] + events[5:]})
    assert "games left to play" in prover.refusal(forged)


async def test_a_tournament_that_an_annulment_reopened_has_no_new_proof(arena):
    prover, subject = await prover_of(arena), await played_tournament(arena)
    match_id = (await prover.proof(subject))["streams"][-1]["streamId"]
    await arena.order(AnnulMatch("A bad cable"), match_id)
    assert prover.check(await prover.proof(subject)).matches[-1].annulment
    await arena.order(RecordGame(subject.removeprefix("tournament:"), 2, match_id))
    with pytest.raises(making.InPlayError):
        await prover.proof(subject)
