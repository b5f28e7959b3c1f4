"""Counting the games that the leaderboard rates."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Subquery, and_, case, func, select, true

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.events import EntrantDisqualified
from fliplog.domain.tournament.state import tournament_stream
from fliplog.features.leaderboard.rule import RatingRule
from fliplog.store.queries.typed_events import events_of_types
from fliplog.store.tables import matches, turns


class Selection(NamedTuple):
    """The games to rate: those on one board or all, and created from one instant to another."""

    size: int | None = 8
    since: int | None = None
    until: int | None = None


class GameCount(NamedTuple):
    """A count of the games that have the same players and result.

    Games that are `waiting` do not count yet, since their winner is stalling in another game.
    `different` counts games that were played out to the same position only once.
    """

    black: str
    white: str
    winner_mark: str | None
    in_tournament: bool
    waiting: bool
    games: int
    different: int


def rated(
    connection: Connection, rule: RatingRule, games: Selection, at: int, agent: str | None = None
) -> list[GameCount]:
    """Count the finished matches that `rule` rates at an instant: all, or one agent's."""
    m = matches.c
    winner = case((m.winner_mark == "B", m.black), (m.winner_mark == "W", m.white))
    loser = case((m.winner_mark == "B", m.white), else_=m.black)
    excused = and_(
        m.reason == "timeout", m.origin.in_(rule.excused_origins), loser.in_(rule.excused_agents)
    )
    wanted = [m.reason.is_not(None), m.reason.not_in(rule.unrated_reasons), ~m.annulled, ~excused]
    wanted.append(_is_ratable(rule, games.size))
    if agent:
        wanted.append((m.black == agent) | (m.white == agent))
    if games.since is not None:
        wanted.append(m.created_at >= games.since)
    if games.until is not None:
        wanted.append(m.created_at <= games.until)
    if disqualified := _disqualified(connection, wanted):
        entry = func.coalesce(m.tournament_id, "") + " "
        wanted += [(entry + player).not_in(disqualified) for player in (m.black, m.white)]
    slow = _agents_with_slow_games(rule, games.size, at)
    is_waiting = and_(m.tournament_id.is_(None), slow.c.since.is_not(None))
    each = (
        select(
            m.black,
            m.white,
            m.winner_mark,
            m.tournament_id.is_not(None).label("in_tournament"),
            and_(is_waiting, m.created_at >= slow.c.since).label("waiting"),
            case((m.reason == "completed", m.board), else_=m.match_id).label("ending"),
        )
        .outerjoin_from(matches, slow, slow.c.agent_id == winner)
        .where(*wanted)
        .subquery()
    )
    *alike, ending = each.c
    counted = select(*alike, func.count(), func.count(ending.distinct())).group_by(*alike)
    return list(map(GameCount._make, connection.execute(counted)))


def _is_ratable(rule: RatingRule, size: int | None) -> ColumnElement[bool]:
    """Whether a match on this board is one to rate, however it ends."""
    m = matches.c
    return and_(
        m.origin.not_in(rule.unrated_origins),
        m.both_moved if rule.both_must_move else true(),
        m.size == size if size else true(),
    )


def _agents_with_slow_games(rule: RatingRule, size: int | None, at: int) -> Subquery:
    """The agents that are stalling in a game, each with the instant `since` which its wins wait.

    A player does not choose its tournament games, so those neither stall nor wait.
    """
    m, turn = matches.c, turns.c
    is_slow = (turn.allowance_ms > rule.max_move_ms) | (m.created_at < at - rule.max_game_ms)
    return (
        select(turn.agent_id, func.min(m.created_at - turn.allowance_ms).label("since"))
        .join_from(turns, matches, turn.match_id == m.match_id)
        .where(is_slow, _is_ratable(rule, size), m.tournament_id.is_(None))
        .where(turn.agent_id.not_in(HOUSE_BOTS))
        .group_by(turn.agent_id)
        .subquery()
    )


def _disqualified(connection: Connection, wanted: list[ColumnElement[bool]]) -> list[str]:
    """The disqualified entrants of these matches' tournaments, each as `TOURNAMENT AGENT`."""
    held = select(matches.c.tournament_id).where(matches.c.tournament_id.is_not(None), *wanted)
    ids = {tournament_stream(each): each for each in connection.scalars(held.distinct())}
    return [
        f"{ids[ruling.stream_id]} {ruling.data.agent_id}"
        for ruling in events_of_types(connection, list(ids), [EntrantDisqualified])
        if isinstance(ruling.data, EntrantDisqualified)
    ]
