"""What the ledger takes from an agent that has its own key, and from one that has none."""

import pytest

from fliplog.domain.commands import ResetSigningKey, Resign, RotateKey, SetSigningKey
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from tests.audit.tampering import found
from tests.support.arena import RESIGN, both_stores, move, until
from tests.support.own_keys import KEY, NEXT_KEY, OTHER_KEY, public, replacement, set_key, signed

D3 = move(2, 3)


@both_stores
async def test_a_signature_fits_one_action_turn_position_match_agent_and_log(arena):
    await set_key(arena, "alice", KEY)
    match_id = await arena.match(max_illegal_moves=1)
    elsewhere = {"log": "x", "match": "x", "agent": "bob", "turn": 2, "board": ".", "act": "resign"}
    refused = [
        await signed(arena, KEY, "alice", match_id, D3, **{k: v}) for k, v in elsewhere.items()
    ]
    refused += [await signed(arena, OTHER_KEY, "alice", match_id, D3), D3, RESIGN, move(0, 0)]
    refused += [D3 | {"sig": sig} for sig in ("", "zz" * 64, "é", 7, None, ["a"])]
    for action in refused:
        receipt = await arena.send("alice", match_id, action)
        assert receipt.code == "bad_signature", action
    assert "FLIPLOG_SIGNING_KEY" in receipt.message
    assert f"{match_id}\\nalice\\n0\\n" in receipt.message
    assert (await arena.attempt("alice", Resign(), match_id)).code == "bad_signature"
    assert len(await arena.events(match_id)) == 1

    action = await signed(arena, KEY, "alice", match_id, D3)
    assert (await arena.send("alice", match_id, action)).status == "accepted"
    assert (await arena.events(match_id))[-1]["data"]["sig"] == action["sig"]


async def test_an_action_out_of_turn_keeps_its_code(arena):
    await set_key(arena, "bob", KEY)
    match_id = await arena.match()
    assert (await arena.send("bob", match_id, D3)).code == "not_your_turn"
    assert (await arena.send("bob", match_id, RESIGN, turn=5)).code == "stale_turn"
    await arena.send("alice", match_id, RESIGN)
    assert (await arena.send("bob", match_id, D3)).code == "match_over"


async def test_only_a_signed_late_move_ends_the_match(arena):
    await set_key(arena, "alice", KEY)
    match_id = await arena.match()
    async with arena.running("projector"):
        await until(lambda: arena.store.offers({match_id: 0}))
    late = now() + 86_400_000
    assert (await arena.send("alice", match_id, D3, at=late)).code == "bad_signature"
    assert await arena.result(match_id) is None
    action = await signed(arena, KEY, "alice", match_id, D3)
    assert (await arena.send("alice", match_id, action, at=late)).result.reason == "timeout"
    assert await found(arena) == []


@both_stores
async def test_a_signed_illegal_move_keeps_its_square(arena):
    await set_key(arena, "alice", KEY)
    match_id = await arena.match(max_illegal_moves=2)
    for square, code in (((0, 0), "no_flips"), ((-1, 10**30), "off_board")):
        action = await signed(arena, KEY, "alice", match_id, move(*square))
        assert (await arena.send("alice", match_id, action)).code == code
        kept = [e["data"] for e in await arena.events(match_id) if e["type"] == "MoveRejected"][-1]
        assert (kept["row"], kept["col"], kept["sig"]) == (*square, action["sig"])
    await catch_up(arena.store)
    assert await found(arena) == []


@pytest.mark.parametrize("sig", ["ab" * 64, "anything", 7, {"a": []}])
async def test_the_sig_of_an_agent_without_a_key_is_ignored(arena, sig):
    match_id = await arena.match(max_illegal_moves=3)
    await arena.send("alice", match_id, move(0, 0) | {"sig": sig})
    first = await arena.send("alice", match_id, D3 | {"sig": sig}, command_id="once")
    assert await arena.send("alice", match_id, D3, command_id="once") == first
    await arena.send("bob", match_id, RESIGN | {"sig": sig})
    _, rejected, placed, resigned, _ = (event["data"] for event in await arena.events(match_id))
    assert (rejected, resigned) == ({"mark": "B", "code": "no_flips"}, {"mark": "W"})
    assert "sig" not in placed
    assert await found(arena) == []


async def test_only_an_agent_itself_sets_its_key_and_only_an_operator_resets_it(arena):
    await arena.add("boss", "operator")
    for actor, owner in (("boss", "alice"), ("@cli:x", "alice"), ("bob", "alice"), ("greedy",) * 2):
        assert (await arena.attempt(actor, SetSigningKey(owner, public(KEY)))).code == "forbidden"
    assert (await arena.attempt("boss", ResetSigningKey("alice", "lost"))).code == "malformed"
    await set_key(arena, "alice", KEY)
    await arena.order(RotateKey("alice"))
    assert (await arena.attempt("alice", ResetSigningKey("alice", "lost"))).code == "forbidden"
    assert (await arena.attempt("boss", ResetSigningKey("alice", "a\nb"))).code == "malformed"
    assert (await arena.ledger.agent("alice")).key == public(KEY)


@both_stores
async def test_a_replacement_needs_the_old_keys_signature_and_works_once(arena):
    await set_key(arena, "alice", KEY)
    onward = await replacement(arena, "alice", NEXT_KEY, KEY)
    self_signed = await replacement(arena, "alice", NEXT_KEY, NEXT_KEY)
    for action in (SetSigningKey("alice", public(NEXT_KEY)), self_signed):
        assert (await arena.attempt("alice", action)).code == "bad_signature"
    assert (await arena.attempt("alice", onward)).status == "accepted"
    await set_key(arena, "alice", KEY, old=NEXT_KEY)
    assert (await arena.attempt("alice", onward)).code == "bad_signature"
    assert await found(arena) == []
