"""The results tree over HTTP: its checkpoint, its key and its tiles."""

import pytest

from fliplog.audit.tree import merkle, tiles, tree_head
from fliplog.audit.tree.growth import wait_for_tree
from fliplog.store.queries import identity
from tests.audit.tree.planting import entries, leaf_keys, register_many
from tests.support.arena import RESIGN, both_stores
from tests.support.over_http import gateway, problem

pytestmark = pytest.mark.server


@both_stores
async def test_anyone_gets_a_signed_checkpoint_that_has_the_match_that_just_ended(arena):
    async with gateway(arena, "projector") as http:
        key = await http.get("/v1/log/key")
        match = await arena.match()
        await http.act("alice", match, RESIGN)
        answer = await http.get("/v1/log/checkpoint")
        released_key = (await http.get("/v1/checkpoint/key")).json()["key"]
    assert answer.headers["content-type"] == "text/plain; charset=utf-8"
    assert answer.headers["cache-control"] == "no-store"
    assert tree_head.read_key(key.text).hex() == released_key
    head, log = (
        tree_head.read_signed_head(answer.text, bytes.fromhex(released_key)),
        arena.database.identity,
    )
    assert head.origin == key.text.partition("+")[0] == f"fliplog/{log.log_id}/{log.epoch}"
    hashes = list(map(merkle.leaf_hash, await entries(arena)))
    assert (head.size, head.root) == (len(hashes), merkle.root_of(hashes))
    assert match in dict(await leaf_keys(arena))


@both_stores
async def test_tiles_and_bundles_are_served_at_any_size_that_the_tree_has_had(arena):
    await register_many(arena, 300)
    await wait_for_tree(arena.store, None)
    leaves = await entries(arena)
    hashes, rest = list(map(merkle.leaf_hash, leaves)), len(leaves) - 256
    served = {
        "0/000": b"".join(hashes[:256]),
        "0/000.p/7": b"".join(hashes[:7]),
        f"0/001.p/{rest}": b"".join(hashes[256:]),
        "1/000.p/1": merkle.root_of(hashes[:256]),
        "entries/000": tiles.bundle(leaves[:256]),
        "entries/001.p/2": tiles.bundle(leaves[256:258]),
    }
    beyond = ["0/001", f"0/001.p/{rest + 1}", "1/000.p/2", "2/000.p/1", "entries/002.p/1"]
    far = ["63/000", "0/" + "x999/" * 5 + "999"]
    misspelt = ["0/0", "00/000", "0/x000/000", "0/000.p/0", "0/000.p/07", "0/000.p/256", "%00"]
    async with gateway(arena) as http:
        for path, data in served.items():
            answer = await http.get(f"/v1/log/tile/{path}")
            assert (answer.status_code, answer.content) == (200, data), path
            assert answer.headers["content-type"] == "application/octet-stream"
            assert answer.headers["cache-control"] == "no-store"
        for path in beyond + far + misspelt:
            assert problem(await http.get(f"/v1/log/tile/{path}")) == (404, "not_found"), path


async def test_a_log_that_went_back_is_not_signed_under_its_old_name(arena):
    log = arena.database.identity
    async with gateway(arena) as http:
        note = identity.rollback_key(log.log_id, log.epoch)
        await arena.store.write(
            lambda c: c.exec_driver_sql("INSERT INTO meta VALUES (?, 'an event')", (note,))
        )
        assert problem(await http.get("/v1/log/checkpoint")) == (503, "unavailable")
