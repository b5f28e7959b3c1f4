"""The Merkle tree of RFC 6962: hashes, roots and inclusion paths."""

from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha256

HASH_SIZE = 32
EMPTY_ROOT = sha256().digest()

Subtree = Callable[[int, int], bytes]
"""Given a level and an index, the hash of the 2**level leaves from index * 2**level on."""


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\x00" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\x01" + left + right).digest()


def root_of(hashes: Sequence[bytes]) -> bytes:
    """The root of the tree whose leaves have these hashes."""
    if not hashes:
        return EMPTY_ROOT
    row = list(hashes)
    while len(row) > 1:
        parents = [node_hash(row[at], row[at + 1]) for at in range(0, len(row) - 1, 2)]
        if len(row) % 2:
            parents.append(row[-1])
        row = parents
    return row[0]


def root(size: int, subtree: Subtree) -> bytes:
    """The root of the tree of the first `size` leaves."""
    return _range_hash(0, size, subtree) if size else EMPTY_ROOT


def inclusion_path(index: int, size: int, subtree: Subtree) -> list[bytes]:
    """The hashes that lead from leaf `index` to the root, from the leaf upward."""
    return inclusion_paths([index], size, subtree)[0]


def inclusion_paths(indexes: Sequence[int], size: int, subtree: Subtree) -> list[list[bytes]]:
    """The `inclusion_path` of each leaf. What several paths share is worked out once."""
    height = (size - 1).bit_length()

    @cache
    def path_from(level: int, index: int) -> list[bytes]:
        if level == height:
            return []
        above, sibling = path_from(level + 1, index >> 1), _sibling(level, index, size)
        return [_range_hash(*sibling, subtree), *above] if sibling else above

    for index in indexes:
        _require_leaf(index, size)
    return [path_from(0, index) for index in indexes]


def root_from_path(leaf_hash: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes:
    """The root that an inclusion path leads to. Raises ValueError if the path cannot fit."""
    siblings = _siblings(index, size)
    if len(path) != len(siblings):
        raise ValueError(
            f"the path of leaf {index} in a tree of {size} must have {len(siblings)} hashes, "
            f"not {len(path)}"
        )
    node = leaf_hash
    for (start, _), sibling in zip(siblings, path, strict=True):
        if len(sibling) != HASH_SIZE:
            raise ValueError(f"a hash of a path must have {HASH_SIZE} bytes, not {len(sibling)}")
        node = node_hash(sibling, node) if start < index else node_hash(node, sibling)
    return node


def _siblings(index: int, size: int) -> list[tuple[int, int]]:
    """The range of leaves under each sibling on a leaf's path, from the leaf upward."""
    _require_leaf(index, size)
    levels = range((size - 1).bit_length())
    return [leaves for level in levels if (leaves := _sibling(level, index >> level, size))]


def _sibling(level: int, index: int, size: int) -> tuple[int, int] | None:
    """The range of leaves under a node's sibling. A node at the tree's right edge may have none."""
    start = (index ^ 1) << level
    return (start, min(start + (1 << level), size)) if start < size else None


def _require_leaf(index: int, size: int) -> None:
    if not 0 <= index < size:
        raise ValueError(f"a tree of {size} leaves has no leaf {index}")


def _range_hash(start: int, end: int, subtree: Subtree) -> bytes:
    """The hash of the node over these leaves: a complete subtree, then whatever is left."""
    level = (end - start).bit_length() - 1
    left = subtree(level, start >> level)
    middle = start + (1 << level)
    return left if middle == end else node_hash(left, _range_hash(middle, end, subtree))
