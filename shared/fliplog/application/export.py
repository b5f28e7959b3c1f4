"""Exporting matches from the log as text, a few at a time."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from typing import NamedTuple

from fliplog.application.match_search import pages
from fliplog.errors import UsageError
from fliplog.ledger.streams import read_bodies
from fliplog.protocol.envelope import read_event
from fliplog.records.writing import ggf_sgf, pgn, svg, tables
from fliplog.records.writing.game import Game, game_of, write_transcript
from fliplog.runtime.pacing import Collect, at_once
from fliplog.store.contract import Store
from fliplog.store.queries.matches import MatchFilter

MATCHES_A_READ = 25
"""Small enough that a gateway's other requests never wait long behind an export."""


class Format(NamedTuple):
    """An export format. Without `write`, the stored events go out as they are."""

    suffix: str
    media_type: str
    write: Callable[[Game], str] | None
    heading: str = ""


_EVENTS = Format("jsonl", "application/x-ndjson", None)
FORMATS = {
    "events": _EVENTS,
    "jsonl": _EVENTS,
    "transcript": Format("txt", "text/plain", write_transcript),
    "ggf": Format("ggf", "text/plain", ggf_sgf.write_ggf),
    "pgn": Format("pgn", "text/plain", pgn.write),
    "sgf": Format("sgf", "text/plain", ggf_sgf.write_sgf),
    "csv": Format("csv", "text/csv", tables.write_match, tables.MATCHES_HEADING),
    "moves-csv": Format("csv", "text/csv", tables.write_moves, tables.MOVES_HEADING),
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
) -> AsyncGenerator[str, None]:
    """Yield whole matches, chosen by id or by filter. Bad arguments raise before any text."""
    if form.suffix == "svg":
        yield await _picture(store, chosen, at)
        return
    if at is not None:
        raise UsageError("Only svg shows one moment of a match; leave out `at`.")
    heading = form.heading
    async for page in _ids(store, chosen, limit):
        for first in range(0, len(page), MATCHES_A_READ):
            ids = page[first : first + MATCHES_A_READ]
            bodies = await read_bodies(store, dict.fromkeys(ids, 1))
            if form.write:
                texts = await collect(form.write(_game(each, bodies.get(each, []))) for each in ids)
            else:
                texts = [f"{body}\n" for each in ids for body in bodies.get(each, [])]
            yield heading + "".join(texts)
            heading = ""
    yield heading


async def _ids(
    store: Store, chosen: Sequence[str] | MatchFilter, limit: int | None
) -> AsyncIterator[list[str]]:
    if isinstance(chosen, MatchFilter):
        async for page in pages(store, chosen, limit):
            yield [match.match_id for match in page]
    else:
        yield list(dict.fromkeys(chosen))[:limit]


async def _picture(store: Store, chosen: Sequence[str] | MatchFilter, at: int | None) -> str:
    if isinstance(chosen, MatchFilter) or len(chosen) != 1:
        raise UsageError("An svg shows one board; name exactly one match.")
    game = _game(chosen[0], (await read_bodies(store, {chosen[0]: 1})).get(chosen[0], []))
    if at is not None and not 0 <= at <= (last := len(game.placements)):
        raise UsageError(f"The match has {last} moves, so `at` runs from 0 to {last}.")
    return svg.write(game, at)


def _game(match_id: str, bodies: Sequence[str]) -> Game:
    try:
        return game_of([read_event(body) for body in bodies])
    except ValueError as error:
        raise UsageError(
            f"The log of {match_id} is damaged: {error}. See: fliplog audit verify"
        ) from None
