"""Counting the games that the leaderboard rates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Subquery,
    Text,
    and_,
    case,
    cast,
    exists,
    func,
    select,
    true,
)

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.domain.events import EntrantDisqualified, EntryAccepted, Event
from fliplog.domain.tournament.state import tournament_stream
from fliplog.features.leaderboard.outcomes import Outcome
from fliplog.features.leaderboard.rule import RatingRule
from fliplog.store.queries.typed_events import events_of_types
from fliplog.store.tables import matches, tournaments, turns

_MAX_PARAMETERS = 10_000
_DRAW = "-"
_IN_TOURNAMENT, _WAITING, _OTHER = "t", "w", "o"

_Ruling = tuple[str, Event]
"""A tournament's id, and one of its events."""


class Selection(NamedTuple):
    """The games to rate: those on one board or all, and created from one instant to another."""

    size: int | None = 8
    since: int | None = None
    until: int | None = None


def rated(
    connection: Connection, rule: RatingRule, games: Selection, at: int, agent: str | None = None
) -> list[Outcome]:
    """Count the finished matches that `rule` rates at an instant: all, or one agent's."""
    rows = _rated_games(connection, rule, games, at, agent)
    # A row for each pair of players would be a row for each game of a round robin.
    listed = select(rows.c.outcome, func.aggregate_strings(rows.c.white, " "))
    outcomes = {
        key: _outcome(key, whites)
        for key, whites in connection.execute(listed.group_by(rows.c.outcome))
    }
    with_rematches = {it.black for it in outcomes.values() if max(it.opponents.values()) > 1}
    for key, white, repeats in _repeats(connection, rows, sorted(with_rematches)):
        # More games may have ended since the first query.
        if (known := outcomes.get(key)) and known.opponents[white] > 1:
            known.repeats[white] = min(repeats, known.opponents[white] - 1)
    return list(outcomes.values())


def _outcome(key: str, whites: str) -> Outcome:
    winner, kind, black = key[0], key[1], key[2:]
    winner_mark, opponents = None if winner == _DRAW else winner, Counter(whites.split(" "))
    return Outcome(
        black, winner_mark, kind == _IN_TOURNAMENT, kind == _WAITING, opponents, Counter()
    )


def _repeats(connection: Connection, rows: Subquery, blacks: Sequence[str]) -> Iterator[Any]:
    """For these Blacks' outcomes and each opponent, count the games that ended as another did."""
    alike = rows.c.outcome, rows.c.white
    repeats = func.count() - func.count(rows.c.ending.distinct())
    query = select(*alike, repeats).group_by(*alike).having(repeats > 0)
    for first in range(0, len(blacks), _MAX_PARAMETERS):
        some = blacks[first : first + _MAX_PARAMETERS]
        yield from connection.execute(query.where(rows.c.black.in_(some)))


def _rated_games(
    connection: Connection, rule: RatingRule, games: Selection, at: int, agent: str | None
) -> Subquery:
    """The rated matches, each with its players, its `ending` and the key of its `outcome`.

    The key is the winner's mark, the kind of game and Black, as one text, which is quick to sort.
    """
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
    rulings = _rulings(connection, wanted)
    if disqualified := _disqualified(rulings):
        entry = func.coalesce(m.tournament_id, "") + " "
        wanted += [(entry + player).not_in(disqualified) for player in (m.black, m.white)]
    versioned = (m.black, m.black_version), (m.white, m.white_version)
    latest = _latest_versions(rulings)
    for player, version in versioned:
        entry = m.tournament_id + " " + player + " " + cast(version, Text)
        wanted.append(version.is_(None) | entry.in_(latest))
    slow = _agents_with_slow_games(rule, games.size, at)
    kind = case(
        (m.tournament_id.is_not(None), _IN_TOURNAMENT),
        (m.created_at >= slow.c.since, _WAITING),
        else_=_OTHER,
    )
    return (
        select(
            (func.coalesce(m.winner_mark, _DRAW) + kind + m.black).label("outcome"),
            m.black,
            m.white,
            case((m.reason == "completed", m.board), else_=m.match_id).label("ending"),
        )
        .outerjoin_from(matches, slow, slow.c.agent_id == winner)
        .where(*wanted)
        .subquery()
    )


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
        .where(m.reason.is_(None), is_slow, _is_ratable(rule, size), m.tournament_id.is_(None))
        .where(turn.agent_id.not_in(HOUSE_BOTS))
        .group_by(turn.agent_id)
        .subquery()
    )


def _rulings(connection: Connection, wanted: list[ColumnElement[bool]]) -> list[_Ruling]:
    """The disqualifications and accepted entries in these matches' tournaments, oldest first."""
    t = tournaments.c
    has_any = exists().where(matches.c.tournament_id == t.tournament_id, *wanted)
    held = connection.scalars(select(t.tournament_id).where(has_any))
    ids = {tournament_stream(each): each for each in held}
    found = events_of_types(connection, list(ids), [EntrantDisqualified, EntryAccepted])
    return [
        (ids[each.stream_id], each.data) for each in sorted(found, key=lambda e: (e.at, e.version))
    ]


def _disqualified(rulings: list[_Ruling]) -> list[str]:
    """The disqualified entrants, each as `TOURNAMENT AGENT`."""
    return [f"{id_} {it.agent_id}" for id_, it in rulings if isinstance(it, EntrantDisqualified)]


def _latest_versions(rulings: list[_Ruling]) -> list[str]:
    """Each agent's last accepted entry, as `TOURNAMENT AGENT VERSION`. No other one is rated."""
    accepted = ((id_, it) for id_, it in rulings if isinstance(it, EntryAccepted))
    return [*{it.agent_id: f"{id_} {it.agent_id} {it.version}" for id_, it in accepted}.values()]
