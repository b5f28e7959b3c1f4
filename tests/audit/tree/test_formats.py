"""The tree's hashes, tiles and signed notes."""

import pytest

from fliplog.audit.tree import merkle
from fliplog.audit.tree.tiles import (
    Tile,
    bundle,
    checked_subtrees,
    leaf_bytes,
    parse_path,
    read_bundle,
    subtrees,
    tiles_for,
)
from fliplog.audit.tree.tree_head import TreeHead, TreeHeadError, read_key, read_signed_head, sign
from tests.audit.tree.trees import KEY, ORIGIN, OTHER_KEY, Tree, hashes, public


def test_a_leaf_is_a_line_that_names_an_event():
    assert leaf_bytes("agent:ada", 12, b"\xab" * 32) == b"agent:ada 12 " + b"ab" * 32 + b"\n"


@pytest.mark.parametrize("size", [1, 2, 3, 7, 8, 255, 256, 257, 513])
def test_a_leafs_tiles_give_its_path_and_the_root_that_ends_with_it(size):
    tree = Tree(hashes(size))
    for index in {*range(0, size, 17), size - 1}:
        loaded = {tile: tree.tile(tile) for tile in tiles_for(size, [index])}
        subtree = checked_subtrees(loaded, size, tree.head.root)
        path = merkle.inclusion_path(index, size, subtree)
        assert merkle.root_from_path(hashes(size)[index], index, size, path) == tree.head.root
        assert merkle.root(index + 1, subtree) == merkle.root_of(hashes(size)[: index + 1])


@pytest.mark.parametrize(
    ("index", "path"), [(-1, [bytes(32)]), (2, [bytes(32)]), (0, []), (0, [bytes(31)])]
)
def test_a_path_that_cannot_fit_is_refused(index, path):
    with pytest.raises(ValueError, match=r"no leaf|must have"):
        merkle.root_from_path(bytes(32), index, 2, path)


def test_a_change_to_any_tile_is_found():
    tree = Tree(hashes(65_536 + 300))
    loaded = {tile: tree.tile(tile) for tile in tiles_for(tree.head.size, [5])}
    assert len(loaded) == 5
    for tile, data in loaded.items():
        with pytest.raises(ValueError, match="signed root"):
            changed = loaded | {tile: bytes(32) + data[32:]}
            checked_subtrees(changed, tree.head.size, tree.head.root)
        with pytest.raises(ValueError, match="bytes"):
            subtrees(loaded | {tile: data[1:]})


def test_the_partial_tiles_and_paths_are_those_of_the_specifications_examples():
    assert tiles_for(70_000) == {Tile(0, 273, 112), Tile(1, 1, 17), Tile(2, 0, 1)}
    assert Tile(3, 1_234_067, 8).path == "tile/3/x001/x234/067.p/8"
    assert parse_path("tile/3/x001/x234/067.p/8") == (Tile(3, 1_234_067, 8), False)
    assert parse_path(Tile(0, 1000).entries_path) == (Tile(0, 1000), True)


@pytest.mark.parametrize(
    "path", ["0/0", "00/000", "64/000", "0/x000/001", "0/001/002", "0/000.p/0", "0/000.p/256"]
)
def test_a_tile_has_only_one_path(path):
    with pytest.raises(ValueError, match="tile's"):
        parse_path(f"tile/{path}")


def test_an_entry_bundle_gives_each_leaf_after_its_length():
    assert bundle([b"a", b"bc"]) == b"\0\1a\0\2bc"
    assert read_bundle(b"\0\1a\0\2bc") == [b"a", b"bc"]
    with pytest.raises(ValueError, match="ends within"):
        read_bundle(b"\0\1a\0")


def test_a_note_with_any_character_changed_or_dropped_is_refused():
    tree = Tree(hashes(3))
    assert read_signed_head(tree.note, public(KEY)) == tree.head
    for at, char in enumerate(tree.note):
        for other in {"", "\n", "\r", " ", "=", "\ud800", chr(ord(char) ^ 1)} - {char}:
            with pytest.raises(TreeHeadError):
                read_signed_head(tree.note[:at] + other + tree.note[at + 1 :], public(KEY))


def test_a_witnesss_signature_is_ignored_and_does_not_stand_for_the_logs():
    head = TreeHead(ORIGIN, 1, bytes(32))
    witnessed = sign(head, OTHER_KEY)
    both = witnessed + sign(head, KEY).rpartition("\n\n")[2]
    assert read_signed_head(both, public(KEY)) == head
    with pytest.raises(TreeHeadError, match="no signature by this key"):
        read_signed_head(witnessed, public(KEY))


def test_a_key_is_read_from_hex_or_from_a_verifier_key():
    key = Tree(()).key
    assert read_key(f"{key}\n") == read_key(public(KEY).hex().upper()) == public(KEY)
    for wrong in ("", "ab" * 31, f"x{key}", key[:-4]):
        with pytest.raises(TreeHeadError, match="key"):
            read_key(wrong)
