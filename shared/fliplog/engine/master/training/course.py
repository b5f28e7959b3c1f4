"""The course of training: play, learn from the games, and play again with what was learnt."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from fliplog.engine.master.training import fitting, selfplay, spread
from fliplog.engine.master.weights import Weights

_GAMES_A_JOB = 2500


class Generation(NamedTuple):
    """`remembering` is how many generations' games, with this one's, the weights are fitted to."""

    games: int
    depth: int
    solved_from: int
    hindsight: float
    remembering: int


COURSE = (
    Generation(20_000, 1, 8, 1.0, 1),
    Generation(40_000, 1, 10, 1.0, 1),
    Generation(60_000, 2, 10, 0.95, 1),
    Generation(100_000, 2, 10, 0.9, 1),
    Generation(180_000, 3, 11, 0.85, 1),
    Generation(220_000, 4, 12, 0.8, 2),
)
HELD_OUT = Generation(1000, 6, 16, 1.0, 0)


def train(
    seed: int,
    scale: float,
    cores: int,
    tell: Callable[[str], None],
    keep: Callable[[Weights], None],
) -> dict[int, float]:
    """From nothing. `keep` gets each generation's weights; gives the last's error on new games.

    The same seed and scale give the same weights on any number of cores.
    """
    weights, began = fitting.blank(), time.monotonic()
    memory: list[list[selfplay.Games]] = []
    with ThreadPoolExecutor(cores) as threads:
        for number, generation in enumerate(COURSE, 1):
            games = max(10, round(generation.games * scale))
            jobs = range(0, games, _GAMES_A_JOB)
            play = partial(_play, weights, (seed, number), games, generation)
            memory = [*memory, list(threads.map(play, jobs))][-generation.remembering :]
            played = [part for parts in memory for part in parts]
            weights = fitting.fit(played, weights, (seed, number), threads)
            positions, deepest = (80, 8) if generation is COURSE[-1] else (20, 4)
            sample = played[-1][:positions]
            weights = weights._replace(spread=spread.measure(weights, sample, deepest))
            keep(weights)
            tell(f"Generation {number}: {games:,} games, after {time.monotonic() - began:.0f} s")
    games = max(10, round(HELD_OUT.games * min(1, scale)))
    return fitting.errors(_play(weights, (seed, 0), games, HELD_OUT, 0), weights)


def _play(
    weights: Weights, seed: tuple[int, ...], games: int, how: Generation, first: int
) -> selfplay.Games:
    share = min(_GAMES_A_JOB, games - first)
    return selfplay.play(weights, (*seed, first), share, how.depth, how.solved_from, how.hindsight)
