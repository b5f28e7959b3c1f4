"""The load: recorded games, each with its movers and its final discs."""

from functools import cache
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from fliplog.rules import Board
from tests.support import outside

DISTINCT = 500


class Game(NamedTuple):
    moves: tuple
    marks: str
    discs: dict


def source():
    return "WTHOR" if outside.has_data("wthor") else "seeded random"


def games(count):
    return list(islice(cycle(_distinct()), count))


@cache
def _distinct():
    if source() != "WTHOR":
        chance = Random(1)
        return [play(lambda _, legal: chance.choice(legal)) for _ in range(DISTINCT)]
    found = []
    for moves, score in outside.finished_wthor_games(DISTINCT):
        found.append(game := play(lambda number, _, moves=moves: moves[number]))
        assert outside.archive_score(game.discs["B"], game.discs["W"]) == score
    return found


def play(choose, size=8):
    """A whole game, whose moves are `choose(number, legal_moves)`."""
    board, mark, moves, marks = Board.start(size), "B", [], ""
    while mark:
        moves.append(choose(len(moves), board.legal_moves(mark)))
        board, marks = board.play(mark, moves[-1]), marks + mark
        mark = board.next_to_move(mark)
    return Game(tuple(moves), marks, {"B": board.count("B"), "W": board.count("W")})
