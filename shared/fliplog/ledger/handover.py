"""Passing just-committed states from the ledgers to the projector of the same process."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from lru import LRU

from fliplog.ledger.streams import CAPACITY, Stream
from fliplog.protocol.envelope import body_hash
from fliplog.store.contract import Store
from fliplog.store.rows import LoggedEvent


class Handover:
    """The states that a store's ledgers have committed, and its follower has yet to reach.

    It saves folding an event twice, and is never trusted: the log says what happened.
    """

    def __init__(self) -> None:
        self._streams: LRU[str, Stream] = LRU(CAPACITY)

    def give(self, streams: Mapping[str, Stream]) -> None:
        self._streams.update(streams)

    def take(self, event: LoggedEvent) -> Stream | None:
        """The stream just after an event, if it is here. The event's hash covers all before it."""
        stream = self._streams.get(event.stream_id)
        if stream is None or stream.version != event.version:
            return None
        del self._streams[event.stream_id]
        return stream if stream.last_hash == body_hash(event.body.encode()).hex() else None


_handovers: WeakKeyDictionary[Store, Handover] = WeakKeyDictionary()


def receive_from(store: Store) -> Handover:
    """Ask for the states that are committed through this store from now on."""
    return _handovers.setdefault(store, Handover())


def hand_over(store: Store, streams: Mapping[str, Stream]) -> None:
    """Pass on committed states, if anyone in this process has asked for them."""
    if handover := _handovers.get(store):
        handover.give(streams)
