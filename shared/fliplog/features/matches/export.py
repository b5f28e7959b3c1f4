"""Exporting matches from the log as text, a few at a time."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from fliplog.domain.match.state import Match
from fliplog.domain.wording import plural
from fliplog.errors import UsageError
from fliplog.features.matches.queries import MatchFilter
from fliplog.features.matches.search import pages
from fliplog.features.notes import failed_tries
from fliplog.features.notes import queries as notes
from fliplog.features.notes.by_move import MoveRows
from fliplog.features.notes.reading import NOBODY, MatchNotes, Reader
from fliplog.features.tournaments import queries as tournaments
from fliplog.ledger.streams import fold, read_bodies
from fliplog.protocol.envelope import read_event
from fliplog.records.writing import ggf_sgf, pgn, svg, tables
from fliplog.records.writing.game import Game, game_of, write_transcript
from fliplog.runtime.pacing import Collect, at_once
from fliplog.store.contract import Store

MATCHES_A_READ = 25
"""Small enough that a gateway's other requests never wait long behind an export."""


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
) -> AsyncGenerator[str, None]:
    """Yield whole matches, chosen by id or by filter. Bad arguments raise before any text.

    Moves come with the notes that the `reader` may see.
    """
    if form.suffix == "svg":
        yield await _svg(store, chosen, at)
        return
    if at is not None:
        raise UsageError("Only svg shows one moment of a match; leave out `at`.")
    heading = form.heading
    async for page in _id_pages(store, chosen, limit):
        for first in range(0, len(page), MATCHES_A_READ):
            ids = page[first : first + MATCHES_A_READ]
            if form is _MOVES:
                async for text in _moves(store, ids, reader, collect):
                    yield heading + text
                    heading = ""
            else:
                # No variable keeps the matches, since the reader may take its time.
                yield heading + await _write_matches(store, form, ids, collect)
                heading = ""
    yield heading


async def _write_matches(store: Store, form: Format, ids: list[str], collect: Collect) -> str:
    if form.write is None:
        bodies = await read_bodies(store, dict.fromkeys(ids, 1))
        return "".join(f"{body}\n" for each in ids for body in bodies.get(each, []))
    games = await _with_tournaments(store, await _games(store, ids, collect))
    return "".join(await collect(map(form.write, games)))


async def _games(store: Store, ids: list[str], collect: Collect) -> list[Game]:
    bodies = await read_bodies(store, dict.fromkeys(ids, 1))
    return await collect(stored_game(each, bodies.get(each, [])) for each in ids)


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
    for game in await _games(store, ids, collect):
        tries = (each for each in rejected if each.match_id == game.match_id)
        lines += await collect(MoveRows(game, tries, reader).rows())
    return "".join(lines)


async def _moves_with_notes(
    store: Store, match_id: str, reader: Reader, collect: Collect
) -> AsyncIterator[str]:
    bodies = (await read_bodies(store, {match_id: 1})).get(match_id, [])
    tries = await store.read(failed_tries.of_matches, [match_id])
    rows = MoveRows(stored_game(match_id, bodies), tries, reader)
    match = fold(bodies).state
    del bodies
    if isinstance(match, Match):
        async for page in MatchNotes(store, match_id, match, reader).pages():
            yield "".join(await collect(map(rows.add, page)))
    yield "".join(await collect(rows.rows()))


async def _id_pages(
    store: Store, chosen: Sequence[str] | MatchFilter, limit: int | None
) -> AsyncIterator[list[str]]:
    if isinstance(chosen, MatchFilter):
        async for page in pages(store, chosen, limit):
            yield [match.match_id for match in page]
    else:
        yield list(dict.fromkeys(chosen))[:limit]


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
    game = stored_game(chosen[0], (await read_bodies(store, {chosen[0]: 1})).get(chosen[0], []))
    if at is not None and not 0 <= at <= (last := len(game.placements)):
        raise UsageError(f"The match has {plural(last, 'move')}, so `at` runs from 0 to {last}.")
    return svg.write(game, at)


def stored_game(match_id: str, bodies: Sequence[str]) -> Game:
    """Read a match from its stored events. Raises UsageError if they are damaged."""
    try:
        return game_of([read_event(body) for body in bodies])
    except ValueError as error:
        raise UsageError(
            f"The log of {match_id} is damaged: {error}. See: fliplog audit verify"
        ) from None
