"""Seeded games in which the independent referee has worked out every view and the result."""

from random import Random
from typing import NamedTuple

from tests.support.referee import RefereedMatch


class Step(NamedTuple):
    """One agent's action, and both agents' views after it. All are JSON."""

    agent: str
    action: dict
    views: dict


class WorkedGame(NamedTuple):
    """A game: the views at its `start`, each step, and the result if it has ended."""

    size: int
    start: dict
    steps: list[Step]
    result: dict | None
    marks: str
    """Who placed each disc, as in "BWBB"."""


def worked_game(size, seed, stop_after=None, resigns=None, black="alice", white="bob"):
    """A game of random moves.

    It stops early once its `marks` end with `stop_after`, and there the mark `resigns` gives up.
    """
    referee, chance = RefereedMatch(size, black, white), Random(seed)
    start = views = referee.views()
    steps, marks = [], ""
    while referee.to_move and (stop_after is None or not marks.endswith(stop_after)):
        agent, marks = referee.players[referee.to_move], marks + referee.to_move
        row, col = chance.choice(views[agent]["validMoves"])
        referee.play((row, col))
        views = referee.views()
        steps.append(Step(agent, {"type": "move", "row": row, "col": col}, views))
    if resigns:
        referee.resign(resigns)
        steps.append(Step(referee.players[resigns], {"type": "resign"}, referee.views()))
    return WorkedGame(size, start, steps, referee.result(), marks)


# The arguments of `worked_game`. tests/domain/test_views.py checks that each is what it is called.
CASES = {
    "a draw on a full board": (8, 14),
    "a double skip on 8x8": (8, 2),
    "both players are skipped": (6, 33),
    "a double skip on 4x4": (4, 7),
    "an end with empty squares": (6, 104),
    "an end just after a skip": (4, 0),
    "Black wipes out White": (4, 178),
    "White wipes out Black": (4, 13),
    "a whole game on 10x10": (10, 1),
    "the start of a game on 26x26": (26, 1, "BWBWBWBW"),
    "resigning before any move": (8, 1, "", "B"),
    "resigning out of turn": (12, 1, "BWB", "B"),
    "resigning after the opponent placed twice": (6, 33, "BB", "W"),
    "resigning after placing twice": (6, 33, "WW", "W"),
}
