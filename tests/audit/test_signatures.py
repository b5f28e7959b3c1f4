"""The audit of agents' own signatures, against an operator who can rewrite the database."""

import pytest
from msgspec.structs import replace

from fliplog.audit.event_file import verify_file
from fliplog.audit.keyring import Keyring
from fliplog.audit.report import FaultError, Report
from fliplog.audit.signatures import OVERLAP_MS, check_actions, key_history
from fliplog.domain import instants, signing
from fliplog.domain.commands import ResetSigningKey, SetSigningKey
from fliplog.protocol.envelope import read_event
from tests.audit.tampering import found, rewrite
from tests.support.arena import RESIGN, both_stores, move
from tests.support.own_keys import KEY, NEXT_KEY, OTHER_KEY, public, set_key, signed


async def play_round(arena, match_id, key):
    """A move by alice, signed if there is a key, and one by bob."""
    for name in ("alice", "bob"):
        match = await arena.state(match_id)
        action = move(*match.board.legal_moves(match.to_move)[0])
        if key and name == "alice":
            action = await signed(arena, key, name, match_id, action)
        assert (await arena.send(name, match_id, action)).status == "accepted"


async def read(arena, stream_id):
    return [read_event(body) for _, body in await arena.store.streams({stream_id: 1})]


async def authors(arena, events):
    log_id, agents = arena.database.identity.log_id, ("agent:alice", "agent:bob")
    histories = {id_: key_history(log_id, await read(arena, id_)) for id_ in agents}
    return check_actions(log_id, events, histories)


@pytest.fixture
def lax_server(monkeypatch):
    """A server that was changed to take any signature, or none. The audit is not changed."""
    monkeypatch.setattr(signing, "is_signed", lambda *_: True)


@both_stores
async def test_a_match_across_a_first_key_a_replacement_and_a_reset_verifies(arena, tmp_path):
    match_id = await arena.match(opening="d3c3")
    await play_round(arena, match_id, None)
    await set_key(arena, "alice", KEY)
    await play_round(arena, match_id, KEY)
    await set_key(arena, "alice", NEXT_KEY, old=KEY)
    await play_round(arena, match_id, NEXT_KEY)
    await arena.order(ResetSigningKey("alice", "lost"))
    await arena.send("alice", match_id, RESIGN)
    assert await found(arena) == await found(arena, stream_id=match_id) == []

    alice, bob = await authors(arena, await read(arena, match_id))
    assert (alice.keys, alice.signed, alice.unsigned) == ((public(KEY), public(NEXT_KEY)), 2, 2)
    assert [(reset.actor, reset.reason) for reset in alice.resets] == [("@cli:test", "lost")]
    assert (bob.key, bob.signed, bob.unsigned) == (None, 0, 3)

    file = tmp_path / "match.jsonl"
    file.write_text("".join(f"{body}\n" for _, body in await arena.store.streams({match_id: 1})))
    assert verify_file(file).ok


@both_stores
@pytest.mark.parametrize("forgery", ["unsigned", "another key", "another turn", "backdated"])
async def test_a_forged_resignation_is_a_fault(arena, lax_server, forgery):
    await set_key(arena, "alice", KEY)
    match_id = await arena.match()
    earlier = await signed(arena, KEY, "alice", match_id, RESIGN)
    await play_round(arena, match_id, KEY)
    by_operator = await signed(arena, OTHER_KEY, "alice", match_id, RESIGN)
    action = {"another key": by_operator, "another turn": earlier}.get(forgery, RESIGN)
    await arena.send("alice", match_id, action)
    if forgery == "backdated":
        await rewrite(arena, match_id, lambda all_: [e | {"at": "2001-01-01"} for e in all_])
    fault = "signature", match_id, 4
    assert await found(arena) == await found(arena, stream_id=match_id) == [fault]


async def test_the_key_in_force_is_judged_by_the_latest_time_in_the_match(arena):
    match_id = await arena.match()
    await arena.send("alice", match_id, RESIGN)
    await set_key(arena, "alice", KEY)
    key_set = instants.from_text((await read(arena, "agent:alice"))[-1].at)
    events = await read(arena, match_id)

    def dated(*since_key_ms):
        times = (instants.to_text(key_set + ms) for ms in since_key_ms)
        return [replace(event, at=at) for event, at in zip(events, times, strict=False)]

    for honest in (dated(-9, -5), dated(-9, OVERLAP_MS)):
        assert (await authors(arena, honest))[0].unsigned == 1
    for forged in (dated(1, 1), dated(1, -5), dated(-9, OVERLAP_MS + 1)):
        with pytest.raises(FaultError, match="alice had a key, but its PlayerResigned"):
            await authors(arena, forged)


async def test_a_replacement_that_the_old_key_did_not_sign_is_one_fault(arena, lax_server):
    await set_key(arena, "alice", KEY)
    await arena.ledger.submit("alice", SetSigningKey("alice", public(OTHER_KEY)))
    match_id = await arena.match()
    await arena.send("alice", match_id, await signed(arena, OTHER_KEY, "alice", match_id, RESIGN))
    fault = "signature", "agent:alice", 3
    assert await found(arena) == await found(arena, stream_id=match_id) == [fault]


async def test_an_illegal_move_that_is_sent_again_is_proven_only_once(arena):
    await set_key(arena, "alice", KEY)
    match_id = await arena.match(max_illegal_moves=3)
    action = await signed(arena, KEY, "alice", match_id, move(0, 0))
    for _ in range(3):
        await arena.send("alice", match_id, action)
    alice, _ = await authors(arena, await read(arena, match_id))
    assert (alice.signed, alice.repeated) == (1, 2)


async def test_a_key_that_is_set_during_an_audit_is_no_fault(arena):
    keyring, report = Keyring(arena.store, arena.database.identity.log_id, True), Report()
    match_id = await arena.match()
    await keyring.check([await read(arena, match_id)], report)
    await set_key(arena, "alice", KEY)
    await play_round(arena, match_id, KEY)
    await keyring.check([await read(arena, match_id)], report)
    assert report.faults == []
