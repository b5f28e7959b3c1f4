"""Searching and listing matches, by filters from the command line or a URL."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import date
from typing import Any, TypeVar, get_args

from sqlalchemy import Connection

from fliplog.domain import instants
from fliplog.domain.events import Reason, TournamentCreated
from fliplog.domain.json_struct import JsonStruct
from fliplog.domain.match.state import Match, Result
from fliplog.domain.tournament.schedule import bots_to_beat, first_main_game
from fliplog.domain.tournament.state import tournament_stream
from fliplog.errors import UsageError
from fliplog.features.matches.queries import (
    IMPORTED,
    MatchFilter,
    OriginFilter,
    PageCursor,
    ResultFilter,
    newest_matches,
)
from fliplog.features.paging import decode_cursor, next_cursor, read_page, read_pages
from fliplog.features.tournaments.ids import find_tournament_id
from fliplog.ledger.execute import Ledger
from fliplog.ledger.streams import read_bodies
from fliplog.projections.follow import catch_up
from fliplog.protocol.envelope import UnreadableEventError, read_event
from fliplog.store.contract import Store

PAGE_SIZE = 250
MAX_TERM_LENGTH = 300
_DAY_MS = 24 * 60 * 60 * 1000
_Word = TypeVar("_Word", bound=str)


@dataclass(frozen=True)
class SearchTerms:
    """The filters as they were typed."""

    agent: str | None = None
    result: str | None = None
    reason: str | None = None
    since: str | None = None
    until: str | None = None
    origin: str | None = None
    search: str | None = None
    tournament: str | None = None

    def __bool__(self) -> bool:
        return any(astuple(self))


class MatchSummary(JsonStruct, frozen=True):
    """A match in brief. `black` and `white` are agent ids, or `imported:` and a name.

    `date` and `event` are an imported game's own, if its record gave them; a played match has
    neither. `createdAt` is when the match entered the log.
    """

    match_id: str
    black: str
    white: str
    size: int
    origin: str
    created_at: str
    ended_at: str | None
    turn_number: int
    piece_counts: dict[str, int]
    result: Result | None
    annulled: bool
    date: str | None
    event: str | None
    tournament_id: str | None

    @property
    def place(self) -> PageCursor:
        return instants.from_text(self.created_at), self.match_id


class ListedMatch(MatchSummary, frozen=True):
    """A match in a list, with the name of its tournament, if it has one.

    A `walkover` is a tournament's game that was won before both players had moved. Its winner may
    only have been the second to fail.
    """

    tournament_name: str | None
    walkover: bool


class MatchPage(JsonStruct, frozen=True):
    """A page of matches. Pass `next` as `after` for the following page."""

    matches: list[ListedMatch]
    next: str | None


async def match_filter(ledger: Ledger, terms: SearchTerms) -> MatchFilter:
    """Turn typed terms into a filter. Raises UsageError, which names the term at fault."""
    if any(term and ("\0" in term or len(term) > MAX_TERM_LENGTH) for term in astuple(terms)):
        raise UsageError(f"A filter has a NUL, or over {MAX_TERM_LENGTH} characters.")
    result: ResultFilter | None = _parse_choice("result", terms.result, get_args(ResultFilter))
    origin: OriginFilter | None = _parse_choice("origin", terms.origin, get_args(OriginFilter))
    if result in ("win", "loss") and not terms.agent:
        raise UsageError(f"The result {result} needs an agent; or ask for black or white.")
    since, until = (
        _parse_instant("since", terms.since),
        _parse_instant("until", terms.until, _DAY_MS - 1),
    )
    if since is not None and until is not None and since > until:
        raise UsageError("`since` is later than `until`.")
    return MatchFilter(
        agent=await _resolve_player(ledger, terms.agent, origin) if terms.agent else None,
        result=result,
        reason=_parse_choice("reason", terms.reason, get_args(Reason)),
        since=since,
        until=until,
        origin=origin,
        search=(terms.search or "").strip(),
        tournament=await tournament_named(ledger.store, terms.tournament),
    )


async def tournament_named(store: Store, prefix: str | None) -> str | None:
    """The id of the tournament with this id prefix or name; None if blank. Raises UsageError."""
    return await find_tournament_id(store, prefix) if prefix and prefix.strip() else None


async def current_filter(ledger: Ledger, terms: SearchTerms) -> MatchFilter:
    """`match_filter`, with the projections brought up to date and an unknown player refused."""
    wanted, name = await match_filter(ledger, terms), (terms.agent or "")[:64]
    await catch_up(ledger.store)
    no_agent = wanted.agent and wanted.agent.startswith(IMPORTED)
    if no_agent and not await ledger.store.read(list_matches, MatchFilter(wanted.agent), 1):
        raise UsageError(
            f"There is no agent {name!r}, and no such imported player."
            " See: fliplog agent list, or try --search"
            if wanted.origin != "imported"
            else f"There is no imported player {name!r}. Try --search"
        )
    return wanted


def list_matches(
    connection: Connection, wanted: MatchFilter, limit: int, after: PageCursor | None = None
) -> list[ListedMatch]:
    return [
        ListedMatch(
            **summary_fields(row), tournament_name=row.tournament_name, walkover=is_walkover(row)
        )
        for row in newest_matches(connection, wanted, limit, after)
    ]


def is_walkover(row: Any) -> bool:
    is_won_early = row.winner_mark is not None and row.reason != "completed"
    return row.origin == "tournament" and is_won_early and not row.both_moved


def summary_fields(row: Any) -> dict[str, Any]:
    """A `MatchSummary`'s fields. An imported winner is no agent, so the result names none."""
    counts: dict[Any, int] = {"B": row.black_discs, "W": row.white_discs}
    winner = row.winner_mark and (row.black if row.winner_mark == "B" else row.white)
    agent_id = winner if winner and ":" not in winner else None
    return {
        "match_id": row.match_id,
        "black": row.black,
        "white": row.white,
        "size": row.size,
        "origin": row.origin,
        "created_at": instants.to_text(row.created_at),
        "ended_at": instants.to_text(row.ended_at) if row.ended_at else None,
        "turn_number": row.turn_number,
        "piece_counts": counts,
        "result": Result(agent_id, row.winner_mark, row.reason, counts) if row.reason else None,
        "annulled": row.annulled,
        "date": row.date,
        "event": row.event,
        "tournament_id": row.tournament_id,
    }


def pages(
    store: Store, wanted: MatchFilter, limit: int | None, page_size: int = PAGE_SIZE
) -> AsyncIterator[list[ListedMatch]]:
    """Yield the matches a page at a time, newest first."""
    return read_pages(store, list_matches, wanted, page_size, limit)


async def match_page(store: Store, wanted: MatchFilter, limit: int, after: str | None) -> MatchPage:
    """Read one page of matches, newest first. `after` is the `next` of the page before."""
    place = decode_cursor(after, PageCursor)
    page, last = await read_page(store, list_matches, wanted, limit, place)
    return MatchPage(page, next_cursor(last))


async def qualifying_games(ledger: Ledger, listed: Sequence[MatchSummary]) -> set[str]:
    """The ids of those of these matches that are games of a tournament's qualifying stage."""
    terms = await _terms(ledger.store, {m.tournament_id for m in listed if m.tournament_id})
    candidates = {
        match.match_id: held_in
        for match in listed
        if (held_in := terms.get(match.tournament_id or ""))
        and {match.black, match.white}.intersection(bots_to_beat(held_in))
    }
    # A match's origin never changes, so cached streams will do.
    return {
        match_id
        for match_id, stream in (await ledger.streams.get(candidates)).items()
        if isinstance(stream.state, Match) and _qualifies_for(candidates[match_id], stream.state)
    }


async def is_qualifying(ledger: Ledger, match: Match) -> bool:
    """Whether one match is a game of a tournament's qualifying stage."""
    if not (tournament_id := match.setup.origin.tournament_id):
        return False
    terms = (await _terms(ledger.store, [tournament_id])).get(tournament_id)
    return terms is not None and _qualifies_for(terms, match)


async def _terms(store: Store, tournament_ids: Collection[str]) -> dict[str, TournamentCreated]:
    """The terms with which tournaments began, each from its first event, unless that is damaged."""
    ids = {tournament_stream(each): each for each in tournament_ids}
    found = {}
    for stream_id, (body,) in (await read_bodies(store, dict.fromkeys(ids, 1), limit=1)).items():
        with suppress(UnreadableEventError):
            if isinstance(terms := read_event(body).data, TournamentCreated):
                found[ids[stream_id]] = terms
    return found


def _qualifies_for(terms: TournamentCreated, match: Match) -> bool:
    return int(match.setup.origin.details["game"]) < first_main_game(terms)


async def _resolve_player(ledger: Ledger, name: str, origin: OriginFilter | None) -> str:
    """Resolve a name to an agent, or else to an imported player. The two are never mixed."""
    if name.startswith(IMPORTED):
        return name
    agent = await ledger.agent(name) if origin != "imported" and name.isprintable() else None
    return agent.agent_id if agent else IMPORTED + name


def _parse_choice(term: str, typed: str | None, choices: Sequence[_Word]) -> _Word | None:
    if not typed:
        return None
    word = typed.strip().lower().replace(" ", "-").replace("_", "-")
    for choice in choices:
        if choice == word:
            return choice
    raise UsageError(f"There is no {term} {typed[:20]!r}; choose from {', '.join(choices)}.")


def _parse_instant(term: str, typed: str | None, into_day_ms: int = 0) -> int | None:
    if not typed:
        return None
    with suppress(ValueError):
        return instants.from_text(date.fromisoformat(typed).isoformat()) + into_day_ms
    with suppress(ValueError, OverflowError):
        return instants.from_text(typed)
    raise UsageError(
        f"`{term}` cannot be {typed[:40]!r}; write 2025-03-31, or 2025-03-31T18:00:00Z."
    )
