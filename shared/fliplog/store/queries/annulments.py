"""A tournament's games that were played again, and why."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from fliplog.domain.events import GameVoided, MatchAnnulled
from fliplog.domain.tournament.state import tournament_stream
from fliplog.protocol.envelope import read_event
from fliplog.store.tables import events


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


def _bodies(connection: Connection, stream_id: str, kind: str) -> list[str]:
    query = select(events.c.body).where(events.c.stream_id == stream_id, events.c.type == kind)
    return list(connection.scalars(query.order_by(events.c.version)))
