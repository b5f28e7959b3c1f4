"""One run of a mirror: fetch the signed heads, download up to them, check, and accept."""

from collections.abc import Callable
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec

from fliplog.audit.mirror.accepting import accept
from fliplog.audit.mirror.download import Download
from fliplog.audit.mirror.faults import CONFLICTS, FaultKind, MirrorError, place
from fliplog.audit.mirror.folder import open_mirror, start_afresh
from fliplog.audit.mirror.kept import Bookmark, SignedHeads, find_kept, find_unchecked
from fliplog.audit.mirror.source import fetch_signed
from fliplog.audit.tree.watch.check import root_at
from fliplog.audit.tree.watch.remote import BadTilesError, RemoteLog, UnreachableError
from fliplog.domain.json_struct import JsonStruct
from fliplog.protocol.envelope import FIRST_LOG_HASH
from fliplog.runtime.output_files import replacing

_HEADLINES: dict[FaultKind, str] = {
    "altered": "An event was altered. ",
    "missing": "An event is missing. ",
    "reordered": "Events were reordered. ",
    "forked": "The log forked. ",
    "shrunk": "The log went back, as after a restore that was not recorded. ",
    "restored": "The log was restored from a backup. ",
}

_Progress = Callable[[str, int, int], None]


class MirrorReport(JsonStruct, frozen=True, omit_defaults=True):
    """How a run ended. `pendingLeaves` are signed in the log, but not yet in the results tree."""

    ok: bool
    status: Literal["first", "unchanged", "extended", "new_epoch"] | FaultKind
    message: str
    origin: str | None = None
    key: str | None = None
    events: int | None = None
    new_events: int | None = None
    leaves: int | None = None
    pending_leaves: int | None = None


async def update_mirror(
    log: RemoteLog, folder: Path, given_key: bytes | None, progress: _Progress
) -> MirrorReport:
    """Bring the copy in a folder up to the arena's signed heads, or else leave it as it was.

    A given key outranks the kept one. With neither, the server's key is trusted.
    """
    try:
        served = await fetch_signed(log)
        if given_key:
            _check_key(served, given_key.hex())
        try:
            return await _update(log, folder, served, bool(given_key), progress)
        except _StaleDownloadError:
            return await _update(log, folder, served, bool(given_key), progress)
    except MirrorError as error:
        return _failure(error.kind, _HEADLINES.get(error.kind, "") + str(error))
    except BadTilesError as error:
        return _failure("bad_tiles", f"The server's tiles are bad: {error}.")
    except UnreachableError as error:
        return _failure("unreachable", f"Cannot reach the log: {error}.")


class _StaleDownloadError(Exception):
    """A fault that may lie in what an earlier run downloaded, which has now been discarded."""


async def _update(
    log: RemoteLog, folder: Path, served: SignedHeads, is_key_given: bool, progress: _Progress
) -> MirrorReport:
    async with open_mirror(folder, served.checkpoint) as connection:
        kept, unchecked = find_kept(connection), find_unchecked(connection)
        if kept and not is_key_given:
            _check_key(served, kept.signed.checkpoint.key)
        beginning = Bookmark(None, [(0, FIRST_LOG_HASH)] * len(served.heads))
        start = kept.bookmark if kept else unchecked or beginning
        try:
            if kept:
                await _check_extends(log, kept.signed, served)
            with closing(Download(connection, start, served.heads, is_first=not kept)) as download:
                await download.fetch_events(log, progress)
                pending = await accept(connection, log, download, served)
        except MirrorError as error:
            if not kept:
                start_afresh(connection, folder, served.checkpoint)
                if unchecked:
                    raise _StaleDownloadError from None
            elif error.kind in CONFLICTS:
                raise _with_evidence(error, folder, kept.signed, served) from None
            raise
    return _success(kept.signed if kept else None, served, pending, is_key_given)


def _check_key(served: SignedHeads, trusted: str) -> None:
    if (key := served.checkpoint.key) != trusted:
        raise MirrorError("other_key", f"The log is signed by another key: {key}, not {trusted}.")


async def _check_extends(log: RemoteLog, old: SignedHeads, new: SignedHeads) -> None:
    """Check as much as the signed heads alone can show: that the log and its tree only grew."""
    for partition, (held, signed) in enumerate(zip(old.heads, new.heads, strict=True)):
        where = place(partition, held[0])
        if signed[0] < held[0]:
            raise MirrorError("shrunk", f"The copy has {where}, which now ends at {signed[0]}.")
        if signed[0] == held[0] and signed != held:
            raise MirrorError("forked", f"It signed another history up to {where}.")
    size = old.tree.size
    if new.tree.size < size:
        raise MirrorError("shrunk", f"Its tree shrank from {size} leaves to {new.tree.size}.")
    if await root_at(log, new.tree, size) != old.tree.root:
        raise MirrorError("forked", f"Its tree does not extend the copy's {size} leaves.")


def _with_evidence(
    error: MirrorError, folder: Path, kept: SignedHeads, served: SignedHeads
) -> MirrorError:
    """Save both sides of a conflict. One that comes with a new epoch is a restore."""
    cause = str(error)
    name = sha256(repr((kept.heads, served.heads, served.tree)).encode()).hexdigest()[:16]
    with suppress(OSError):
        with replacing(path := folder / f"conflict-{name}.json") as file:
            file.write(msgspec.json.encode({"cause": cause, "kept": kept, "served": served}))
        cause += f" What it signed then and now is in {path}."
    if served.checkpoint.epoch == kept.checkpoint.epoch:
        return MirrorError(error.kind, cause)
    return MirrorError("restored", f"{cause} To follow the restored log, give a new folder.")


def _failure(kind: FaultKind, cause: str) -> MirrorReport:
    return MirrorReport(False, kind, f"{cause} Nothing was added to the copy.")


def _success(
    old: SignedHeads | None, new: SignedHeads, pending: int, is_key_given: bool
) -> MirrorReport:
    tree, key, events = new.tree, new.checkpoint.key, sum(end for end, _ in new.heads)
    added = events - (sum(end for end, _ in old.heads) if old else 0)
    status: Literal["first", "unchanged", "extended", "new_epoch"]
    status = "first" if old is None else "extended" if added else "unchanged"
    message = (
        f"The copy of {tree.origin} has {events:,} events ({added:,} new) and {tree.size:,} "
        f"leaves, as signed at {new.checkpoint.at}."
    )
    if old is None and not is_key_given:
        message += f" Its key is trusted from now on: {key}."
    if old and old.checkpoint.epoch != new.checkpoint.epoch:
        status = "new_epoch"
        message += " The log was restored from a backup, and lost nothing that the copy held."
    if pending:
        message += f" Leaves that the results tree has yet to take in: {pending:,}."
    return MirrorReport(True, status, message, tree.origin, key, events, added, tree.size, pending)
