"""The stored tree: what it takes in, in which order, and what leaves it as it is."""

import asyncio
import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from fliplog.audit.tree import merkle, reading
from fliplog.audit.tree.growth import grow, wait_for_tree
from fliplog.audit.verify import verify
from fliplog.bootstrap import open_database
from fliplog.domain.commands import AnnulMatch, RotateKey
from fliplog.errors import NewerEventError
from fliplog.projections.rebuild import rebuild
from fliplog.projector import tree_growth
from fliplog.projector.service import Projector
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect
from fliplog.store.queries import instances, tree
from fliplog.store.queries.instances import Instance
from tests.audit.tampering import finished_match, found
from tests.audit.tree.planting import append_raw, entries, leaf_keys, register_many
from tests.releases.restoring import each_release, restore, upgrade
from tests.releases.test_newer_events import append_newer
from tests.support.arena import RESIGN, SECRET, Arena, both_stores, move, on_postgres, until
from tests.support.command_line import fliplog


async def due_leaves(arena):
    """The leaves that the log calls for, worked out from the whole of it."""
    due, ended = set(), set()
    rows = await arena.sql("SELECT body FROM events ORDER BY stream_id, version")
    for (body,) in rows:
        event = json.loads(body)
        stream_id = event["streamId"]
        if event["type"] == "TournamentEnded":
            ended.add(stream_id)
        if (
            event["type"] in ("MatchEnded", "MatchAnnulled", "MatchLost")
            or stream_id.startswith(("agent:", "log:"))
            or stream_id in ended
        ):
            digest = hashlib.sha256(body.encode()).hexdigest()
            due.add(f"{stream_id} {event['version']} {digest}\n".encode())
    return due


@both_stores
async def test_outcomes_and_agents_are_leaves_and_moves_are_not(arena):
    match, live = await finished_match(arena), await arena.match()
    await arena.send("alice", live, move(2, 3))
    await arena.order(AnnulMatch("a test"), match)
    await arena.order(RotateKey("bob"))
    await arena.send("alice", None, {"type": "seek"})
    assert await wait_for_tree(arena.store, None)
    assert sorted(await entries(arena)) == sorted(await due_leaves(arena))
    last = len(await arena.events(match))
    assert {key for key in await leaf_keys(arena) if ":" not in key[0]} == {
        (match, last - 1),
        (match, last),
    }


@both_stores
@pytest.mark.parametrize("step", [1, 4000])
async def test_a_tournament_has_leaves_from_its_end_on(arena, step):
    story = ["TournamentCreated", "GameStarted", "GameEnded", "TournamentEnded"]
    await append_raw(arena, "tournament:over", [*story, "GameVoided", "GameStarted"])
    await append_raw(arena, "tournament:running", story[:3])
    while await grow(arena.store, step):
        pass
    assert [key for key in await leaf_keys(arena) if key[0].startswith("tournament:")] == [
        ("tournament:over", version) for version in (4, 5, 6)
    ]


@both_stores
async def test_racing_growers_make_one_tree_with_each_stream_in_order(arena, database_url):
    async def growing(store):
        while not writing.done():
            await grow(store, max_events=24)
        while await grow(store, max_events=24):
            pass
        await store.close()

    async def write():
        for round_ in range(6):
            await register_many(arena, 50, f"r{round_}")
            await arena.order(RotateKey("bob"))

    writing = asyncio.ensure_future(write())
    await asyncio.gather(writing, *(growing(connect(database_url)) for _ in range(3)))
    assert sorted(await entries(arena)) == sorted(await due_leaves(arena))
    bobs = [version for stream_id, version in await leaf_keys(arena) if stream_id == "agent:bob"]
    assert bobs == sorted(bobs) and len(bobs) >= 7
    assert await found(arena) == []


@both_stores
async def test_paths_lead_to_the_root_of_all_leaves_on_either_side_of_a_tiles_end(arena):
    await wait_for_tree(arena.store, None)
    for size in (255, 256, 257, 600):
        await register_many(arena, size - len(await entries(arena)), f"s{size}")
        await wait_for_tree(arena.store, None)
        hashes, keys = list(map(merkle.leaf_hash, await entries(arena))), await leaf_keys(arena)
        *head, paths = await reading.inclusion(arena.store, [keys[0], keys[-1], ("absent", 1)])
        assert head == [size, merkle.root_of(hashes)]
        assert paths.keys() == {keys[0], keys[-1]}
        for index, path in paths.values():
            assert merkle.root_from_path(hashes[index], index, size, path) == head[1]


@pytest.mark.slow
async def test_a_tree_with_a_second_level_of_stored_hashes_has_the_right_root(arena):
    await append_raw(arena, "log:filler", ["AgentRevoked"] * 65_600)
    await wait_for_tree(arena.store, None)
    assert await arena.store.read(tree.hash_counts) == {1: 256, 2: 1}
    head = await arena.store.read(reading.head)
    assert head.root == merkle.root_of(list(map(merkle.leaf_hash, await entries(arena))))


@both_stores
async def test_the_database_refuses_to_change_the_tree_and_rebuild_leaves_it(arena):
    await finished_match(arena)
    await register_many(arena, 256)
    await wait_for_tree(arena.store, None)
    before = await arena.store.read(reading.head), await arena.store.read(tree.progress)
    for table in ("tree_leaves", "tree_hashes"):
        for change in (f"UPDATE {table} SET number = number + 999", f"DELETE FROM {table}"):
            with pytest.raises(DBAPIError, match=f"{table} is append-only"):
                await arena.sql(change)
    async for _ in rebuild(arena.store):
        pass
    assert (await arena.store.read(reading.head), await arena.store.read(tree.progress)) == before


@both_stores
@each_release
async def test_a_released_database_has_its_history_taken_in(release, database_url):
    restore(release, database_url)
    upgrade(release)
    async with open_database(load_settings()) as database:
        arena = Arena(database)
        due = await due_leaves(arena)
        assert any(leaf.startswith(b"tournament:") for leaf in due)

        async def taken_in():
            return set(await entries(arena)) == due

        async with arena.running("projector"):
            await until(taken_in)
        assert (await verify(arena.store, database.identity)).faults == []


@both_stores
async def test_the_tree_stops_before_an_event_of_a_newer_release(arena):
    match = await arena.match()
    await append_newer(arena, match, "MatchAdjourned", 1)
    with pytest.raises(NewerEventError, match="MatchAdjourned"):
        await wait_for_tree(arena.store, None)
    assert not await wait_for_tree(arena.store, 60)
    cursors = (await arena.store.read(tree.progress)).values()
    assert sum(at.appended - at.taken for at in cursors) == 1


async def test_a_wait_for_a_projector_is_for_results_only_and_ends_in_time(arena):
    await wait_for_tree(arena.store, None)
    await arena.store.write(instances.announce, Instance("projector", "busy", now() + 60_000))
    match = await arena.match()
    await arena.send("alice", match, move(2, 3))
    assert await wait_for_tree(arena.store, 0)
    await arena.send("bob", match, RESIGN)
    assert not await wait_for_tree(arena.store, 0.05)
    assert match not in dict(await leaf_keys(arena))


@on_postgres
async def test_the_projectors_role_grows_the_tree_and_the_gateways_does_not_try(
    arena, database_url
):
    roles = Path(__file__).parents[3] / "deploy" / "roles.sql"
    psql = ["psql", "-qX", "-v", "ON_ERROR_STOP=1", "-f", roles, database_url]
    await asyncio.to_thread(subprocess.run, psql, check=True, capture_output=True)
    await register_many(arena, 256)
    for role, grows in (("fliplog_gateway", False), ("fliplog_projector", True)):
        store = connect(str(make_url(database_url).set(username=role)))
        assert await wait_for_tree(store, 60) == grows
        await store.close()
        assert bool(await leaf_keys(arena)) == grows


async def test_status_shows_the_trees_size_and_lag(arena):
    await wait_for_tree(arena.store, None)
    await arena.match()
    figures = fliplog("status", "--json", exits=1).json()["figures"]
    assert (figures["treeLeaves"], figures["treeLag"]) == (len(await entries(arena)), 1)


@pytest.mark.slow
async def test_trouble_with_the_tree_is_a_warning_and_projection_goes_on(arena):
    await arena.sql("ALTER TABLE tree_leaves RENAME TO away")
    life, identity = Lifetime(), arena.database.identity
    projector = Projector(arena.store, MemoryQueue(identity.partitions), identity, SECRET)
    running = asyncio.ensure_future(projector.run(life))
    await until(lambda: "tree_leaves" in life.warnings.get(tree_growth.TASK, ""))
    await arena.match()
    await until(lambda: arena.sql("SELECT * FROM turns"))
    assert not life.not_ready
    await arena.sql("ALTER TABLE away RENAME TO tree_leaves")
    await until(lambda: not life.warnings)
    assert await leaf_keys(arena)
    life.stop()
    await running
