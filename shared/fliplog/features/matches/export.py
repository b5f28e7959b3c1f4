"""Exporting matches from the log as text, a few at a time."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import aclosing
from itertools import groupby, starmap
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import Connection

from fliplog.domain.match.state import Match
from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.features.matches.queries import MatchFilter, PageCursor, newest_matches
from fliplog.features.matches.search import PAGE_SIZE
from fliplog.features.notes import failed_tries
from fliplog.features.notes import queries as notes
from fliplog.features.notes.by_move import MoveRows
from fliplog.features.notes.reading import NOBODY, MatchNotes, Reader
from fliplog.features.paging import read_pages
from fliplog.features.tournaments import queries as tournaments
from fliplog.ledger.streams import fold
from fliplog.records.writing import ggf_sgf, pgn, svg, tables
from fliplog.records.writing.game import Game, game_of, write_transcript
from fliplog.runtime.pacing import Collect, at_once
from fliplog.runtime.read_ahead import read_ahead
from fliplog.store.contract import Store
from fliplog.store.queries import log

MATCHES_A_READ = 25
"""Small enough that a gateway's other requests never wait long behind an export."""

_Lines = dict[str, bytes]
"""Matches' stored events, one on a line, by match id."""


class Format(NamedTuple):
    """An export format. `write` gives a match's text, where that takes only its game.

    `state_bytes` is about the most memory that an export keeps between two pieces.
    """

    suffix: str
    media_type: str
    write: Callable[[Game], str] | None
    heading: str = ""
    state_bytes: int = 256 * 1024


_EVENTS = Format("jsonl", "application/x-ndjson", None)
_MOVES = Format("csv", "text/csv", None, tables.MOVES_HEADING, 2 * 2**20)
FORMATS = {
    "events": _EVENTS,
    "jsonl": _EVENTS,
    "transcript": Format("txt", "text/plain", write_transcript),
    "ggf": Format("ggf", "text/plain", ggf_sgf.write_ggf),
    "pgn": Format("pgn", "text/plain", pgn.write),
    "sgf": Format("sgf", "text/plain", ggf_sgf.write_sgf),
    "csv": Format("csv", "text/csv", tables.write_match, tables.MATCHES_HEADING),
    "moves-csv": _MOVES,
    "svg": Format("svg", "image/svg+xml", svg.write),
}


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise UsageError(f"There is no format {name[:20]!r}; choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


async def export(
    store: Store,
    form: Format,
    chosen: Sequence[str] | MatchFilter,
    at: int | None = None,
    limit: int | None = None,
    collect: Collect = at_once,
    reader: Reader = NOBODY,
    reads_ahead: int = 0,
) -> AsyncGenerator[str, None]:
    """Yield whole matches, chosen by id or by filter. Bad arguments raise before any text.

    Moves come with the notes that the `reader` may see. With `reads_ahead`, the database finds
    later matches while earlier ones are written. A gateway's gate would not count that work.
    """
    if form.suffix == "svg":
        yield await _svg(store, chosen, at)
        return
    if at is not None:
        raise UsageError("Only svg shows one moment of a match; leave out `at`.")
    heading = form.heading
    batches = _id_batches(store, chosen, limit)
    if form is _MOVES:
        async for ids in batches:
            async for text in _moves(store, ids, reader, collect):
                yield heading + text
                heading = ""
    else:
        reads = (_read_lines(store, ids) async for ids in batches)
        async with aclosing(read_ahead(reads, reads_ahead)) as found:
            async for lines in found:
                yield heading + await _write_matches(store, form, lines, collect)
                heading = ""
    yield heading


async def _write_matches(store: Store, form: Format, lines: _Lines, collect: Collect) -> str:
    """The matches' text. It empties `lines`, since the export's reader may take its time."""
    try:
        if form.write is None:
            return "".join(f"{each.decode()}\n" for each in lines.values() if each)
        games = await _with_tournaments(store, await _games(lines, collect))
        return "".join(await collect(map(form.write, games)))
    finally:
        lines.clear()


async def read_games(store: Store, ids: Sequence[str], collect: Collect) -> list[Game]:
    """Read these matches from the log. Raises UsageError if one is damaged."""
    return await _games(await _read_lines(store, ids), collect)


async def _read_lines(store: Store, ids: Sequence[str]) -> _Lines:
    found = await store.read(log.lines_of, ids)
    return {match_id: found[match_id] for match_id in ids}


async def _games(lines: _Lines, collect: Collect) -> list[Game]:
    return await collect(starmap(_stored_game, lines.items()))


async def _moves(
    store: Store, ids: list[str], reader: Reader, collect: Collect
) -> AsyncIterator[str]:
    """Yield the rows of these matches' moves. A match with notes goes a page of them at a time."""
    noted = await store.read(notes.noted, ids)
    for has_notes, run in groupby(ids, noted.__contains__):
        if has_notes:
            for match_id in run:
                async for text in _moves_with_notes(store, match_id, reader, collect):
                    yield text
        else:
            yield await _moves_without_notes(store, list(run), reader, collect)


async def _moves_without_notes(
    store: Store, ids: list[str], reader: Reader, collect: Collect
) -> str:
    rejected, lines = await store.read(failed_tries.of_matches, ids), []
    for game in await read_games(store, ids, collect):
        tries = (each for each in rejected if each.match_id == game.match_id)
        lines += await collect(MoveRows(game, tries, reader).rows())
    return "".join(lines)


async def _moves_with_notes(
    store: Store, match_id: str, reader: Reader, collect: Collect
) -> AsyncIterator[str]:
    lines = (await _read_lines(store, [match_id]))[match_id]
    tries = await store.read(failed_tries.of_matches, [match_id])
    rows = MoveRows(_stored_game(match_id, lines), tries, reader)
    match = fold(lines.decode().split("\n")).state
    del lines
    if isinstance(match, Match):
        async for page in MatchNotes(store, match_id, match, reader).pages():
            yield "".join(await collect(map(rows.add, page)))
    yield "".join(await collect(rows.rows()))


async def _id_batches(
    store: Store, chosen: Sequence[str] | MatchFilter, limit: int | None
) -> AsyncIterator[list[str]]:
    async for page in _id_pages(store, chosen, limit):
        for first in range(0, len(page), MATCHES_A_READ):
            yield page[first : first + MATCHES_A_READ]


async def _id_pages(
    store: Store, chosen: Sequence[str] | MatchFilter, limit: int | None
) -> AsyncIterator[list[str]]:
    if isinstance(chosen, MatchFilter):
        async for page in read_pages(store, _list_ids, chosen, PAGE_SIZE, limit):
            yield [match.match_id for match in page]
    else:
        yield list(dict.fromkeys(chosen))[:limit]


class _ListedId(NamedTuple):
    match_id: str
    place: PageCursor


def _list_ids(
    connection: Connection, wanted: MatchFilter, limit: int, after: PageCursor | None
) -> list[_ListedId]:
    rows = newest_matches(connection, wanted, limit, after)
    return [_ListedId(row.match_id, (row.created_at, row.match_id)) for row in rows]


async def _with_tournaments(store: Store, games: Sequence[Game]) -> Sequence[Game]:
    """The games, each with the name of its tournament."""
    ids = {id_ for game in games if (id_ := game.setup.origin.tournament_id)}
    if not ids:
        return games
    names = await store.read(tournaments.names, ids)
    return [
        replace(game, tournament_name=names.get(game.setup.origin.tournament_id or ""))
        for game in games
    ]


async def _svg(store: Store, chosen: Sequence[str] | MatchFilter, at: int | None) -> str:
    if isinstance(chosen, MatchFilter) or len(chosen) != 1:
        raise UsageError("An svg shows one board; name exactly one match.")
    [game] = await read_games(store, chosen, at_once)
    if at is not None and not 0 <= at <= (last := len(game.placements)):
        raise UsageError(f"The match has {plural(last, 'move')}, so `at` runs from 0 to {last}.")
    return svg.write(game, at)


def _stored_game(match_id: str, lines: bytes) -> Game:
    """Read a match from its stored events. Raises UsageError if they are damaged."""
    try:
        return game_of(lines)
    except ValueError as error:
        raise UsageError(
            f"The log of {match_id} is damaged: {error}. See: fliplog audit verify"
        ) from None
