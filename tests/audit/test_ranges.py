import pytest

from fliplog.audit import verify
from fliplog.projections.follow import catch_up
from tests.support.arena import RESIGN, both_stores

pytestmark = pytest.mark.slow


@both_stores
async def test_several_processes_find_what_one_finds(arena, database_url):
    matches = sorted([await arena.match(opening="f5d6") for _ in range(12)])
    await arena.ledger.execute([arena.entry("bob", match, RESIGN) for match in matches])
    await catch_up(arena.store)
    await arena.sql(f"UPDATE matches SET board = '' WHERE match_id IN {(matches[0], matches[7])}")
    alone = await verify.verify(arena.store, arena.database.identity)
    sizes = verify.BatchSizes(range=9, parallel_above=0)
    shared = await verify.verify(
        arena.store, arena.database.identity, url=database_url, sizes=sizes
    )
    assert shared == alone
    assert [fault.stream_id for fault in shared.faults] == [matches[0], matches[7]]
    assert (shared.matches, shared.events) == (12, 12 * 5 + 7)
