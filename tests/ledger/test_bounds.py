"""What one agent's commands may add to `receipts`: how much of each, and how many rejections."""

import json

from fliplog.audit.verify import verify
from fliplog.domain.commands import CreateMatch, RegisterAgent, SetSigningKey
from fliplog.ledger.execute import Ledger, trusted
from fliplog.protocol.stored_text import MAX_UNCUT_LENGTH
from fliplog.runtime.clock import now
from tests.support.arena import RESIGN, SECRET, both_stores, move

PADDING = "é" * 7000


async def kept(arena, agent="alice"):
    rows = await arena.sql(f"SELECT command_id, sent FROM receipts WHERE agent_id = '{agent}'")
    return dict(rows)


def allow(arena, an_hour):
    arena.ledger = Ledger(arena.store, arena.database.identity, SECRET, kept_rejections=an_hour)


@both_stores
async def test_a_hundred_padded_rejections_keep_little_and_are_still_idempotent(arena):
    match = await arena.match()
    actions = [
        move(0, 0) | {"padding": PADDING},
        move(0, 0) | {"sig": PADDING},
        {"type": PADDING},
        move(10**4000, 0),
        {"type": "seek", "opponent": "nobody", "clock": {"perMoveMs": 5000, "x": PADDING}},
    ]
    batch = [arena.entry("alice", match if n % 5 < 4 else None, actions[n % 5]) for n in range(100)]
    first = await arena.ledger.execute(batch)
    codes = [each.receipt.code for each in first[:5]]
    assert codes == ["no_flips", "no_flips", "malformed", "malformed", "unknown_agent"]
    texts = await kept(arena)
    assert len(texts) == 100 and sum(len(text.encode()) for text in texts.values()) < 40_000
    assert json.loads(texts["c1"])["action"] == move(0, 0)
    assert json.loads(texts["c3"])["abridged"]["bytes"] == len(batch[2].sent)

    again = await arena.another_ledger().execute(batch)
    assert [(each.receipt, True) for each in first] == [(e.receipt, e.repeated) for e in again]
    assert await arena.send("alice", match, move(0, 0), command_id="c1") == first[0].receipt
    for command_id in ("c1", "c3"):
        other = await arena.send("alice", match, move(2, 3), command_id=command_id)
        assert other.code == "command_id_reused"


async def test_padded_commands_with_events_are_abridged_and_pass_the_audit(arena):
    match, token = await arena.match(max_illegal_moves=3), arena.tokens["alice"]
    for action in (move(0, 0), move(10**499, -(10**499)), move(2, 3), RESIGN):
        entry = arena.entry("alice", match, action | {"sig": token + PADDING, "x": token})
        [first], [again] = [await arena.ledger.execute([entry]) for _ in range(2)]
        assert again.repeated and again.receipt == first.receipt
    assert first.receipt.result.reason == "resignation"
    seek = {"type": "seek", "opponent": "greedy", "clock": {"initialMs": 9000}, "x": PADDING}
    assert (await arena.send("alice", None, seek)).match_id
    spaced = CreateMatch("alice", "greedy", opening="f5" + " " * 14_000 + "d6")
    made = [await arena.ledger.submit("alice", spaced, None, "spaced") for _ in range(2)]
    assert made[0] == made[1]
    for action in (CreateMatch("alice", PADDING), SetSigningKey("alice", PADDING)):
        assert (await arena.attempt("alice", action)).code

    texts = (await kept(arena)).values()
    assert sorted(len(text.encode()) > MAX_UNCUT_LENGTH for text in texts) == [False] * 7 + [True]
    assert all(len(text) < 1400 and token not in text for text in texts)
    assert (await verify(arena.store, arena.database.identity)).faults == []


@both_stores
async def test_rejections_beyond_the_allowance_are_answered_but_not_kept(arena):
    allow(arena, 3)
    match = await arena.match()
    flood = await arena.ledger.execute([arena.entry("bob", match, move(2, 2), 0) for _ in range(9)])
    assert {each.receipt.code for each in flood} == {"not_your_turn"}
    assert [each.over_allowance for each in flood] == [False] * 3 + [True] * 6
    assert (await arena.send("alice", match, move(0, 0))).code == "no_flips"
    assert len(await kept(arena, "bob")) == 3 and len(await kept(arena)) == 1

    # These could yet be applied, so neither is told that it never will be.
    early = arena.entry("bob", match, move(2, 2))
    for entry in (early, arena.entry("bob", match, move(2, 2), 1)):
        [answer] = await arena.ledger.execute([entry])
        assert answer.receipt.code == "rate_limited" and "For now it is" in answer.receipt.message
    await arena.send("alice", match, move(2, 3))
    [accepted] = await arena.ledger.execute([early])
    assert accepted.receipt.status == "accepted"

    # Decided afresh these would be over the allowance, but each has its first receipt.
    [again] = await arena.ledger.execute([early])
    assert again.repeated and again.receipt == accepted.receipt
    assert await arena.send("bob", match, move(2, 2), 0, "c1") == flood[0].receipt
    assert (await arena.attempt("bob", RegisterAgent("eve"))).code == "rate_limited"
    assert len(await kept(arena, "bob")) == 4


async def test_a_rejection_with_events_and_our_own_are_always_kept(arena):
    allow(arena, 1)
    match = await arena.match(max_illegal_moves=3)
    await arena.send("alice", "nothing", RESIGN)
    codes = [(await arena.send("alice", match, move(0, 0))).code for _ in range(3)]
    assert codes == ["no_flips"] * 3 and len(await kept(arena)) == 4
    await arena.ledger.execute([trusted("@cli:op", RegisterAgent("bob"), now()) for _ in range(3)])
    assert len(await kept(arena, "@cli:op")) == 3
    assert (await verify(arena.store, arena.database.identity)).faults == []
