"""A board as a picture that needs no script, font or other file."""

from collections.abc import Iterator
from html import escape

from fliplog.records.writing.game import Game
from fliplog.rules import Board, Mark
from fliplog.rules.squares import COLOURS, MARKS

_CELL, _EDGE, _LINE = 44, 28, 22
_LETTER_WIDTH = 8
_FILLS = {"B": "#141414", "W": "#fafafa"}


def write(game: Game, at: int | None = None) -> str:
    """The board after `at` placements, or after all, with a dot on the last."""
    board, placed = game.board(at), game.placements[:at]
    side = board.size * _CELL
    width, height = side + 2 * _EDGE, side + _EDGE + 3 * _LINE
    title = _text(f"{game.name('B')} against {game.name('W')}, after move {len(placed)}")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" font-size="14">',
        f"<title>{title}</title>",
        f'<rect width="{width}" height="{height}" fill="#f4f1e8"/>',
        f'<rect x="{_EDGE}" y="{_EDGE}" width="{side}" height="{side}" fill="#1f7a4d"/>',
        *_grid(board.size),
        *_discs(board),
        *(_circle("last", last.row, last.col, 4, "#e0452b") for last in placed[-1:]),
        *(_caption(game, board, mark, line) for line, mark in enumerate(MARKS, 1)),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _grid(size: int) -> Iterator[str]:
    side = size * _CELL
    offsets = range(_EDGE, _EDGE + side + 1, _CELL)
    lines = "".join(f"M{at} {_EDGE}v{side}M{_EDGE} {at}h{side}" for at in offsets)
    yield f'<path d="{lines}" stroke="#0f3d27"/>'
    for n in range(size):
        letter, middle = chr(ord("a") + n), _middle(n)
        yield f'<text x="{middle}" y="{_EDGE - 9}" text-anchor="middle">{letter}</text>'
        yield f'<text x="{_EDGE // 2}" y="{middle + 5}" text-anchor="middle">{n + 1}</text>'


def _discs(board: Board) -> Iterator[str]:
    for row, cells in enumerate(board.rows()):
        for col, mark in enumerate(cells):
            if mark:
                yield _circle(COLOURS[mark].lower(), row, col, _CELL // 2 - 4, _FILLS[mark])


def _circle(kind: str, row: int, col: int, radius: int, fill: str) -> str:
    centre = f'cx="{_middle(col)}" cy="{_middle(row)}"'
    return f'<circle class="{kind}" {centre} r="{radius}" fill="{fill}"/>'


def _caption(game: Game, board: Board, mark: Mark, line: int) -> str:
    side = board.size * _CELL
    words, room = f"{COLOURS[mark]} {board.count(mark)}: {game.name(mark)}", side // _LETTER_WIDTH
    fitted = words if len(words) <= room else words[: room - 1] + "…"
    return f'<text x="{_EDGE}" y="{_EDGE + side + line * _LINE}">{_text(fitted)}</text>'


def _middle(index: int) -> int:
    return _EDGE + index * _CELL + _CELL // 2


def _text(words: str) -> str:
    """XML has no way to write most control characters, so they are spelled out."""
    return escape("".join(c if c.isprintable() else ascii(c)[1:-1] for c in words))
