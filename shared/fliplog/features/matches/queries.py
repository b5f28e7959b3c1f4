"""Listing agents and matches from their projections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, func, or_, select, tuple_

from fliplog.domain.events import Reason
from fliplog.rules import Mark
from fliplog.store.rows import AgentRow
from fliplog.store.search_text import search_words
from fliplog.store.tables import agents, matches, tournaments

PageCursor = tuple[int, str]
"""The `place` of a page's last match: a creation time and a match id."""

ResultFilter = Literal["black", "white", "draw", "in-play", "win", "loss"]
OriginFilter = Literal["played", "imported"]

IMPORTED = "imported:"

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_TOURNAMENT_NAME = (
    select(tournaments.c.name)
    .where(tournaments.c.tournament_id == matches.c.tournament_id)
    .scalar_subquery()
    .label("tournament_name")
)


class ListedRow(NamedTuple):
    """What a list reads of a match's row, and its tournament's name."""

    match_id: str
    black: str
    white: str
    size: int
    origin: str
    created_at: int
    ended_at: int | None
    turn_number: int
    black_discs: int
    white_discs: int
    winner_mark: Mark | None
    reason: str | None
    annulled: bool
    both_moved: bool
    date: str | None
    event: str | None
    tournament_id: str | None
    tournament_name: str | None


_LISTED = [*(matches.c[name] for name in ListedRow._fields[:-1]), _TOURNAMENT_NAME]


@dataclass(frozen=True)
class MatchFilter:
    """Which matches to list. `since` and `until` bound the time of creation, and are included."""

    agent: str | None = None
    result: ResultFilter | None = None
    reason: Reason | None = None
    since: int | None = None
    until: int | None = None
    origin: OriginFilter | None = None
    search: str = ""
    tournament: str | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        """The SQL conditions, except the agent's, which `newest_matches` adds for each seat."""
        if self.result:
            yield _has_result(self.result, self.agent)
        if self.reason:
            yield matches.c.reason == self.reason
        if self.since is not None:
            yield matches.c.created_at >= self.since
        if self.until is not None:
            yield matches.c.created_at <= self.until
        if self.origin:
            imported = matches.c.origin == "import"
            yield imported if self.origin == "imported" else ~imported
        if self.search:
            yield _matches_search(self.search)
        if self.tournament:
            yield matches.c.tournament_id == self.tournament


def _has_result(result: ResultFilter, agent: str | None) -> ColumnElement[bool]:
    winner, reason = matches.c.winner_mark, matches.c.reason
    black_won, white_won = winner == "B", winner == "W"
    as_black, as_white = matches.c.black == agent, matches.c.white == agent
    return {
        "black": black_won,
        "white": white_won,
        "draw": and_(winner.is_(None), reason.in_(("completed", "agreement"))),
        "in-play": reason.is_(None),
        "win": or_(as_black & black_won, as_white & white_won),
        "loss": or_(as_black & white_won, as_white & black_won),
    }[result]


def _matches_search(text: str) -> ColumnElement[bool]:
    """The id begins with the text, or each of the text's words is somewhere in the two names."""
    seats = func.replace(matches.c.black + " " + matches.c.white, IMPORTED, "")
    if words := search_words(text):
        # Agents' ids are ASCII, so `lower` is all the folding that a played match needs.
        names = func.coalesce(matches.c.folded_names, func.lower(seats))
        named = and_(*(names.contains(word, autoescape=True) for word in words))
    else:
        # Commas or accents alone make no word, and are looked for as they are.
        named = seats.contains(text, autoescape=True)
    return or_(matches.c.match_id.startswith(text.translate(_LOWER), autoescape=True), named)


def list_agents(connection: Connection) -> list[AgentRow]:
    return list(map(AgentRow._make, connection.execute(select(agents).order_by(agents.c.agent_id))))


def newest_matches(
    connection: Connection, wanted: MatchFilter, limit: int, after: PageCursor | None = None
) -> list[ListedRow]:
    """A page of matches, without boards or views. A late page costs no more than the first."""
    order = (matches.c.created_at, matches.c.match_id)
    query = select(*_LISTED).where(*wanted.conditions())
    if after:
        query = query.where(tuple_(*order) < after)
    query = query.order_by(*(column.desc() for column in order)).limit(limit)
    if not wanted.agent:
        return list(map(ListedRow._make, connection.execute(query).all()))
    # One walk down each seat's index is quick however many matches the agent has; an OR is not.
    queries = [query.where(seat == wanted.agent) for seat in (matches.c.black, matches.c.white)]
    found = {row.match_id: ListedRow._make(row) for q in queries for row in connection.execute(q)}
    rows = sorted(found.values(), key=lambda row: (row.created_at, row.match_id), reverse=True)
    return rows[:limit]


def boards(connection: Connection, match_ids: Sequence[str]) -> dict[str, list[str]]:
    """Each match's board: a string of `B`, `W` and `.` for each row."""
    query = select(matches.c.match_id, matches.c.board).where(matches.c.match_id.in_(match_ids))
    return {match_id: board.split("/") for match_id, board in connection.execute(query)}
