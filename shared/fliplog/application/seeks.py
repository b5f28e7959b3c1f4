"""Finding seeks in the log."""

from collections.abc import Awaitable, Callable

from fliplog.domain.seek import SeekState, seek_stream
from fliplog.ledger.streams import Stream, StreamCache
from fliplog.protocol.commands import is_id
from fliplog.store.contract import Store
from fliplog.store.queries import seeks


async def find_seek(read: Callable[[str], Awaitable[Stream]], seek_id: str) -> SeekState | None:
    """Find a seek by its id, which may be any text. `read` gives a stream's latest state."""
    state = (await read(seek_stream(seek_id))).state if is_id(seek_id) else None
    return state if isinstance(state, SeekState) else None


async def open_seeks(store: Store, streams: StreamCache, unprojected: bool) -> dict[str, SeekState]:
    """The open seeks by id, oldest first. `unprojected` adds those no projector has seen."""
    found = await streams.fresh(await store.read(seeks.open_seeks, unprojected))
    return {
        stream_id.removeprefix("seek:"): stream.state
        for stream_id, stream in sorted(found.items(), key=lambda item: (item[1].began, item[0]))
        if isinstance(stream.state, SeekState) and stream.state.status == "open"
    }
