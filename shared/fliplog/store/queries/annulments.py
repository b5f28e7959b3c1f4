"""A tournament's games that were played again, and why."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.domain.events import Event, GameVoided, MatchAnnulled
from fliplog.domain.tournament.state import tournament_stream
from fliplog.protocol.envelope import Envelope, UnreadableEventError, read_event
from fliplog.store.tables import events

_MOST_PARAMETERS = 10_000


class Annulment(NamedTuple):
    """An annulled match of a tournament's game, with the reason that the log has."""

    game: int
    match_id: str
    actor: str
    reason: str


def voided(connection: Connection, tournament_id: str) -> list[GameVoided]:
    bodies = _bodies(connection, tournament_stream(tournament_id), "GameVoided")
    return [data for body in bodies if isinstance(data := read_event(body).data, GameVoided)]


def annulments(connection: Connection, tournament_id: str) -> list[Annulment]:
    return [
        Annulment(void.game, void.match_id, event.actor, event.data.reason)
        for void in voided(connection, tournament_id)
        for event in map(read_event, _bodies(connection, void.match_id, "MatchAnnulled"))
        if isinstance(event.data, MatchAnnulled)
    ]


def events_of_types(
    connection: Connection, stream_ids: Sequence[str], types: Collection[type[Event]]
) -> list[Envelope[Event]]:
    """Some streams' events of these types, each stream's in order. Damaged ones are left out."""
    query = select(events.c.body).where(events.c.type.in_([each.__name__ for each in types]))
    found = []
    for first in range(0, len(stream_ids), _MOST_PARAMETERS):
        some = query.where(events.c.stream_id.in_(stream_ids[first : first + _MOST_PARAMETERS]))
        for body in connection.scalars(some.order_by(events.c.version)).all():
            with suppress(UnreadableEventError):
                found.append(read_event(body))
    return found


def _bodies(connection: Connection, stream_id: str, kind: str) -> list[str]:
    query = select(events.c.body).where(events.c.stream_id == stream_id, events.c.type == kind)
    return list(connection.scalars(query.order_by(events.c.version)))
