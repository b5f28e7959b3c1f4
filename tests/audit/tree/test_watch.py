"""What a watcher makes of honest, broken and dishonest servers."""

import asyncio
import json
import os
from pathlib import Path

import pytest

from fliplog.audit.tree.tree_head import origin_of, read_key, read_signed_head
from fliplog.audit.tree.watch.check import LostLeaves, check_log
from fliplog.errors import UsageError
from tests.audit.tree.trees import KEY, OTHER_KEY, Tree, hashes, public

NEXT_EPOCH = origin_of("abc", "2")


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


async def check(tree, state, key=None):
    async with tree.served() as log:
        return await check_log(log, state, key)


async def test_a_growing_tree_is_followed_across_tiles_with_few_requests(state):
    assert (await check(Tree(()), state)).status == "first"
    before = 0
    for size in (1, 255, 256, 257, 513, 65_535, 65_536, 65_537):
        tree = Tree(hashes(65_537)[:size])
        found = await check(tree, state)
        assert (found.ok, found.status, found.new_leaves) == (True, "extended", size - before)
        assert len(tree.asked) <= 10
        before = size
    tree.asked.clear()
    assert (await check(tree, state)).status == "unchanged"
    assert tree.asked == ["checkpoint"]


def rewritten(size, index):
    return (*hashes(size)[:index], bytes(32), *hashes(size)[index + 1 :])


@pytest.mark.parametrize(
    ("status", "words", "tree"),
    [
        ("forked", "does not extend", Tree(rewritten(300, 7))),
        ("forked", "does not extend", Tree(rewritten(600, 0))),
        ("forked", "does not extend", Tree(rewritten(600, 299))),
        ("shrunk", "from 300 leaves to 299", Tree(hashes(299))),
        ("other_key", public(OTHER_KEY).hex(), Tree(hashes(301), key=OTHER_KEY)),
        ("other_log", "xyz, not abc", Tree(hashes(301), origin_of("xyz", "1"))),
        ("other_log", "xyz, not abc", Tree(hashes(301), origin_of("xyz", "1"), OTHER_KEY)),
        ("restored", "lost 10 of its 300 leaves", Tree(hashes(290), NEXT_EPOCH)),
    ],
)
async def test_a_conflict_is_named_and_both_checkpoints_are_kept(state, status, words, tree):
    honest = Tree(hashes(300))
    await check(honest, state)
    before = state.read_bytes()

    found = await check(tree, state)

    assert (found.ok, found.status) == (False, status)
    assert words in found.message
    assert state.read_bytes() == before
    evidence = json.loads(Path(found.evidence).read_text())
    for side, signer in (("kept", honest), ("served", tree)):
        note = evidence[side]
        assert read_signed_head(note["checkpoint"], read_key(note["key"])) == signer.head


@pytest.mark.parametrize(
    ("size", "cut", "added", "loss"),
    [
        (1, 0, 0, LostLeaves(1, 1)),
        (5, 0, 9, LostLeaves(5, 5)),
        (256, 255, 1, LostLeaves(1, 1)),
        (1025, 769, 500, LostLeaves(256, 256)),
        (1025, 300, 900, LostLeaves(514, 769)),
        (1025, 300, 1, LostLeaves(724, 769)),
        (65_537, 65_500, 99, LostLeaves(37, 37)),
    ],
)
async def test_a_restores_loss_is_counted_even_if_the_tree_grew_since(
    state, size, cut, added, loss
):
    await check(Tree(hashes(size)), state)
    found = await check(Tree(hashes(size)[:cut] + hashes(added, "later"), NEXT_EPOCH), state)
    assert (found.status, found.lost_leaves) == ("restored", loss)


async def test_a_new_epoch_that_lost_nothing_is_announced_and_followed(state):
    await check(Tree(hashes(3)), state)
    found = await check(Tree(hashes(4), NEXT_EPOCH), state)
    assert (found.ok, found.status, found.new_leaves) == (True, "new_epoch", 1)
    assert NEXT_EPOCH in found.message
    assert (await check(Tree(hashes(4), NEXT_EPOCH), state)).status == "unchanged"


async def endless():
    while True:
        yield bytes(4096)


@pytest.mark.parametrize(
    ("name", "answer", "status"),
    [
        ("checkpoint", 503, "unreachable"),
        ("checkpoint", 404, "bad_checkpoint"),
        ("checkpoint", b"<html>\xff", "bad_checkpoint"),
        ("checkpoint", Tree(hashes(600)).note.replace("\n600", "\n601").encode(), "bad_checkpoint"),
        ("checkpoint", endless, "bad_checkpoint"),
        ("tile/0/001", 429, "unreachable"),
        ("tile/0/001", 404, "bad_tiles"),
        ("tile/0/001", bytes(8192), "bad_tiles"),
        ("tile/0/001", b"short", "bad_tiles"),
        ("tile/1/000.p/2", bytes(64), "bad_tiles"),
        ("tile/0/001", endless, "bad_tiles"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
async def test_a_broken_server_is_not_accused_of_a_fork(state, name, answer, status):
    await check(Tree(hashes(300)), state)
    before, tree = state.read_bytes(), Tree(hashes(600))
    tree.answers[name] = answer() if callable(answer) else answer
    found = await check(tree, state)
    assert (found.ok, found.status) == (False, status)
    assert (state.read_bytes(), list(state.parent.iterdir())) == (before, [state])


async def test_a_fork_cannot_hide_behind_the_honest_trees_tiles(state):
    await check(Tree(hashes(300)), state)
    tree = Tree(hashes(600))
    tree.answers["checkpoint"] = Tree(rewritten(600, 7)).note.encode()
    assert (await check(tree, state)).status == "bad_tiles"


async def test_an_answer_that_never_ends_is_given_up(state):
    async def stalled():
        yield b"f"
        await asyncio.Event().wait()

    tree = Tree(hashes(1))
    tree.answers["checkpoint"] = stalled()
    async with tree.served(timeout_seconds=0.01) as log:
        assert (await check_log(log, state)).status == "unreachable"


async def test_a_given_key_outranks_the_servers_and_the_kept_one(state):
    assert (await check(Tree(hashes(2)), state, public(OTHER_KEY))).status == "other_key"
    assert not state.exists()
    assert (await check(Tree(hashes(2)), state, public(KEY))).status == "first"
    forked = Tree(rewritten(3, 0), key=OTHER_KEY)
    assert (await check(forked, state, public(OTHER_KEY))).status == "forked"
    rekeyed = Tree(hashes(3), key=OTHER_KEY)
    assert "replaces the kept one" in (await check(rekeyed, state, public(OTHER_KEY))).message
    assert (await check(rekeyed, state)).status == "unchanged"


@pytest.mark.parametrize(("old", "new"), [("{", "["), ("\\n3\\n", "\\n2\\n"), ("tile/0", "tile/1")])
async def test_a_damaged_state_file_is_refused_and_left_alone(state, old, new):
    await check(Tree(hashes(3)), state)
    damaged = state.read_text().replace(old, new)
    state.write_text(damaged)
    with pytest.raises(UsageError, match="not a state file"):
        await check(Tree(hashes(4)), state)
    assert state.read_text() == damaged


async def test_a_full_disk_spoils_no_state_and_hides_no_fork(state, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    await check(Tree(hashes(3)), state)
    before = state.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(UsageError, match="No space left"):
        await check(Tree(hashes(4)), state)
    forked = Tree(rewritten(3, 0))
    found = await check(forked, state)
    assert found.status == "forked"
    assert repr(forked.note) in found.message
    assert (state.read_bytes(), list(state.parent.iterdir())) == (before, [state])
