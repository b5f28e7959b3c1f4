"""The training loop: play, learn from the games, and play again with what was learnt."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from fliplog.engine.master.evaluation import evaluate
from fliplog.engine.master.patterns import DISC
from fliplog.engine.master.state import new_search
from fliplog.engine.master.training import selfplay, spread
from fliplog.engine.master.training.fitting import Learner
from fliplog.engine.master.training.selfplay import Phase
from fliplog.engine.master.weights import Weights

_JOBS_PER_ROUND = 8
_SAMPLES_PER_GAME = 130

PHASES = (
    Phase(6, 4_000, 1, 8, 0.95, 2, 1.0),
    Phase(10, 10_000, 2, 9, 0.85, 3, 1.0),
    Phase(20, 20_000, 3, 10, 0.7, 10, 0.8),
    Phase(20, 20_000, 4, 11, 0.7, 24, 0.35),
)
HELD_OUT = Phase(1, 1000, 6, 16, 1.0, 0, 0)


def train(
    seed: int,
    scale: float,
    cores: int,
    report: Callable[[str], None],
    save: Callable[[Weights], None],
    phases: Sequence[Phase] = PHASES,
    held_out: Phase = HELD_OUT,
) -> dict[int, float]:
    """Train from nothing, pass each phase's weights to `save`, and return the held-out error.

    The same seed and scale give the same weights on any number of cores.
    """
    learner, began, pace = Learner(seed), time.monotonic(), 1.0
    weights = learner.weights(spread.UNKNOWN)
    replay_buffer: deque[selfplay.Games] = deque()
    with ThreadPoolExecutor(cores) as threads:
        for number, phase in enumerate(phases, 1):
            games = max(1, round(phase.games * scale / _JOBS_PER_ROUND))
            samples = games * _JOBS_PER_ROUND * _SAMPLES_PER_GAME
            replay_buffer = deque(replay_buffer, phase.remembered * _JOBS_PER_ROUND)
            paces = np.linspace(pace, phase.pace, phase.rounds + 1)[1:]
            for round_number, next_pace in enumerate(paces):
                # One thread learns from the rounds before while the others play this one.
                learning = threads.submit(
                    learner.learn, [*replay_buffer], samples, (pace, next_pace)
                )
                play = partial(selfplay.play, weights, games, phase)
                replay_buffer += threads.map(
                    play, [(seed, number, round_number, n) for n in range(_JOBS_PER_ROUND)]
                )
                learning.result()
                weights, pace = learner.weights(weights.spread), next_pace
            sample, max_depth = replay_buffer[-1][:30], 4
            if phase is phases[-1]:
                learner.learn(replay_buffer, samples * phase.remembered // 2, (pace, 0))
                weights = learner.weights(weights.spread)
                sample, max_depth = replay_buffer[-1][:120], 8
            weights = weights._replace(spread=spread.measure(weights, sample, max_depth))
            save(weights)
            played = games * _JOBS_PER_ROUND * phase.rounds
            report(f"Phase {number}: {played:,} games, after {time.monotonic() - began:.0f} s")
    games = max(10, round(held_out.games * min(1, scale)))
    return errors(selfplay.play(weights, games, held_out, (seed, 0)), weights)


def errors(games: selfplay.Games, weights: Weights) -> dict[int, float]:
    """The root mean squared error in discs, by the number of empty squares."""
    search, found = new_search(weights), {}
    for empties in range(6, 58, 4):
        reached = games[:, empties][games["own"][:, empties] != 0].tolist()
        misses = [
            evaluate(search, own, opposing) / DISC - target for own, opposing, target in reached
        ]
        found[empties] = float(np.sqrt(np.mean(np.square(misses))))
    return found
