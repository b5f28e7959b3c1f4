"""Reading some streams' events of some types."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from sqlalchemy import Connection, select

from fliplog.domain.events import Event
from fliplog.protocol.envelope import Envelope, UnreadableEventError, read_event
from fliplog.store.tables import IS_RULING, RULING_TYPES, events

_MAX_PARAMETERS = 10_000


def events_of_types(
    connection: Connection, stream_ids: Sequence[str], types: Collection[type[Event]]
) -> list[Envelope[Event]]:
    """Some streams' events of these types, each stream's in order. Damaged ones are left out."""
    names = {each.__name__ for each in types}
    query = select(events.c.body).where(events.c.type.in_(names))
    if names.issubset(RULING_TYPES):
        query = query.where(IS_RULING)
    found = []
    for first in range(0, len(stream_ids), _MAX_PARAMETERS):
        some = query.where(events.c.stream_id.in_(stream_ids[first : first + _MAX_PARAMETERS]))
        for body in connection.scalars(some).all():
            with suppress(UnreadableEventError):
                found.append(read_event(body))
    # Asked for this order, SQLite would walk whole streams instead of the index of rulings.
    return sorted(found, key=lambda event: event.version)
