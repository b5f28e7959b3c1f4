"""Finding seeks in the log, and withdrawing those that an accepted offer has answered."""

from collections.abc import Awaitable, Callable, Collection

from fliplog.domain.commands import CancelSeek
from fliplog.domain.seek import Pool, SeekState, pool_of, seek_stream
from fliplog.ledger.execute import Ledger, trusted
from fliplog.ledger.streams import Stream, StreamCache
from fliplog.protocol.commands import is_id
from fliplog.runtime.clock import now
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


async def withdraw_answered(ledger: Ledger, answer_id: str) -> None:
    """Withdraw an agent's older seeks, for this opponent or anyone, once it accepts an offer.

    `answer_id` is the seek by which it accepted. The agent now has the game that it asked for, and
    a seek left over would start a second.
    """
    answer = await find_seek(ledger.streams.latest, answer_id)
    if answer is None:
        return
    me, opponent = answer.terms.agent_id, answer.terms.opponent
    left_over = [
        trusted(me, CancelSeek(seek_id), now())
        for seek_id, seek in (await open_seeks(ledger.store, ledger.streams)).items()
        if seek.terms.agent_id == me
        and seek.terms.opponent in (None, opponent)
        and seek.terms.expires_at < answer.terms.expires_at
    ]
    if left_over:
        await ledger.execute(left_over)
