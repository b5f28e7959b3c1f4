"""A stream that is longer than one read is folded whole, by the ledger and by the projector."""

from fliplog.domain.commands import CancelTournament, SetPrograms
from fliplog.ledger.execute import trusted
from fliplog.ledger.streams import EVENTS_PER_READ
from fliplog.projections.follow import catch_up
from fliplog.runtime.clock import now
from tests.support.arena import both_stores
from tests.support.tournaments import create


@both_stores
async def test_a_process_that_starts_late_reads_all_of_a_long_stream(arena):
    cup, count = await create(arena, "alice", "bob", hosted=["alice"]), 2 * EVENTS_PER_READ + 5
    changes = (SetPrograms(cup, {"alice": f"{n:064x}"}) for n in range(count))
    await arena.ledger.execute([trusted("@cli:test", change, now()) for change in changes])
    await catch_up(arena.store)
    stream = await arena.another_ledger().streams.latest(f"tournament:{cup}")
    assert (stream.version, int(stream.state.digests["alice"], 16)) == (count + 1, count - 1)

    await arena.order(CancelTournament(cup))
    await catch_up(arena.store)
    assert await arena.sql("SELECT status FROM tournaments") == [("cancelled",)]
