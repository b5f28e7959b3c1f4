import asyncio
import hashlib

import pytest

from fliplog.domain.commands import (
    AbortMatch,
    CreateMatch,
    RegisterAgent,
    RevokeAgent,
    RotateKey,
)
from fliplog.ledger.execute import Unauthenticated
from tests.support.arena import RESIGN, both_stores, move


@both_stores
async def test_a_move_is_chained_to_the_event_before_it(arena):
    match = await arena.match()
    receipt = await arena.send("alice", match, move(2, 3), turn=0, command_id="first")
    assert (receipt.status, receipt.code, receipt.turn_number) == ("accepted", None, 1)
    (_, created), _ = await arena.store.streams({match: 1})
    placed = (await arena.events(match))[1]
    assert placed.pop("at").endswith("Z")
    assert placed == {
        "streamId": match,
        "version": 2,
        "type": "DiscPlaced",
        "schema": 1,
        "actor": "alice",
        "commandId": "first",
        "data": {"mark": "B", "row": 2, "col": 3, "flipped": [[3, 3]], "chargedMs": 0},
        "prevHash": hashlib.sha256(created.encode()).hexdigest(),
    }


@both_stores
async def test_a_redelivered_move_is_applied_once(arena):
    match = await arena.match()
    entry = arena.entry("alice", match, move(2, 3), command_id="once")
    first, twin = await arena.ledger.execute([entry, entry])
    await arena.send("bob", match, move(2, 2))
    laid_out_otherwise = {"col": 3, "row": 2, "type": "move", "note": "ignored"}
    again = await arena.send("alice", match, laid_out_otherwise, command_id="once")
    assert first.receipt == twin.receipt == again
    assert len(await arena.events(match)) == 3


@both_stores
async def test_a_rejection_is_final_even_once_the_move_would_be_legal(arena):
    match = await arena.match()
    early = await arena.send("bob", match, move(2, 2), command_id="early")
    await arena.send("alice", match, move(2, 3))
    assert early.code == "not_your_turn"
    assert await arena.send("bob", match, move(2, 2), command_id="early") == early


@pytest.mark.parametrize(
    ("action", "turn", "code"),
    [
        (move(3, 2), None, "command_id_reused"),
        (move(2, 3), 0, "command_id_reused"),
        (move("2", 3), None, "malformed"),
    ],
)
async def test_a_command_id_cannot_be_used_for_another_command(arena, action, turn, code):
    match = await arena.match()
    first = await arena.send("alice", match, move(2, 3), command_id="x")
    assert (await arena.send("alice", match, action, turn, command_id="x")).code == code
    assert await arena.send("alice", match, move(2, 3), command_id="x") == first


async def test_each_rejection_has_its_code_and_is_kept(arena):
    await arena.add("carol")
    match, over = await arena.match(), await arena.match()
    await arena.send("bob", over, RESIGN)
    cases = [
        ("alice", match, move(True, 3), None, "malformed"),
        ("alice", match, move(2.5, 3), None, "malformed"),
        ("alice", match, {"type": "abortMatch"}, None, "malformed"),
        ("alice", None, RESIGN, None, "malformed"),
        ("alice", "nul\0", RESIGN, None, "malformed"),
        ("alice", "nothing", RESIGN, None, "unknown_match"),
        ("alice", "agent:bob", RESIGN, None, "unknown_match"),
        ("carol", over, RESIGN, 9, "not_a_player"),
        ("alice", over, move(2, 3), 9, "match_over"),
        ("bob", match, move(9, 9), 1, "stale_turn"),
        ("bob", match, move(9, 9), 0, "not_your_turn"),
        ("alice", match, move(-1, 10**40), 0, "off_board"),
        ("alice", match, move(3, 3), 0, "occupied"),
        ("alice", match, move(0, 0), 0, "no_flips"),
    ]
    answers = await arena.ledger.execute([arena.entry(*case[:4]) for case in cases])
    assert [answer.receipt.code for answer in answers] == [case[4] for case in cases]
    assert "d3 [2, 3]" in answers[-1].receipt.message
    assert await arena.sql("SELECT count(*) FROM receipts WHERE code IS NOT NULL") == [
        (len(cases),)
    ]
    assert len(await arena.events(match)) == 1


@both_stores
async def test_two_writers_with_a_move_each_for_one_turn_give_one_event(arena):
    other = arena.another_ledger()
    for _ in range(5):
        match = await arena.match()
        [one], [two] = await asyncio.gather(
            arena.ledger.execute([arena.entry("alice", match, move(2, 3), 0)]),
            other.execute([arena.entry("alice", match, move(3, 2), 0)]),
        )
        assert {one.receipt.code, two.receipt.code} == {None, "stale_turn"}
        assert len(await arena.events(match)) == 2


@both_stores
async def test_a_stale_cache_causes_no_wrong_rejection(arena):
    match = await arena.match()
    await arena.send("alice", match, move(2, 3))
    await arena.another_ledger().execute([arena.entry("bob", match, move(2, 2))])
    assert (await arena.send("alice", match, move(2, 1), 2)).status == "accepted"


@both_stores
async def test_a_key_changed_elsewhere_counts_at_once(arena):
    match = await arena.match()
    await arena.send("alice", match, move(0, 0))
    await arena.order(RotateKey("alice"))
    assert await arena.send("alice", match, RESIGN) == Unauthenticated("wrong_signature")
    await arena.order(RotateKey("alice"))
    arena.tokens["alice"] = await arena.database.token("alice")
    assert (await arena.send("alice", match, move(2, 3))).status == "accepted"
    await arena.order(RevokeAgent("alice"))
    assert await arena.send("alice", match, RESIGN) == Unauthenticated("revoked")


@pytest.mark.parametrize(
    ("actor", "action", "code"),
    [
        ("alice", CreateMatch("alice", "greedy"), None),
        ("alice", CreateMatch("alice", "bob"), "forbidden"),
        ("alice", CreateMatch("bob", "greedy"), "forbidden"),
        ("alice", RegisterAgent("eve"), "forbidden"),
        ("alice", RotateKey("bob"), "forbidden"),
        ("alice", AbortMatch(), "forbidden"),
        ("@cli:op", CreateMatch("alice", "ALICE"), "malformed"),
        ("@cli:op", CreateMatch("alice", "nobody"), "unknown_agent"),
        ("@cli:op", CreateMatch("alice", "bob", opening="f5a1"), "malformed"),
        ("@cli:op", RegisterAgent("Alice"), "agent_exists"),
        ("@cli:op", RegisterAgent("House.x"), "forbidden"),
        ("@cli:op", RegisterAgent("a b"), "malformed"),
        ("@cli:op", RevokeAgent("classic"), "forbidden"),
    ],
)
async def test_who_may_order_what(arena, actor, action, code):
    assert (await arena.attempt(actor, action)).code == code


async def test_an_opening_is_placed_for_the_seated_agents(arena):
    match = await arena.match(opening="f5 D6,c3")
    state = await arena.state(match)
    assert (state.turn_number, state.to_move) == (3, "W")
    assert [event["data"].get("opening") for event in await arena.events(match)] == [None] + [
        True
    ] * 3


async def test_a_token_that_is_sent_by_mistake_is_not_stored(arena):
    match, token = await arena.match(), arena.tokens["alice"]
    action = {"type": token}
    first = await arena.send("alice", match, action, command_id="oops")
    assert await arena.send("alice", match, action, command_id="oops") == first
    assert token not in str(await arena.sql("SELECT * FROM receipts"))


async def test_a_damaged_match_spoils_no_batch(arena):
    damaged, sound = await arena.match(), await arena.match()
    await arena.sql("DROP TRIGGER events_no_update")
    await arena.sql(f"UPDATE events SET body = '[' WHERE stream_id = '{damaged}'")
    batch = [arena.entry("alice", match, move(2, 3)) for match in (damaged, sound)]
    assert [a.receipt.code for a in await arena.ledger.execute(batch)] == ["unknown_match", None]


@both_stores
async def test_a_cached_stream_of_a_lost_history_is_not_built_on(arena):
    """The stream went back by one event, and has grown to the same version by another."""
    match = await arena.match()
    await arena.send("alice", match, move(2, 3))
    kept, lost = await arena.ledger.streams.latest(match), await arena.match()
    await arena.send("alice", lost, move(3, 2))
    arena.ledger.streams.keep({match: await arena.ledger.streams.latest(lost)})
    assert (await arena.send("bob", match, move(4, 2))).status == "accepted"
    assert (await arena.events(match))[-1]["prevHash"] == kept.last_hash
