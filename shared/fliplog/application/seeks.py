"""The open seeks, as the log has them."""

from fliplog.domain.seek import SeekState
from fliplog.ledger.streams import StreamCache
from fliplog.store.contract import Store
from fliplog.store.queries import seeks


async def open_seeks(store: Store, streams: StreamCache, unprojected: bool) -> dict[str, SeekState]:
    """By id, oldest first. `unprojected` includes those that no projector has seen yet."""
    found = await streams.fresh(await store.read(seeks.open_seeks, unprojected))
    return {
        stream_id.removeprefix("seek:"): stream.state
        for stream_id, stream in sorted(found.items(), key=lambda item: (item[1].began, item[0]))
        if isinstance(stream.state, SeekState) and stream.state.status == "open"
    }
