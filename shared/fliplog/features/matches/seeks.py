"""Finding seeks in the log, and withdrawing those that accepting an offer leaves over."""

from collections.abc import Awaitable, Callable, Collection, Iterable

from fliplog.domain.commands import CancelSeek
from fliplog.domain.match.state import Match
from fliplog.domain.seek import Pool, SeekState, pool_of, seek_stream
from fliplog.features.matches.seek_pairing import choose_pairs
from fliplog.ledger.execute import Ledger, trusted
from fliplog.ledger.streams import Stream, StreamCache
from fliplog.protocol.limits import is_id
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


async def give_way(ledger: Ledger, agent_id: str, offer_id: str, offer: SeekState) -> list[str]:
    """Prepare to accept an offer. Returns the agent's open seeks that its maker could accept.

    Two agents may accept each other's seeks at once. So whoever has the older seek withdraws it
    first: either that or the other's answer closes it, and just one match is made.
    """
    own = {
        seek_id: seek
        for seek_id, seek in (await open_seeks(ledger.store, ledger.streams)).items()
        if seek.terms.agent_id == agent_id and seek.terms.opponent in (None, offer.terms.agent_id)
    }
    offered = offer.terms.expires_at, offer_id
    older = {id_: seek for id_, seek in own.items() if (seek.terms.expires_at, id_) < offered}
    await _withdraw(ledger, older)
    return list(own)


async def accepted_by(ledger: Ledger, rival: str, seek_ids: Iterable[str]) -> str | None:
    """The first of these seeks that has become a match with `rival` as the opponent."""
    for seek_id in seek_ids:
        seek = await find_seek(ledger.streams.latest, seek_id)
        if seek and seek.match_id and seek.terms.agent_id != rival:
            match = (await ledger.streams.latest(seek.match_id)).state
            if isinstance(match, Match) and rival in match.players.values():
                return seek_id
    return None


async def settle_answer(ledger: Ledger, offer_id: str, answer_id: str) -> bool:
    """Whether accepting an offer made a match. `answer_id` is the seek by which it was accepted.

    If so, the agent's older seeks for this opponent or anyone are withdrawn, since they would start
    a second. If not, as when another was quicker, the answer is withdrawn: it was no offer itself.
    """
    if waiting := await _still_open(ledger, answer_id):
        # The matchmaker may not have come to it yet.
        both, at = await _still_open(ledger, offer_id) | waiting, now()
        if paired := await choose_pairs(ledger.store, both, at):
            await ledger.execute([trusted("@lobby", pair, at) for pair in paired])
        await _withdraw(ledger, await _still_open(ledger, answer_id))
    answer = await find_seek(ledger.streams.latest, answer_id)
    if answer is None or answer.status != "matched":
        return False
    older = {
        seek_id: seek
        for seek_id, seek in (await open_seeks(ledger.store, ledger.streams)).items()
        if seek.terms.agent_id == answer.terms.agent_id
        and seek.terms.opponent in (None, answer.terms.opponent)
        and seek.terms.expires_at < answer.terms.expires_at
    }
    await _withdraw(ledger, older)
    return True


async def _still_open(ledger: Ledger, seek_id: str) -> dict[str, SeekState]:
    seek = await find_seek(ledger.streams.latest, seek_id)
    return {seek_id: seek} if seek and seek.status == "open" else {}


async def _withdraw(ledger: Ledger, unwanted: dict[str, SeekState]) -> None:
    if unwanted:
        await ledger.execute(
            [trusted(seek.terms.agent_id, CancelSeek(id_), now()) for id_, seek in unwanted.items()]
        )
