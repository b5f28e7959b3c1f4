"""GGF and SGF, which both write a game as `(;KEY[value]...)`."""

import re
from collections.abc import Mapping

from fliplog.domain.events import DiscPlaced, Reason
from fliplog.records.writing.game import Game, PlyEvent, escaped, square_of
from fliplog.rules import Board, Mark
from fliplog.rules.bitboard import grid
from fliplog.rules.notation import diagram

_GGF_DISCS = str.maketrans("BW.", "*O-")
_GGF_ENDINGS: dict[Reason | None, str] = {"resignation": ":r", "timeout": ":t", "agreement": ":s"}
_SGF_ENDINGS: dict[Reason | None, str] = {"resignation": "R", "timeout": "T", "forfeit": "F"}
_SGF_MOVES_A_LINE = 10
_KEY_OPENS = re.compile(r"(?<=[A-Z])\[")


def write_ggf(game: Game) -> str:
    board, size = game.board(0), game.setup.size
    position = " ".join([*diagram(board), game.first_mover]).translate(_GGF_DISCS)
    variant = f"r{board.count('B') + board.count('W')}" if game.setup.start else ""
    head = {
        "GM": "Othello",
        **_about(game, game.details.get("date", "").replace("-", ".")),
        "TY": f"{size}{variant}",
        **_result(game, _ggf_result(game), "?"),
        "BO": f"{size} {position}",
    }
    moves = "".join(f"{ply.mark}[{square_of(ply, 'PA')}{_seconds(ply)}]" for ply in game.plies)
    return f"(;{_properties(head)}{moves};)\n"


def write_sgf(game: Game) -> str:
    about = _about(game, game.details.get("date", ""))
    result = _result(game, _sgf_result(game), "Void")
    head = _properties({"FF": "4", "GM": "2", "CA": "UTF-8", **about, **result})
    board = game.board(0)
    position = f"SZ[{board.size}]{_discs(board, 'B')}{_discs(board, 'W')}PL[{game.first_mover}]"
    moves = "".join(
        ("" if number % _SGF_MOVES_A_LINE else "\n") + f";{ply.mark}[{square_of(ply, 'PA')}]"
        for number, ply in enumerate(game.plies)
    )
    return f"(;{head}\n{position}{moves})\n"


def _about(game: Game, date: str) -> dict[str, str]:
    details = game.details
    known = {
        "PC": details.get("site"),
        "DT": date,
        "EV": details.get("event"),
        "RO": details.get("round"),
        "GN": details.get("gameId"),
        "TE": game.early_reason,
    }
    names = {"PB": game.name("B"), "PW": game.name("W")}
    return {key: value for key, value in known.items() if value} | names


def _properties(values: Mapping[str, str]) -> str:
    return "".join(f"{key}[{_value(value)}]" for key, value in values.items())


def _value(text: str) -> str:
    """A value, escaped so that nothing in it closes it or looks like the next key."""
    value = escaped(text, "]")
    return _KEY_OPENS.sub(r"\\[", value) if "[" in value else value


def _result(game: Game, result: str, no_result: str) -> dict[str, str]:
    """The result's properties. An annulled one is in our own `NU`, where no other program looks."""
    return {"RE": no_result, "NU": result} if game.annulled else {"RE": result}


def _seconds(ply: PlyEvent) -> str:
    return f"//{ply.charged_ms / 1000}" if isinstance(ply, DiscPlaced) and ply.charged_ms else ""


def _ggf_result(game: Game) -> str:
    if not game.winner and not game.drawn:
        return "?"
    whole_board = game.setup.size**2 * {"B": 1, "W": -1, None: 0}[game.winner]
    return f"{game.margin or whole_board:+.3f}{_GGF_ENDINGS.get(game.early_reason, '')}"


def _sgf_result(game: Game) -> str:
    if game.winner:
        by = abs(game.margin) if game.margin else _SGF_ENDINGS.get(game.early_reason, "")
        return f"{game.winner}+{by}"
    return "0" if game.drawn else "Void" if game.early_reason == "aborted" else "?"


def _discs(board: Board, mark: Mark) -> str:
    squares = "".join(f"[{square}]" for square in grid(board.size).listed(board.sides(mark)[0]))
    return f"A{mark}{squares}" if squares else ""
