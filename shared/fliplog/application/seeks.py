"""Finding seeks in the log."""

from collections.abc import Awaitable, Callable, Collection

from fliplog.domain.seek import Pool, SeekState, pool_of, seek_stream
from fliplog.ledger.streams import Stream, StreamCache
from fliplog.protocol.commands import is_id
from fliplog.store.contract import Store
from fliplog.store.queries import seeks


async def find_seek(read: Callable[[str], Awaitable[Stream]], seek_id: str) -> SeekState | None:
    """Find a seek by its id, which may be any text. `read` gives a stream's latest state."""
    state = (await read(seek_stream(seek_id))).state if is_id(seek_id) else None
    return state if isinstance(state, SeekState) else None


async def open_seeks(
    store: Store, streams: StreamCache, pools: Collection[Pool] = ()
) -> dict[str, SeekState]:
    """The open seeks by id, oldest first: those in these pools, or else all."""
    # The query knows which are open, and terms never change, so cached streams will do.
    found = await streams.get(await store.read(seeks.open_seeks))
    wanted = [
        (stream.began, stream_id.removeprefix("seek:"), seek)
        for stream_id, stream in found.items()
        if isinstance(seek := stream.state, SeekState)
        and seek.status == "open"
        and (not pools or pool_of(seek.terms) in pools)
    ]
    return {seek_id: seek for _, seek_id, seek in sorted(wanted)}
