"""Open seeks and matches. Where a lagging projector must not matter, the log's tail is read too."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import Connection, select

from fliplog.domain.events import MatchCreated, SeekPosted
from fliplog.protocol.envelope import read_event
from fliplog.store.tables import cursors, events, heads, matches, seeks

_OPEN_SEEKS = select(seeks.c.seek_id).where(seeks.c.status == "open")
_BEHIND = select(cursors.c.partition, cursors.c.projected).join(
    heads, (heads.c.partition == cursors.c.partition) & (heads.c.position > cursors.c.projected)
)


def open_seeks(connection: Connection, unprojected: bool) -> set[str]:
    """The streams of the seeks that may be open; only the log can say for sure."""
    found = {f"seek:{seek_id}" for seek_id in connection.scalars(_OPEN_SEEKS)}
    return found | _tail(connection, ["SeekPosted"]).keys() if unprojected else found


def commitments(connection: Connection, agent_ids: Collection[str]) -> dict[str, int]:
    """How many open matches and seeks each agent has."""
    counts: Counter[str | None] = Counter()
    for seat in (matches.c.black, matches.c.white):
        in_play = select(seat).where(matches.c.reason.is_(None), seat.in_(agent_ids))
        counts.update(connection.scalars(in_play))
    seeking = select(seeks.c.agent_id).where(
        seeks.c.status == "open", seeks.c.agent_id.in_(agent_ids)
    )
    counts.update(connection.scalars(seeking))
    closed = _tail(connection, ["MatchEnded", "SeekClosed"])
    for stream_id, body in _tail(connection, ["MatchCreated", "SeekPosted"]).items():
        match None if stream_id in closed else read_event(body).data:
            case MatchCreated() as created:
                counts.update(seat.agent_id for seat in created.seats.values())
            case SeekPosted() as posted:
                counts[posted.agent_id] += 1
    return {agent_id: counts[agent_id] for agent_id in agent_ids}


def _tail(connection: Connection, types: Collection[str]) -> dict[str, str]:
    """By stream, the events of these types that are not projected yet."""
    found: dict[str, str] = {}
    query = select(events.c.stream_id, events.c.body).where(events.c.type.in_(types))
    for partition, projected in connection.execute(_BEHIND).all():
        past = query.where(events.c.partition == partition, events.c.position > projected)
        found.update(connection.execute(past).all())
    return found
