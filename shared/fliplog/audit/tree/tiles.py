"""Tiles and entry bundles, the pieces in which a tree is served (c2sp.org/tlog-tiles).

A tile is a run of up to 256 hashes. At level 0 they are leaves' hashes, and at each level above
they are the roots of the full tiles below.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from fliplog.audit.tree.merkle import HASH_SIZE, Subtree, node_hash, root, root_of

HEIGHT = 8
WIDTH = 1 << HEIGHT
MAX_LEVEL = 63

_PATH = re.compile(
    r"tile/(?P<level>entries|0|[1-9][0-9]?)/(?P<index>(?!x000)(?:x[0-9]{3}/){0,5}[0-9]{3})"
    r"(?:\.p/(?P<width>[1-9][0-9]{0,2}))?"
)


@dataclass(frozen=True, order=True)
class Tile:
    """The first `width` hashes of tile number `index` at a level."""

    level: int
    index: int
    width: int = WIDTH

    @property
    def path(self) -> str:
        """Where the hashes are served, such as `tile/0/x001/234.p/5`."""
        return f"tile/{self.level}/{self._name}"

    @property
    def entries_path(self) -> str:
        """Where the leaves of a tile at level 0 are served."""
        return f"tile/entries/{self._name}"

    @property
    def _name(self) -> str:
        *groups, last = f"{self.index:03,}".split(",")
        name = "".join(f"x{group:0>3}/" for group in groups) + f"{last:0>3}"
        return name if self.width == WIDTH else f"{name}.p/{self.width}"


def parse_path(path: str) -> tuple[Tile, bool]:
    """The tile at `tile/…`, and whether its entries are meant. Raises ValueError for any other."""
    found = _PATH.fullmatch(path)
    if found is None:
        raise ValueError("a tile's path is tile/LEVEL/INDEX[.p/WIDTH], such as tile/0/x001/234.p/5")
    entries = found["level"] == "entries"
    level = 0 if entries else int(found["level"])
    if level > MAX_LEVEL:
        raise ValueError(f"a tile's level is at most {MAX_LEVEL}")
    if found["width"] and int(found["width"]) >= WIDTH:
        raise ValueError(f"a partial tile's width is at most {WIDTH - 1}")
    index = int(found["index"].replace("x", "").replace("/", ""))
    return Tile(level, index, int(found["width"] or WIDTH)), entries


def width_in(size: int, level: int, index: int) -> int:
    """How many hashes a tile has in a tree of `size` leaves; 0 if the tree does not reach it."""
    return max(0, min(WIDTH, (size >> HEIGHT * level) - index * WIDTH))


def tiles_for(size: int, indexes: Iterable[int] = ()) -> set[Tile]:
    """The tiles needed for the root of a tree of `size` leaves, and for these leaves' paths."""
    tiles = set()
    leaves = {size, *indexes}  # The place after the last leaf lies in the partial tiles.
    for level in range((size.bit_length() + HEIGHT - 1) // HEIGHT):
        for index in {leaf >> HEIGHT * (level + 1) for leaf in leaves}:
            if width := width_in(size, level, index):
                tiles.add(Tile(level, index, width))
    return tiles


def subtrees(loaded: Mapping[Tile, bytes]) -> Subtree:
    """The hashes of complete subtrees, worked out from these tiles, each only once."""
    hashes = {}
    for tile, data in sorted(loaded.items()):  # Of two widths, the greater is kept.
        if len(data) != tile.width * HASH_SIZE:
            raise ValueError(f"{tile.path} has {len(data)} bytes, not {tile.width * HASH_SIZE}")
        hashes[tile.level, tile.index] = data

    @cache
    def subtree(level: int, index: int) -> bytes:
        if level % HEIGHT:
            return node_hash(subtree(level - 1, 2 * index), subtree(level - 1, 2 * index + 1))
        tile_index, at = divmod(index, WIDTH)
        found = hashes[level // HEIGHT, tile_index][at * HASH_SIZE : (at + 1) * HASH_SIZE]
        if not found:
            raise KeyError((level, index))
        return found

    return subtree


def checked_subtrees(loaded: Mapping[Tile, bytes], size: int, signed_root: bytes) -> Subtree:
    """As `subtrees`, for untrusted tiles that `tiles_for` named. Raises ValueError for a wrong one.

    The root vouches for the partial tiles, and each tile for the full ones below it.
    """
    subtree = subtrees(loaded)
    if root(size, subtree) != signed_root:
        raise ValueError("the partial tiles do not lead to the signed root")
    for tile, data in sorted(loaded.items(), reverse=True):
        if tile.width < WIDTH:
            continue
        if root_of(split_hashes(data)) != subtree(HEIGHT * (tile.level + 1), tile.index):
            raise ValueError(f"{tile.path} does not lead to the signed root")
    return subtree


def split_hashes(data: bytes) -> list[bytes]:
    """A tile's bytes as its hashes."""
    return [data[at : at + HASH_SIZE] for at in range(0, len(data), HASH_SIZE)]


def leaf_bytes(stream_id: str, version: int, digest: bytes) -> bytes:
    """The leaf of an event. `digest` is its bytes' SHA-256, which covers all events before it."""
    return f"{stream_id} {version} {digest.hex()}\n".encode()


def bundle(leaves: Iterable[bytes]) -> bytes:
    """An entry bundle: each leaf after its length in two bytes, big-endian."""
    return b"".join(len(leaf).to_bytes(2) + leaf for leaf in leaves)


def read_bundle(data: bytes) -> list[bytes]:
    """The leaves in an entry bundle. Raises ValueError if it is cut short."""
    leaves = []
    at = 0
    while at < len(data):
        end = at + 2 + int.from_bytes(data[at : at + 2])
        if end > len(data):
            raise ValueError("the entry bundle ends within an entry")
        leaves.append(data[at + 2 : end])
        at = end
    return leaves
