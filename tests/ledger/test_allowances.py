"""What a player may add to the log without playing."""

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.audit.verify import verify
from fliplog.domain.commands import (
    CancelSeek,
    CreateMatch,
    Move,
    Resign,
    RotateKey,
    Seek,
    SetSigningKey,
    SignOut,
    derived_id,
)
from fliplog.domain.dispatch import HANDLERS
from fliplog.domain.handlers.contract import no_player
from fliplog.ledger.allowance import ALLOWANCES, DAY_MS, HOUR_MS, Allowance
from fliplog.ledger.execute import Ledger
from tests.support.arena import SECRET, both_stores, until
from tests.support.own_keys import public, replacement

FOR_PLAYERS = [kind for kind, handler in HANDLERS.items() if handler.players_may is not no_player]
CHARGED = [kind for kind in FOR_PLAYERS if HANDLERS[kind].bound in ALLOWANCES]
SIGN_OUT = SignOut("2030-01-01T00:00:00.000Z")


def new_writer(arena, size):
    """Go on with a ledger that remembers nothing, as another gateway's or after a restart."""
    small = {
        kind: each._replace(size=size, period_ms=365 * DAY_MS) for kind, each in ALLOWANCES.items()
    }
    arena.ledger = Ledger(arena.store, arena.database.identity, SECRET, allowances=small)


async def example(arena, kind, keys):
    """An action of this kind that alice may send now, and that makes one event."""
    if kind is not SetSigningKey:
        actions = CreateMatch("alice", "greedy"), Seek(), RotateKey("alice"), SIGN_OUT
        return {type(action): action for action in actions}[kind]
    keys.append(Ed25519PrivateKey.generate())
    if len(keys) == 1:
        return SetSigningKey("alice", public(keys[0]))
    return await replacement(arena, "alice", keys[-1], keys[-2])


@pytest.mark.parametrize("kind", FOR_PLAYERS)
def test_every_action_that_a_player_may_send_has_a_bound(kind):
    handler = HANDLERS[kind]
    assert handler.bound in (*ALLOWANCES, "withinOpened", "byItsTerms", "neverAccepted")
    assert (handler.bound == "openings") == handler.counts_as_open


@both_stores
@pytest.mark.parametrize("kind", CHARGED)
async def test_all_writers_share_an_allowance_and_beyond_it_store_nothing(arena, kind):
    keys, receipts = [], []
    for _ in range(4):
        new_writer(arena, 3)
        receipts.append(await arena.attempt("alice", await example(arena, kind, keys)))
    assert [receipt.code for receipt in receipts] == [None, None, None, "rate_limited"]
    assert await arena.sql("SELECT count(*) FROM receipts WHERE agent_id = 'alice'") == [(3,)]
    assert (await arena.attempt("bob", Seek())).code is None
    assert (await verify(arena.store, arena.database.identity)).faults == []


async def test_seeks_from_the_queue_are_counted_within_a_batch_and_a_repeat_is_free(arena):
    new_writer(arena, 3)
    seeks = [arena.entry("alice", None, {"type": "seek"}) for _ in range(5)]
    for _ in range(2):
        codes = [answered.receipt.code for answered in await arena.ledger.execute(seeks)]
        assert codes == [None, None, None, "rate_limited", "rate_limited"]


@pytest.mark.parametrize("terms", [{"opening": "f5d6c3d3"}, {"max_illegal_moves": 4}])
async def test_a_match_is_charged_for_its_opening_and_the_illegal_moves_it_may_record(arena, terms):
    new_writer(arena, 5)
    assert (await arena.attempt("alice", CreateMatch("alice", "greedy", **terms))).code is None
    assert (await arena.attempt("alice", Seek())).code == "rate_limited"


async def test_an_agent_with_nothing_left_still_plays_closes_and_rotates(arena):
    new_writer(arena, 2)
    seek = await arena.attempt("alice", Seek())
    match_id = (await arena.attempt("alice", CreateMatch("alice", "greedy"))).match_id
    for _ in range(3):
        last = await arena.attempt("alice", SIGN_OUT)
    assert last.code == (await arena.attempt("alice", Seek())).code == "rate_limited"
    for action in (Move(2, 3), Resign()):
        await arena.ledger.submit("alice", action, match_id)
    await arena.ledger.submit("alice", CancelSeek(derived_id("alice", seek.command_id)))
    await arena.ledger.submit("alice", RotateKey("alice"))


async def test_an_operator_is_not_charged_and_its_rotation_undoes_a_thiefs_spending(arena):
    await arena.add("boss", "operator")
    new_writer(arena, 1)
    await arena.ledger.submit("alice", RotateKey("alice"))
    assert (await arena.attempt("alice", RotateKey("alice"))).code == "rate_limited"
    for _ in range(2):
        await arena.ledger.submit("boss", RotateKey("ALICE"))
    await arena.ledger.submit("alice", RotateKey("alice"))


@both_stores
@pytest.mark.parametrize(("plays", "games"), [(True, 12), (False, 4)])
async def test_play_earns_new_matches_and_resigning_at_once_does_not(arena, plays, games):
    async def is_projected():
        [(count,)] = await arena.sql("SELECT count(*) FROM matches WHERE reason IS NOT NULL")
        return count == made

    new_writer(arena, 4)
    made = 0
    async with arena.running("projector"):
        while made < 12:
            receipt = await arena.attempt("alice", CreateMatch("alice", "greedy"))
            if receipt.code:
                break
            moves = [("alice", Move(2, 3)), ("greedy", Move(2, 2))] if plays else []
            for actor, action in (*moves, ("alice", Resign())):
                await arena.ledger.submit(actor, action, receipt.match_id)
            made += 1
            await until(is_projected)
    assert made == games


async def test_kept_rejections_are_counted_across_writers(arena):
    first, second = (
        Ledger(arena.store, arena.database.identity, SECRET, kept_rejections=3) for _ in range(2)
    )
    for ledger in [first] * 3 + [second] * 9:
        await ledger.execute([arena.entry("alice", "nothing", {"type": "resign"})])
    # The second learns of the first's from its own first charge.
    assert await arena.sql("SELECT count(*) FROM receipts WHERE agent_id = 'alice'") == [(4,)]


def test_an_allowance_comes_back_evenly_and_a_debt_is_paid_first():
    allowance = Allowance(1000, HOUR_MS)
    full_at = allowance.refill_ms(1500)
    left = [allowance.left(full_at, at) for at in (0, HOUR_MS // 2, HOUR_MS, 9 * HOUR_MS)]
    assert left == [-500, 0, 500, 1000]
