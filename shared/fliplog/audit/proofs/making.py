"""Making the proof of a match or a tournament, a piece at a time."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fliplog.audit.proofs import format
from fliplog.audit.proofs.format import ProvenStream
from fliplog.domain.match.state import Match
from fliplog.domain.tournament.state import Tournament
from fliplog.errors import UnavailableError, UsageError
from fliplog.ledger.streams import DAMAGE, read_bodies, steps
from fliplog.runtime.pacing import Collect, at_once
from fliplog.store.contract import Store
from fliplog.store.queries import log
from fliplog.store.queries.identity import Identity
from fliplog.tree import signed_note
from fliplog.tree.growth import wait_for_tree
from fliplog.tree.reading import Paths, inclusion

STREAMS_A_PIECE = 20
STREAMS_A_LOOK = 100

_Leaf = tuple[str, int]


class InPlayError(UsageError):
    """A match or a tournament that has no result to prove yet."""


async def prove(
    store: Store,
    identity: Identity,
    key: Ed25519PrivateKey,
    subject: str,
    seconds: float | None,
    in_turn: Callable[[], AbstractAsyncContextManager[None]] = nullcontext,
    collect: Collect = at_once,
) -> AsyncGenerator[bytes]:
    """Give the pieces of the proof of an existing match's or tournament's stream.

    Every refusal comes before the first piece. The work is done `in_turn`, in slices by `collect`;
    the wait for the tree, of `seconds` at most, is not.
    """
    async with in_turn():
        leaves = await _leaves(store, subject, collect)
        size, root, paths = await _paths(store, leaves, collect)
    if len(paths) < len(leaves):
        await wait_for_tree(store, seconds)
        async with in_turn():
            size, root, paths = await _paths(store, leaves, collect)
    if len(paths) < len(leaves):
        raise UnavailableError("The results tree does not hold that result yet; ask again soon.")
    head = signed_note.TreeHead(signed_note.origin_of(identity.log_id, identity.epoch), size, root)
    return _pieces(store, signed_note.sign(head, key), leaves, paths)


async def _leaves(store: Store, subject: str, collect: Collect) -> list[_Leaf]:
    """The last event of each stream of the proof, in the proof's order."""
    bodies = (await read_bodies(store, {subject: 1}))[subject]
    try:
        replayed = await collect(steps(bodies))
    except DAMAGE as error:
        raise UsageError(f"{subject} is damaged: {error}. Run: fliplog audit verify") from None
    state = replayed[-1][1].state
    if isinstance(state, Match) and not state.result:
        raise InPlayError("The match is in play, so it has no result to prove yet.")
    if isinstance(state, Tournament) and not state.ended:
        raise InPlayError("The tournament is running, so it has no result to prove yet.")
    agents, matches = format.needed_streams([event.data for event, _ in replayed])
    leaves, others = [(subject, len(bodies))], agents + matches
    for first in range(0, len(others), STREAMS_A_LOOK):
        some = others[first : first + STREAMS_A_LOOK]
        lasts = await store.read(log.last_events, some)
        leaves += await collect(_leaf_of(stream_id, lasts) for stream_id in some)
    return leaves


def _leaf_of(stream_id: str, lasts: Mapping[str, tuple[int, str]]) -> _Leaf:
    if stream_id not in lasts:
        raise UsageError(f"The log has no events of {stream_id}. Run: fliplog audit verify")
    version, kind = lasts[stream_id]
    if not stream_id.startswith("agent:") and kind not in ("MatchEnded", "MatchAnnulled"):
        raise InPlayError(f"The tournament's match {stream_id} is still in play.")
    return stream_id, version


async def _paths(
    store: Store, leaves: Sequence[_Leaf], collect: Collect
) -> tuple[int, bytes, Paths]:
    """`inclusion` in slices, all at the size that the tree had for the first."""
    size, root, paths = await inclusion(store, leaves[:STREAMS_A_LOOK])
    for first in range(STREAMS_A_LOOK, len(leaves), STREAMS_A_LOOK):
        *_, more = await inclusion(store, leaves[first : first + STREAMS_A_LOOK], size)
        paths.update(await collect(more.items()))
    return size, root, paths


async def _pieces(
    store: Store, checkpoint: str, leaves: Sequence[_Leaf], paths: Paths
) -> AsyncGenerator[bytes]:
    before = format.opening(checkpoint)
    for first in range(0, len(leaves), STREAMS_A_PIECE):
        some = leaves[first : first + STREAMS_A_PIECE]
        bodies = await read_bodies(store, {stream_id: 1 for stream_id, _ in some})
        lines = []
        for stream_id, version in some:
            index, path = paths[stream_id, version]
            events = bodies[stream_id][:version]
            stream = ProvenStream(stream_id, events, index, format.encode_path(path))
            lines.append(format.stream_line(stream))
        yield before + b",\n".join(lines)
        before = b",\n"
    yield format.CLOSING
