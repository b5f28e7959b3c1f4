"""The open tournaments that take entries now."""

from typing import NamedTuple

from sqlalchemy import Connection, literal, select

from fliplog.domain import instants
from fliplog.domain.tournament.state import tournament_stream
from fliplog.features.tournaments.loading import find_shown
from fliplog.ledger.execute import Ledger
from fliplog.store.tables import events, tournaments

MAX_CONSIDERED = 20
"""Only so many of the newest unfinished seasons are loaded."""


class OpenTournament(NamedTuple):
    """A tournament that takes entries, and when they are due."""

    tournament_id: str
    name: str
    closes_at: str | None


async def taking_entries(ledger: Ledger, at: int) -> list[OpenTournament]:
    """The tournaments that would take an entry at this instant, newest first."""
    found = []
    for tournament_id in await ledger.store.read(_unfinished_seasons):
        state = await find_shown(ledger, tournament_id)
        if state and (season := state.terms.season) and state.entries and not state.entries.closed:
            last_moment = season.late_until or season.closes_at
            if last_moment is None or at <= instants.from_text(last_moment):
                found.append(OpenTournament(tournament_id, state.terms.name, season.closes_at))
    return found


def _unfinished_seasons(connection: Connection) -> list[str]:
    """A season shows in its tournament's first event, so no other tournament need be loaded."""
    t, e = tournaments.c, events.c
    stream_id = literal(tournament_stream("")) + t.tournament_id
    creation = select(e.body).where(e.stream_id == stream_id, e.version == 1).scalar_subquery()
    seasons = select(t.tournament_id).where(t.status == "running", creation.contains('"season":{'))
    return list(connection.scalars(seasons.order_by(t.created_at.desc()).limit(MAX_CONSIDERED)))
