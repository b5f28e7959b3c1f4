"""One check of a log: fetch its tree head, compare it with the kept one, and keep the newer."""

from pathlib import Path
from typing import Literal

from fliplog.audit.tree import merkle
from fliplog.audit.tree.tiles import HEIGHT, WIDTH, subtrees
from fliplog.audit.tree.tree_head import (
    TreeHead,
    TreeHeadError,
    log_id_of,
    read_key,
    read_signed_head,
)
from fliplog.audit.tree.watch import state
from fliplog.audit.tree.watch.remote import BadTilesError, RemoteLog, UnreachableError
from fliplog.audit.tree.watch.state import SignedHead, WatchState
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.wording import plural
from fliplog.errors import UsageError

Status = Literal[
    "first",
    "unchanged",
    "extended",
    "new_epoch",
    "unreachable",
    "bad_checkpoint",
    "bad_tiles",
    "forked",
    "shrunk",
    "restored",
    "other_key",
    "other_log",
]
UNDECIDED: tuple[Status, ...] = ("unreachable", "bad_checkpoint", "bad_tiles")
"""Failures that show nothing either way, and may pass. Every other failure is a conflict."""


class LostLeaves(JsonStruct, frozen=True):
    """How many kept leaves are no longer in their places. A cut far back is known only roughly."""

    at_least: int
    at_most: int


class Finding(JsonStruct, frozen=True):
    """What a check found. `origin`, `size` and `key` are those of the served tree head."""

    ok: bool
    status: Status
    message: str
    origin: str | None = None
    size: int | None = None
    key: str | None = None
    new_leaves: int | None = None
    lost_leaves: LostLeaves | None = None
    evidence: str | None = None


class _ConflictError(Exception):
    """The served tree head cannot follow the kept one."""

    def __init__(self, status: Status, cause: str, loss: LostLeaves | None = None) -> None:
        super().__init__(cause)
        self.status, self.loss = status, loss


async def check_log(log: RemoteLog, path: Path, given_key: bytes | None = None) -> Finding:
    """Check a log against the state file at `path`, which changes only if all is well.

    A given key outranks the one in the file. With neither, the server's key is trusted.
    """
    kept = state.load(path)
    trusted_key = given_key or (kept.signed.key if kept else None)
    try:
        served = await _fetch_head(log, trusted_key)
        try:
            _check_identity(kept, served, trusted_key)
            if kept:
                await _check_history(log, kept, served.head)
        except _ConflictError as conflict:
            return _report_conflict(conflict, path, kept, served)
        if kept is None or kept.signed != served:
            tiles = await log.tiles(served.head, state.newest_leaves(served.head.size))
            state.save(path, WatchState(served, tiles))
    except UnreachableError as error:
        return Finding(False, "unreachable", f"Cannot reach the log: {error}.")
    except TreeHeadError as error:
        return Finding(False, "bad_checkpoint", f"The server gave no valid tree head: {error}.")
    except BadTilesError as error:
        message = f"The server's tiles are bad, so its tree head cannot be checked: {error}."
        return Finding(False, "bad_tiles", message)
    return _report_progress(kept, served, given_key)


async def _fetch_head(log: RemoteLog, trusted_key: bytes | None) -> SignedHead:
    """The served tree head, under the trusted key or, failing that, the server's own."""
    text = await log.signed_head()
    key = trusted_key or read_key(await log.key())
    try:
        return SignedHead(text, key, read_signed_head(text, key))
    except TreeHeadError:
        if trusted_key is None:
            raise
    key = read_key(await log.key())
    return SignedHead(text, key, read_signed_head(text, key))


def _check_identity(kept: WatchState | None, served: SignedHead, trusted_key: bytes | None) -> None:
    log_id = log_id_of(served.head.origin)
    if kept and log_id != (kept_id := log_id_of(kept.signed.head.origin)):
        raise _ConflictError("other_log", f"This is another log: {log_id}, not {kept_id}.")
    if trusted_key and served.key != trusted_key:
        raise _ConflictError(
            "other_key",
            f"The tree head is signed by another key: {served.key.hex()}, not {trusted_key.hex()}.",
        )


async def _check_history(log: RemoteLog, kept: WatchState, new: TreeHead) -> None:
    old = kept.signed.head
    if old.size <= new.size and await root_at(log, new, old.size) == old.root:
        return
    if new.origin != old.origin:
        loss = await _measure_loss(log, kept, new)
        exact = loss.at_least == loss.at_most
        count = f"{loss.at_most}" if exact else f"between {loss.at_least} and {loss.at_most}"
        raise _ConflictError(
            "restored",
            f"The log was restored, as {new.origin}, and lost {count} of its {_leaves(old.size)}.",
            loss,
        )
    if new.size < old.size:
        raise _ConflictError("shrunk", f"The tree shrank from {_leaves(old.size)} to {new.size}.")
    raise _ConflictError(
        "forked",
        f"The log forked: its tree of {_leaves(new.size)} does not extend "
        f"the tree of {old.size} that it signed before.",
    )


async def root_at(log: RemoteLog, head: TreeHead, size: int) -> bytes:
    """The root that a signed tree had when it was of this size."""
    if size == head.size:
        return head.root
    if size == 0:
        return merkle.EMPTY_ROOT
    return merkle.root(size, subtrees(await log.tiles(head, [size - 1])))


async def _measure_loss(log: RemoteLog, kept: WatchState, new: TreeHead) -> LostLeaves:
    """Find where two trees part, by bisecting the sizes whose roots the kept tiles give."""
    old_size, old_subtree = kept.signed.head.size, subtrees(kept.tiles)
    sizes = sorted(
        {
            (tile.index * WIDTH + count) << HEIGHT * tile.level
            for tile in kept.tiles
            for count in range(tile.width + 1)
        }
    )
    shared, parted = 0, len(sizes) - 1  # The first size is 0, and the last the kept tree's.
    while parted - shared > 1:
        middle = (shared + parted) // 2
        size = sizes[middle]
        if size <= new.size and await root_at(log, new, size) == merkle.root(size, old_subtree):
            shared = middle
        else:
            parted = middle
    return LostLeaves(old_size - min(sizes[parted] - 1, new.size), old_size - sizes[shared])


def _report_conflict(
    conflict: _ConflictError, path: Path, kept: WatchState | None, served: SignedHead
) -> Finding:
    message, evidence = str(conflict), None
    if kept:
        try:
            evidence = str(state.save_conflict(path, message, kept.signed, served))
            message += f" Both signed tree heads are in {evidence}."
        except UsageError as error:
            message += f" {error} The served tree head was: {served.text!r}"
    head = served.head
    return Finding(
        False,
        conflict.status,
        message,
        head.origin,
        head.size,
        served.verifier_key,
        lost_leaves=conflict.loss,
        evidence=evidence,
    )


def _report_progress(
    kept: WatchState | None, served: SignedHead, given_key: bytes | None
) -> Finding:
    head = served.head
    new = head.size - (kept.signed.head.size if kept else 0)
    status: Status = "extended" if new else "unchanged"
    message = f"Consistent: {_leaves(head.size)}, {new} new."
    if kept is None:
        status, message = "first", f"Watching {head.origin} from {_leaves(head.size)}."
        if given_key is None:
            message += f" Its key is trusted from now on: {served.key.hex()}."
    else:
        if head.origin != kept.signed.head.origin:
            status = "new_epoch"
            message = f"The log began a new epoch, {head.origin}, and lost no kept leaf. {message}"
        if served.key != kept.signed.key:
            message += " The key that you gave replaces the kept one."
    return Finding(True, status, message, head.origin, head.size, served.verifier_key, new)


def _leaves(count: int) -> str:
    return plural(count, "leaf", "leaves")
