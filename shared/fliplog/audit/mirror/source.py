"""What a mirror asks of an arena: its signed heads, pages of its log, and its tree's leaves."""

import asyncio
import re

import msgspec

from fliplog.audit.log_checkpoint import MAX_FILE_BYTES, LogCheckpoint, is_signed
from fliplog.audit.mirror.faults import MirrorError
from fliplog.audit.mirror.kept import SignedHeads
from fliplog.audit.tree.tiles import WIDTH, Tile, read_bundle
from fliplog.audit.tree.tree_head import origin_of
from fliplog.audit.tree.watch.remote import RefusedError, RemoteLog
from fliplog.store.queries.tree import LeafRow

EVENTS_PER_PAGE = 1000
MAX_PAGE_BYTES = 16 << 20
MAX_BUNDLE_BYTES = 1 << 20
MAX_PARTITIONS = 256

_LEAF = re.compile(rb"([!-~]+) ([1-9][0-9]{0,8}) ([0-9a-f]{64})\n")


class PlacedEvent(msgspec.Struct, frozen=True, gc=False):
    """An event's text, and the place in the log that the arena claims for it."""

    partition: int
    position: int
    body: str


class Page(msgspec.Struct, frozen=True):
    """An answer of `GET /v1/events`."""

    events: list[PlacedEvent]
    next: str


async def fetch_signed(log: RemoteLog) -> SignedHeads:
    """Both signed heads. The tree's comes first, so that the other covers each of its leaves."""
    try:
        tree_head = await log.signed_head()
        text = await log.get("/v1/checkpoint", MAX_FILE_BYTES)
        checkpoint = msgspec.json.decode(text, type=LogCheckpoint)
        if not is_signed(checkpoint):
            raise ValueError("the log checkpoint's signature is wrong")
        signed = SignedHeads(checkpoint, tree_head)
        if signed.tree.origin != origin_of(checkpoint.log_id, checkpoint.epoch):
            raise ValueError("the tree head and the log checkpoint are of different histories")
        numbers = [head.partition for head in checkpoint.heads if head.position >= 0]
        count = len(signed.heads)
        if numbers != list(range(count)) or not 0 < count <= MAX_PARTITIONS:
            raise ValueError("the log checkpoint does not have one head for each partition")
    except (ValueError, RecursionError) as error:
        raise MirrorError(
            "bad_checkpoint", f"The server gave no valid signed heads: {error}."
        ) from None
    return signed


async def fetch_page(log: RemoteLog, cursor: str | None, asked: asyncio.Event) -> Page:
    """The page after a cursor. `asked` is set once the request has been sent, or has failed."""
    query = {"limit": str(EVENTS_PER_PAGE)} | ({"after": cursor} if cursor else {})
    try:
        text = await log.get("/v1/events", MAX_PAGE_BYTES, query, asked.set)
        return msgspec.json.decode(text, type=Page)
    except (ValueError, RecursionError) as error:
        status = error.status if cursor and isinstance(error, RefusedError) else None
        if status == 410:
            raise MirrorError("restored", "It has lost events that the copy holds.") from None
        if status == 422:
            raise MirrorError("forked", "It no longer has the events that were copied.") from None
        raise MirrorError("bad_page", f"The server gave no page of the log: {error}.") from None
    finally:
        asked.set()


async def fetch_leaves(log: RemoteLog, tile: Tile) -> list[LeafRow]:
    """A tile's leaves, as yet unchecked."""
    try:
        entries = read_bundle(await log.get(f"/v1/log/{tile.entries_path}", MAX_BUNDLE_BYTES))
        leaves = [
            LeafRow(number, found[1].decode(), int(found[2]), bytes.fromhex(found[3].decode()))
            for number, entry in enumerate(entries, tile.index * WIDTH)
            if (found := _LEAF.fullmatch(entry))
        ]
        if not len(leaves) == len(entries) == tile.width:
            raise ValueError(f"{tile.entries_path} does not hold {tile.width} leaves")
    except ValueError as error:
        raise MirrorError("bad_tiles", f"The server's tiles are bad: {error}.") from None
    return leaves
