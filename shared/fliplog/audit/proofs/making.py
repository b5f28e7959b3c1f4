"""Making the proof of a match or a tournament, chunk by chunk, in a fixed amount of memory."""

from collections.abc import AsyncGenerator, Coroutine, Iterator, Sequence
from contextlib import aclosing, nullcontext
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from sqlalchemy import Connection

from fliplog.audit.mirror.kept import read_signed
from fliplog.audit.proofs import format
from fliplog.audit.proofs.contents import (
    InPlayError,
    LastEvent,
    ProofContents,
    Throttled,
    find_contents,
    started_matches,
    stretches_of,
)
from fliplog.audit.tree import tree_head
from fliplog.audit.tree.growth import wait_for_tree
from fliplog.audit.tree.reading import PathFinder, Paths, inclusion
from fliplog.errors import UnavailableError
from fliplog.protocol.envelope import read_event
from fliplog.runtime.read_ahead import read_ahead
from fliplog.store.contract import Store
from fliplog.store.queries import log, tree
from fliplog.store.queries.identity import Identity
from fliplog.store.queries.log import Stretch

__all__ = ["InPlayError", "prove"]

STREAMS_PER_SLICE = 100
EVENTS_PER_CHUNK = 1000
"""More than `EVENTS_PER_SLICE`, since these events are only copied, and not decoded."""


async def prove(
    store: Store,
    identity: Identity,
    key: Ed25519PrivateKey | None,
    subject: str,
    seconds: float | None,
    throttled: Throttled = nullcontext,
    ahead: int = 0,
) -> AsyncGenerator[bytes]:
    """The proof of an existing match's or tournament's stream, as chunks of bytes.

    All work is done in slices of a few milliseconds, and no database connection is held between
    two slices. There are two stages, and the caller paces both:

    - Awaiting this call checks that there is a proof, so every refusal comes before the first
      chunk: InPlayError, UnavailableError, or UsageError for a damaged log. Each slice of this
      runs within `throttled()`. The wait for the results tree, of `seconds` at most, does not.
    - Each step of the generator is one slice, and does not use `throttled`. Nothing is made ahead,
      so a generator that is never started, as for a HEAD, or that is left unread, costs nothing.
      A caller that need not spare the database may have it read some chunks `ahead`, side by side.

    A mirror has no `key`, and uses the tree head that its arena signed.
    """
    contents = await find_contents(store, subject, throttled)
    if not contents.is_in_tree:
        await wait_for_tree(store, seconds)
        contents = await find_contents(store, subject, throttled)
    if not contents.is_in_tree:
        raise UnavailableError("The results tree does not hold that result yet; ask again soon.")
    async with throttled():
        if key is None:
            signed = await store.read(read_signed)
            return _chunks(store, signed.tree_head, contents, signed.tree.size, ahead)
        size, root, _ = await inclusion(store, ())
    head = tree_head.TreeHead(tree_head.origin_of(identity.log_id, identity.epoch), size, root)
    return _chunks(store, tree_head.sign(head, key), contents, size, ahead)


async def _chunks(
    store: Store, signed_head: str, contents: ProofContents, size: int, ahead: int
) -> AsyncGenerator[bytes]:
    """The proof's text, with every path in the tree as it was at this `size`."""

    async def reads() -> AsyncGenerator[Coroutine[Any, Any, bytes]]:
        finder = PathFinder(size)
        async for leaves in _leaves(store, contents, size):
            paths = await store.read(finder.paths, leaves)
            for stretches in _slices(leaves):
                yield _chunk(store, contents.subject.stream_id, stretches, paths)

    yield format.opening(signed_head)
    async with aclosing(read_ahead(reads(), ahead)) as chunks:
        async for chunk in chunks:
            yield chunk
    yield format.CLOSING


async def _chunk(store: Store, subject: str, stretches: Sequence[Stretch], paths: Paths) -> bytes:
    """The text of these stretches, with any stream's opening or closing that falls in them."""
    arrays, parts = await store.read(log.bodies_as_json, stretches), []
    for (stream_id, first, last), array in zip(stretches, arrays, strict=True):
        parts.append(format.stream_opening(stream_id, stream_id == subject) if first == 1 else b",")
        parts.append(format.event_texts(array))
        if (stream_id, last) in paths:
            parts.append(format.stream_closing(*paths[stream_id, last]))
    return b"".join(parts)


async def _leaves(
    store: Store, contents: ProofContents, size: int
) -> AsyncGenerator[list[LastEvent]]:
    """The last event of each stream, in the proof's order, a few at a time."""
    subject, known = contents.subject, [contents.subject, *contents.agents]
    for first in range(0, len(known), STREAMS_PER_SLICE):
        yield known[first : first + STREAMS_PER_SLICE]
    for stretch in stretches_of(subject) if contents.is_tournament else ():
        if leaves := await store.read(_last_leaves_of_games, stretch, size):
            yield leaves


def _last_leaves_of_games(connection: Connection, stretch: Stretch, size: int) -> list[LastEvent]:
    """The last leaf of each match that is started in a stretch of a tournament's stream."""
    matches = started_matches(map(read_event, log.bodies_of(connection, stretch)))
    versions = tree.last_versions(connection, matches, size)
    return [LastEvent(match_id, versions[match_id]) for match_id in matches]


def _slices(leaves: Sequence[LastEvent]) -> Iterator[list[Stretch]]:
    """These streams' events in order, as lists of stretches that each make one chunk."""
    stretches, count = list[Stretch](), 0
    for stretch in (each for leaf in leaves for each in stretches_of(leaf, EVENTS_PER_CHUNK)):
        length = stretch.last - stretch.first + 1
        if count + length > EVENTS_PER_CHUNK:
            yield stretches
            stretches, count = [], 0
        stretches.append(stretch)
        count += length
    yield stretches
