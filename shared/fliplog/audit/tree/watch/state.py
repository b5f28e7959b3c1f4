"""What a watcher keeps on disk: the last good tree head, and the evidence of a conflict."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from fliplog.audit.tree.tiles import WIDTH, Tile, checked_subtrees, tiles_for
from fliplog.audit.tree.tree_head import TreeHead, read_key, read_signed_head, verifier_key
from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.runtime.output_files import replacing

MAX_FILE_BYTES = 1 << 20


@dataclass(frozen=True)
class SignedHead:
    """A signed tree head's text, the key that signed it, and what it says."""

    text: str
    key: bytes
    head: TreeHead

    @property
    def verifier_key(self) -> str:
        return verifier_key(self.head.origin, self.key)


@dataclass(frozen=True)
class WatchState:
    """The last good tree head, with the tiles of its `newest_leaves`."""

    signed: SignedHead
    tiles: dict[Tile, bytes]


class _SavedHead(JsonStruct, frozen=True):
    key: str
    checkpoint: str


class _StateFile(_SavedHead, frozen=True):
    format: Literal["fliplog-watch-1"]
    tiles: dict[str, bytes]


class _ConflictFile(JsonStruct, frozen=True):
    format: Literal["fliplog-conflict-1"]
    cause: str
    kept: _SavedHead
    served: _SavedHead


def newest_leaves(size: int) -> list[int]:
    """A leaf in each of the last two tiles. Their hashes show where a restore cut the tree."""
    return [index for index in (size - 1, size - 1 - WIDTH) if index >= 0]


def load(path: Path) -> WatchState | None:
    """Read and check a state file. None if it is missing or empty."""
    try:
        if not path.exists():
            return None
        if not path.is_file():
            raise UsageError(f"{path} is not a regular file.")
        with path.open("rb") as file:
            saved = file.read(MAX_FILE_BYTES)
        return _decode(saved) if saved else None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not a state file of `audit watch`: {error}.") from None


def save(path: Path, kept: WatchState) -> None:
    signed = kept.signed
    tiles = {tile.path: data for tile, data in sorted(kept.tiles.items())}
    _write(path, _StateFile(signed.verifier_key, signed.text, "fliplog-watch-1", tiles))


def save_conflict(state: Path, cause: str, kept: SignedHead, served: SignedHead) -> Path:
    """Write both tree heads beside the state file, under a name that no other pair has."""
    name = sha256((kept.text + served.text).encode()).hexdigest()[:16]
    path = state.with_name(f"{state.name}.conflict-{name}")
    saved = (_SavedHead(signed.verifier_key, signed.text) for signed in (kept, served))
    _write(path, _ConflictFile("fliplog-conflict-1", cause, *saved))
    return path


def _decode(saved: bytes) -> WatchState:
    state = msgspec.json.decode(saved, type=_StateFile)
    key = read_key(state.key)
    head = read_signed_head(state.checkpoint, key)
    wanted = tiles_for(head.size, newest_leaves(head.size))
    tiles = {tile: state.tiles.get(tile.path, b"") for tile in wanted}
    checked_subtrees(tiles, head.size, head.root)
    return WatchState(SignedHead(state.checkpoint, key, head), tiles)


def _write(path: Path, value: JsonStruct) -> None:
    """Replace a file atomically: after a crash it is whole, old or new."""
    try:
        with replacing(path.resolve()) as file:
            file.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
