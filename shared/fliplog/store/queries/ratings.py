"""Counting the games that the leaderboard rates."""

from typing import Any

from sqlalchemy import Connection, and_, case, func, select, true

from fliplog.standings.rating_rule import RatingRule
from fliplog.store.tables import matches


def rated(
    connection: Connection,
    rule: RatingRule,
    size: int | None,
    agent: str | None = None,
    since: int | None = None,
    until: int | None = None,
) -> list[Any]:
    """Count the matches that `rule` rates, by Black, White and the winner's mark.

    `since` and `until` bound the instant of a match's creation, inclusively.
    """
    m = matches.c
    loser = case((m.winner_mark == "B", m.white), else_=m.black)
    excused = and_(
        m.reason == "timeout", m.origin.in_(rule.excused_origins), loser.in_(rule.excused_agents)
    )
    query = (
        select(m.black, m.white, m.winner_mark, func.count())
        .where(m.reason.not_in(rule.unrated_reasons), m.origin.not_in(rule.unrated_origins))
        .where(m.reason.is_not(None), ~m.annulled, ~excused)
        .where(m.both_moved if rule.both_must_move else true())
        .group_by(m.black, m.white, m.winner_mark)
    )
    if size:
        query = query.where(m.size == size)
    if agent:
        query = query.where((m.black == agent) | (m.white == agent))
    if since is not None:
        query = query.where(m.created_at >= since)
    if until is not None:
        query = query.where(m.created_at <= until)
    return list(connection.execute(query))
