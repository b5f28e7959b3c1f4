"""Cancelling and revoking in a tournament's history."""

from fliplog.domain import instants
from fliplog.domain.commands import RevokeAgent
from fliplog.features.tournaments import rulings
from fliplog.runtime.clock import now
from tests.audit.proving import prover_of
from tests.support.arena import until
from tests.support.tournaments import create, report


async def test_a_cancelling_and_the_revocations_before_it_are_in_the_history_and_the_proof(arena):
    async def time_has_passed():
        last = (await report(arena, cup)).history[-1]
        return now() > instants.from_text(last.at)

    await arena.add("Carol")
    cup = await create(arena, "alice", "bob", "carol")
    await arena.order(RevokeAgent("carol"))
    await until(time_has_passed)
    await rulings.cancel(arena.ledger, "@test", cup)
    await until(time_has_passed)
    await arena.order(RevokeAgent("bob"))
    await rulings.finalize(arena.ledger, "@test", cup, "Over")

    shown, prover = await report(arena, cup), await prover_of(arena)
    assert [(change.kind, change.agent_id) for change in shown.history] == [
        ("revoked", "Carol"),
        ("cancelled", None),
        ("finalized", None),
    ]
    assert shown.history[1].actor == "@test"
    assert prover.check(await prover.proof(f"tournament:{cup}")).tournament == shown
