"""Reading the stored results tree: its head, its tiles, and the paths of its leaves."""

from collections.abc import Iterable, Sequence

from lru import LRU
from sqlalchemy import Connection

from fliplog.audit.tree import merkle, tiles
from fliplog.audit.tree.tiles import HEIGHT, WIDTH, Tile, leaf_bytes
from fliplog.audit.tree.tree_head import TreeHead, origin_of
from fliplog.errors import UsageError
from fliplog.store.contract import Store
from fliplog.store.queries import identity, tree

Paths = dict[tuple[str, int], tuple[int, list[bytes]]]
"""By stream id and version: a leaf's index, and its inclusion path."""
_MAX_TILES_KEPT = 64


class DamagedTreeError(UsageError):
    """The stored tree lacks part of a tile that its size says it has."""

    def __init__(self, tile: Tile) -> None:
        super().__init__(f"The results tree is damaged at {tile.path}. Run: fliplog audit verify")


class PathFinder:
    """Finds inclusion paths in the tree as it was at one size. It keeps the tiles used lately."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._tiles: LRU[tuple[int, int], merkle.Subtree] = LRU(_MAX_TILES_KEPT)

    def paths(self, connection: Connection, leaves: Sequence[tuple[str, int]]) -> Paths:
        """The paths of those of these leaves that the tree had."""

        def subtree(level: int, index: int) -> bytes:
            place = level // HEIGHT, (index << level % HEIGHT) // WIDTH
            if place not in self._tiles:
                tile = Tile(*place, tiles.width_in(self._size, *place))
                self._tiles[place] = tiles.subtrees({tile: b"".join(_hashes(connection, tile))})
            return self._tiles[place](level, index)

        found = [leaf for leaf in tree.find_leaves(connection, leaves) if leaf.number < self._size]
        paths = merkle.inclusion_paths([leaf.number for leaf in found], self._size, subtree)
        return {
            (leaf.stream_id, leaf.version): (leaf.number, path)
            for leaf, path in zip(found, paths, strict=True)
        }


async def inclusion(
    store: Store, leaves: Sequence[tuple[str, int]], size: int | None = None
) -> tuple[int, bytes, Paths]:
    """The tree's size and root, and the paths of those of these leaves that it has.

    Given an earlier `size`, the answer is that of the tree as it was then.
    """
    return await store.read(_inclusion, leaves, size)


def head(connection: Connection) -> TreeHead:
    """The tree's present head, under the present epoch's name."""
    size, root, _ = _inclusion(connection, ())
    log = identity.read(connection)
    return TreeHead(origin_of(log.log_id, log.epoch), size, root)


def tile_bytes(connection: Connection, tile: Tile, entries: bool = False) -> bytes | None:
    """A tile's hashes, or its entry bundle. None if the tree has not grown that far."""
    if tile.width > tiles.width_in(tree.size(connection), tile.level, tile.index):
        return None
    if entries:
        return tiles.bundle(_entries(connection, tile))
    return b"".join(_hashes(connection, tile))


def root_of_tile(connection: Connection, tile: Tile) -> bytes:
    """The root over a tile's hashes. That of a full tile is stored one level up."""
    return merkle.root_of(_hashes(connection, tile))


def _inclusion(
    connection: Connection, leaves: Sequence[tuple[str, int]], size: int | None = None
) -> tuple[int, bytes, Paths]:
    # Whoever reads a root signs it, and a log that went back would fork under its old name.
    if rollback := identity.find_rollback(connection):
        raise rollback
    size = tree.size(connection) if size is None else size
    partial = {tile: b"".join(_hashes(connection, tile)) for tile in tiles.tiles_for(size)}
    root = merkle.root(size, tiles.subtrees(partial))
    return size, root, PathFinder(size).paths(connection, leaves)


def _hashes(connection: Connection, tile: Tile) -> list[bytes]:
    if tile.level == 0:
        return [merkle.leaf_hash(entry) for entry in _entries(connection, tile)]
    start = tile.index * WIDTH
    found = tree.hashes(connection, tile.level, start, start + tile.width)
    if len(found) != tile.width or any(len(each) != merkle.HASH_SIZE for each in found):
        raise DamagedTreeError(tile)
    return found


def _entries(connection: Connection, tile: Tile) -> Iterable[bytes]:
    start = tile.index * WIDTH
    found = tree.leaves(connection, start, start + tile.width)
    if len(found) != tile.width:
        raise DamagedTreeError(tile)
    return (leaf_bytes(leaf.stream_id, leaf.version, leaf.digest) for leaf in found)
