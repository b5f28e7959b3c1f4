"""Reading the digests of finished matches' moves, which tell whether games repeat."""

from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from lru import LRU

from fliplog.domain.events import DiscPlaced, Event
from fliplog.features.tournaments.standings.repeats import MoveDigests, move_digest
from fliplog.store.contract import Store
from fliplog.store.queries.typed_events import events_of_types

MAX_CACHED_DIGESTS = 100_000
"""Digests kept for each store: enough for the largest comparison."""
MAX_MATCHES_PER_READ = 20

# A report is made several times a second, and a finished match's moves never change.
_cache: "WeakKeyDictionary[Store, LRU[str, bytes]]" = WeakKeyDictionary()


async def read_move_digests(store: Store, size: int, match_ids: Sequence[str]) -> MoveDigests:
    """The digests of finished matches on a board of this size. Each is read from the log once."""
    known = _cache.setdefault(store, LRU(MAX_CACHED_DIGESTS))
    digests = {match_id: known[match_id] for match_id in match_ids if match_id in known}
    unread = [match_id for match_id in match_ids if match_id not in digests]
    for first in range(0, len(unread), MAX_MATCHES_PER_READ):
        some = unread[first : first + MAX_MATCHES_PER_READ]
        moves: dict[str, list[Event]] = defaultdict(list)
        for event in await store.read(events_of_types, some, [DiscPlaced]):
            moves[event.stream_id].append(event.data)
        for match_id in some:
            digests[match_id] = known[match_id] = move_digest(size, moves[match_id])
    return digests
