"""Games whose moves run on into what reads as the next game, and would be stored by half."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from fliplog.records.reading.errors import RecordError
from fliplog.records.reading.lines import narrow
from fliplog.records.reading.moves import play_through
from fliplog.records.record import Parsed, Record
from fliplog.rules import Square, parse_square

_SQUARE = re.compile(r"[a-z][1-9][0-9]?+", re.ASCII | re.IGNORECASE)
_MAX_CHARACTERS = 5000


def whole_games(found: Iterable[tuple[Parsed, str]]) -> Iterator[Parsed]:
    """Pass on the games, each given with the text of its moves; but one in pieces is a problem."""
    held: Parsed | None = None
    so_far: Record | None = None
    try:
        for parsed, text in found:
            if held and so_far and (rest := _continuation(so_far, text, parsed.record)):
                so_far = replace(so_far, moves=(*so_far.moves, *rest))
                if held.record:
                    held = Parsed(held.place, problem=_in_pieces(parsed.place))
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


def _in_pieces(place: str) -> str:
    return (
        f"its moves seem to go on at {place.rpartition(', ')[2]}. "
        "If the lines belong together, join them."
    )


def _continuation(game: Record, text: str, as_new: Record | None) -> list[Square]:
    """The text's squares, if they end this game, or fit it better than they fit a new one."""
    text = narrow(text[:_MAX_CHARACTERS])
    first = _SQUARE.search(text)
    is_full = len(game.moves) >= game.size**2 - 4
    if not first or is_full or parse_square(first[0]) in game.moves:
        return []
    squares = [parse_square(each) for each in _SQUARE.findall(text)]
    alone, _ = play_through(squares, (as_new or game).size, (as_new or game).start)
    together, is_over = play_through((*game.moves, *squares), game.size, game.start)
    added = together - len(game.moves)
    return squares if added > alone or (is_over and added == len(squares)) else []
