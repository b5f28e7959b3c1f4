"""The ladder's agents: one good chooser, mixed with a known share of random moves."""

import itertools
import math
import random
from collections import Counter

from fliplog.client import play_local

SIZE = 6
LOCAL_GAMES_EACH = 400
_BLACKS_SCORE = {"B": 1, "W": 0, None: 0.5}
_LINE_VALUES = (3, -2, 1, 1, -2, 3)


def _value(square):
    row, col = (_LINE_VALUES[line] for line in square)
    return -9 if row == col == -2 else row * col


def chooser(share, chance):
    def choose(view):
        moves = chance.sample(list(view.valid_moves), len(view.valid_moves))
        return moves[0] if chance.random() < share else max(moves, key=_value)

    return choose


def repeatable(name, share):
    """A chooser whose chance comes from the position, so that timing changes no game."""

    def choose(view):
        seed = f"{name} {view.turn_number} {[tuple(move) for move in view.valid_moves]}"
        return chooser(share, random.Random(seed))(view)

    return choose


def local_points(shares):
    """Each agent's points, if the ladder's own games are played with no server."""
    points = Counter()
    for black, white in itertools.permutations(shares, 2):
        one, two = (repeatable(name, shares[name]) for name in (black, white))
        score = _BLACKS_SCORE[play_local(one, two, size=SIZE).winner_mark]
        points.update({black: score, white: 1 - score})
    return points


def true_ratings(shares):
    """Each agent's Elo against the field, from many local games."""
    chance, points, games = random.Random(0), Counter(), Counter()
    choosers = {name: chooser(share, chance) for name, share in shares.items()}
    pairings = itertools.cycle(itertools.permutations(shares, 2))
    for black, white in itertools.islice(pairings, len(shares) * LOCAL_GAMES_EACH // 2):
        winner = play_local(choosers[black], choosers[white], size=SIZE).winner_mark
        score = _BLACKS_SCORE[winner]
        points.update({black: score, white: 1 - score})
        games.update([black, white])
    return {name: 400 * math.log10(points[name] / (games[name] - points[name])) for name in shares}
