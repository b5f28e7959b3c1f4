"""Open seeks and matches: in the projections, and in the part of the log not yet projected."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from fliplog.store.tables import cursors, events, heads, matches, seeks

_OPEN_SEEKS = select(seeks.c.seek_id).where(seeks.c.status == "open")
_BEHIND = select(cursors.c.partition, cursors.c.projected).join(
    heads, (heads.c.partition == cursors.c.partition) & (heads.c.position > cursors.c.projected)
)


def open_seeks(connection: Connection, with_unprojected: bool) -> set[str]:
    """The streams of the seeks that may be open; only the log can say for sure."""
    found = {f"seek:{seek_id}" for seek_id in connection.scalars(_OPEN_SEEKS)}
    return found | unprojected(connection, ["SeekPosted"]).keys() if with_unprojected else found


def open_seats(connection: Connection, agent_ids: Collection[str]) -> list[str]:
    """Each of these agents, once for every match in play and open seek that is projected."""
    in_play, seats = matches.c.reason.is_(None), (matches.c.black, matches.c.white)
    queries = [select(seat).where(in_play, seat.in_(agent_ids)) for seat in seats]
    seekers = _OPEN_SEEKS.with_only_columns(seeks.c.agent_id)
    queries.append(seekers.where(seeks.c.agent_id.in_(agent_ids)))
    return [agent_id for query in queries for agent_id in connection.scalars(query)]


def unprojected(connection: Connection, types: Collection[str]) -> dict[str, str]:
    """The bodies of the events of these types that are not projected yet, by stream."""
    found: dict[str, str] = {}
    query = select(events.c.stream_id, events.c.body).where(events.c.type.in_(types))
    for partition, projected in connection.execute(_BEHIND).all():
        past = query.where(events.c.partition == partition, events.c.position > projected)
        found.update(connection.execute(past).all())
    return found
