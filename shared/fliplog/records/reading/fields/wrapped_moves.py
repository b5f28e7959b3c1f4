"""Detecting a game whose moves wrap onto the next line, so that half of it is never stored."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.fields.moves import replay_moves
from fliplog.records.reading.lines import to_half_width
from fliplog.records.record import Parsed, Record
from fliplog.rules import Square, parse_square

_SQUARE = re.compile(r"[a-z][1-9][0-9]?+", re.ASCII | re.IGNORECASE)
_MAX_CHARACTERS = 5000


def reject_wrapped_games(found: Iterable[tuple[Parsed, str]]) -> Iterator[Parsed]:
    """Yield the games, but a problem for a wrapped one. Each comes with the text of its moves."""
    held: Parsed | None = None
    so_far: Record | None = None
    try:
        for parsed, text in found:
            if held and so_far and (rest := _continuation(so_far, text, parsed.record)):
                so_far = replace(so_far, moves=(*so_far.moves, *rest))
                if held.record:
                    held = Parsed(held.place, problem=_wrapped_message(parsed.place))
                continue
            if held:
                yield held
            held, so_far = parsed, parsed.record
    except RecordError:
        if held:
            yield held
        raise
    if held:
        yield held


def _wrapped_message(place: str) -> str:
    return (
        f"its moves seem to go on at {place.rpartition(', ')[2]}. "
        "If the lines belong together, join them."
    )


def _continuation(game: Record, text: str, as_new: Record | None) -> list[Square]:
    """The text's squares, if they end this game, or fit it better than they fit a new one."""
    text = to_half_width(text[:_MAX_CHARACTERS])
    first = _SQUARE.search(text)
    is_full = len(game.moves) >= game.size**2 - 4
    if not first or is_full or parse_square(first[0]) in game.moves:
        return []
    squares = [parse_square(each) for each in _SQUARE.findall(text)]
    alone = replay_moves(squares, (as_new or game).size, (as_new or game).start).legal_moves
    together, _, mover = replay_moves((*game.moves, *squares), game.size, game.start)
    added = together - len(game.moves)
    return squares if added > alone or (mover is None and added == len(squares)) else []
