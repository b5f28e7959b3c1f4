"""Open seeks and matches: in the projections, and in the part of the log not yet projected."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import Connection, select

from fliplog.domain.events import MatchCreated, SeekPosted
from fliplog.protocol.envelope import read_event
from fliplog.store.tables import cursors, events, heads, matches, seeks

_OPEN_SEEKS = select(seeks.c.seek_id).where(seeks.c.status == "open")
_BEHIND = select(cursors.c.partition, cursors.c.projected, heads.c.position).join(
    heads, (heads.c.partition == cursors.c.partition) & (heads.c.position > cursors.c.projected)
)
MAX_UNPROJECTED = 2000
"""How much of a partition's unprojected end is read, so that no backlog can slow a command."""


def open_seeks(connection: Connection) -> set[str]:
    """The streams of the open seeks."""
    projected = {f"seek:{seek_id}" for seek_id in connection.scalars(_OPEN_SEEKS).all()}
    opened, closed = unprojected(connection, ["SeekPosted"], ["SeekClosed"])
    return (projected | opened.keys()) - closed


def open_seeks_of(connection: Connection, agent_id: str, limit: int) -> list[str]:
    """The ids of some of an agent's open seeks, of those that are projected."""
    query = _OPEN_SEEKS.where(seeks.c.agent_id == agent_id).order_by(seeks.c.seek_id)
    return list(connection.scalars(query.limit(limit)))


def count_open(connection: Connection, agent_ids: Collection[str]) -> Counter[str | None]:
    """Count agents' open matches and seeks, with those that the projector has yet to reach."""
    counts = Counter[str | None](_open_seats(connection, agent_ids))
    opening, closing = ["MatchCreated", "SeekPosted"], ["MatchEnded", "SeekClosed"]
    bodies, closed = unprojected(connection, opening, closing)
    for stream_id, body in bodies.items():
        opened = None if stream_id in closed else read_event(body).data
        if isinstance(opened, MatchCreated):
            counts.update(seat.agent_id for seat in opened.seats.values())
        elif isinstance(opened, SeekPosted):
            counts[opened.agent_id] += 1
    return counts


def _open_seats(connection: Connection, agent_ids: Collection[str]) -> list[str]:
    """Each of these agents, once for every match in play and open seek that is projected."""
    in_play, seats = matches.c.reason.is_(None), (matches.c.black, matches.c.white)
    queries = [select(seat).where(in_play, seat.in_(agent_ids)) for seat in seats]
    seekers = _OPEN_SEEKS.with_only_columns(seeks.c.agent_id)
    queries.append(seekers.where(seeks.c.agent_id.in_(agent_ids)))
    return [agent_id for query in queries for agent_id in connection.scalars(query)]


def unprojected(
    connection: Connection, opening: Collection[str], closing: Collection[str]
) -> tuple[dict[str, str], set[str]]:
    """The streams that unprojected events of these types open, with the bodies, and close."""
    opened, closed = {}, set()
    query = select(events.c.stream_id, events.c.type, events.c.body)
    for partition, projected, head in connection.execute(_BEHIND).all():
        past = events.c.position > max(projected, head - MAX_UNPROJECTED)
        wanted = events.c.partition == partition, past, events.c.type.in_([*opening, *closing])
        for stream_id, kind, body in connection.execute(query.where(*wanted)):
            if kind in opening:
                opened[stream_id] = body
            else:
                closed.add(stream_id)
    return opened, closed
