"""Finding tournaments and their matches."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, exists, select

from fliplog.domain import instants
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.tournament.create import MAX_NAME_LENGTH
from fliplog.domain.tournament.state import tournament_stream
from fliplog.domain.wording import line_fault
from fliplog.store.rows import TournamentRow
from fliplog.store.tables import events, matches, tournaments, turns

_NEWEST = select(tournaments).order_by(tournaments.c.created_at.desc(), tournaments.c.tournament_id)
_RUNNING = select(tournaments.c.tournament_id).where(tournaments.c.status == "running")
_ANNULLED = select(matches.c.match_id).where(matches.c.annulled, matches.c.origin == "tournament")
_ENDED = select(matches.c.match_id, matches.c.ended_at).where(
    matches.c.match_id.in_(bindparam("ids", expanding=True))
)
_MAX_PARAMETERS = 10_000


class TournamentSummary(JsonStruct, frozen=True):
    """A tournament in a list."""

    tournament_id: str
    name: str
    format: str
    entrants: int
    status: str
    created_at: str

    @property
    def place(self) -> tuple[int, str]:
        """Its sort key in the list, after which the next page begins."""
        return instants.from_text(self.created_at), self.tournament_id


def list_tournaments(
    connection: Connection, limit: int | None, after: tuple[int, str] | None = None
) -> list[TournamentSummary]:
    """Tournaments, newest first; with `after`, those that follow the one with that `place`."""
    query, t = _NEWEST.limit(limit), tournaments.c
    if after:
        at, tournament_id = after
        query = query.where(
            (t.created_at < at) | ((t.created_at == at) & (t.tournament_id > tournament_id))
        )
    rows = map(TournamentRow._make, connection.execute(query))
    return [TournamentSummary(*row[:-1], instants.to_text(row.created_at)) for row in rows]


def latest_named(connection: Connection, name: str) -> str | None:
    """The id of the newest tournament with exactly this name."""
    if line_fault("A name", name, MAX_NAME_LENGTH):
        return None
    return connection.scalar(_NEWEST.where(tournaments.c.name == name).limit(1))


def names(connection: Connection, tournament_ids: Collection[str]) -> dict[str, str]:
    """The names of these tournaments, by id."""
    t = tournaments.c
    query = select(t.tournament_id, t.name).where(t.tournament_id.in_(tournament_ids))
    return {row.tournament_id: row.name for row in connection.execute(query)}


def running(connection: Connection) -> list[str]:
    """The ids of the tournaments that are not over."""
    return list(connection.scalars(_RUNNING))


def any_awaits_host(connection: Connection, tournament_ids: Collection[str]) -> bool:
    """Whether one of these tournaments has a match in play whose turn is offered to no agent."""
    m = matches.c
    in_play = m.reason.is_(None), m.tournament_id.in_(tournament_ids)
    unoffered = exists().where(*in_play, m.match_id.not_in(select(turns.c.match_id)))
    return bool(tournament_ids and connection.scalar(select(unoffered)))


def annulled(connection: Connection) -> set[str]:
    """The annulled matches of all tournaments."""
    return set(connection.scalars(_ANNULLED))


def ended_among(connection: Connection, match_ids: list[str]) -> dict[str, int]:
    """The time at which each of these matches ended, if it has."""
    ended: dict[str, int] = {}
    for first in range(0, len(match_ids), _MAX_PARAMETERS):
        rows = connection.execute(_ENDED, {"ids": match_ids[first : first + _MAX_PARAMETERS]})
        ended |= {match_id: at for match_id, at in rows if at}
    return ended


def events_of(connection: Connection, tournament_id: str, after: int, limit: int) -> list[str]:
    """A tournament's stored events past a version."""
    ours = select(events.c.body).where(events.c.stream_id == tournament_stream(tournament_id))
    later = ours.where(events.c.version > after).order_by(events.c.version)
    return list(connection.scalars(later.limit(limit)))
