"""What a mirror keeps beside the log: the arena's signatures, and where to go on reading."""

import msgspec
from sqlalchemy import Connection, delete

from fliplog.audit import queries as audit
from fliplog.audit.log_checkpoint import LogCheckpoint
from fliplog.audit.report import Fault
from fliplog.audit.tree import reading
from fliplog.audit.tree.tree_head import TreeHead, TreeHeadError, read_signed_head
from fliplog.domain.json_struct import JsonStruct
from fliplog.errors import UsageError
from fliplog.store import tables
from fliplog.store.queries import identity
from fliplog.store.upsert import upsert

_NAME = "mirror"
_UNCHECKED = "mirror_download"

Heads = list[tuple[int, bytes]]
"""Each partition's last position, and its running hash there."""


class SignedHeads(JsonStruct, frozen=True):
    """A log checkpoint, and a signed tree head that the same key made just before it."""

    checkpoint: LogCheckpoint
    tree_head: str

    @property
    def heads(self) -> Heads:
        return [(head.position, bytes.fromhex(head.log_hash)) for head in self.checkpoint.heads]

    @property
    def tree(self) -> TreeHead:
        return read_signed_head(self.tree_head, bytes.fromhex(self.checkpoint.key))


class Bookmark(JsonStruct, frozen=True):
    """A cursor of `GET /v1/events`, with the heads of all that came before it."""

    cursor: str | None
    heads: Heads


class Kept(JsonStruct, frozen=True):
    """The outcome of the last good run. The copy ends exactly at the `signed` heads.

    A page may reach past those, so the `bookmark` may lie a little before them.
    """

    signed: SignedHeads
    bookmark: Bookmark


def find_kept(connection: Connection) -> Kept | None:
    stored = identity.read_meta(connection).get(_NAME)
    return msgspec.json.decode(stored, type=Kept) if stored else None


def read_signed(connection: Connection) -> SignedHeads:
    """The signed heads of a mirror. Raises UsageError if no run has come to its end yet."""
    if kept := find_kept(connection):
        return kept.signed
    raise UsageError("This mirror has no checked copy yet. Run `fliplog audit mirror` to its end.")


def save_kept(connection: Connection, kept: Kept) -> None:
    upsert(connection, tables.meta, [(_NAME, msgspec.json.encode(kept).decode())])
    connection.execute(delete(tables.meta).filter_by(name=_UNCHECKED))


def find_unchecked(connection: Connection) -> Bookmark | None:
    """How far a first run had come when it was cut off."""
    stored = identity.read_meta(connection).get(_UNCHECKED)
    return msgspec.json.decode(stored, type=Bookmark) if stored else None


def save_unchecked(connection: Connection, bookmark: Bookmark) -> None:
    upsert(connection, tables.meta, [(_UNCHECKED, msgspec.json.encode(bookmark).decode())])


def stored_heads(connection: Connection) -> Heads:
    return [(head.position, head.log_hash) for head in audit.partition_heads(connection).values()]


def check_signed(connection: Connection) -> tuple[LogCheckpoint, list[Fault]]:
    """A mirror's log checkpoint, and a fault wherever the copy is not just what was signed."""
    signed, heads = read_signed(connection), audit.partition_heads(connection)
    ends = {head.partition: head.position for head in signed.checkpoint.heads}
    faults = [
        Fault("checkpoint", "the copy goes on past what the arena signed", partition=partition)
        for partition, head in heads.items()
        if head.position > ends.get(partition, 0)
    ]
    try:
        if reading.head(connection) != signed.tree:
            faults.append(Fault("checkpoint", "the tree is not the one that the arena signed"))
    except (TreeHeadError, reading.DamagedTreeError) as error:
        faults.append(Fault("checkpoint", str(error)))
    return signed.checkpoint, faults
