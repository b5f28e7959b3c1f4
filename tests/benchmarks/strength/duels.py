"""`master` against another player, each opening with both colours."""

import asyncio
import shlex
import time
from collections import Counter
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from fliplog.engine.bots import choose_move
from fliplog.engine.master.loading import load
from fliplog.host.programs.history import History
from fliplog.host.programs.seat import Entrant, Seat
from fliplog.host.programs.supervisors import Program
from fliplog.rules import Board, Square, parse_transcript
from tests.support.outside import data_path


class Rival(NamedTuple):
    """A house bot, or a program. Without `think_ms`, `master` matches the rival's mean time."""

    name: str
    protocol: str | None = None
    command: str = ""
    depth: int = 8
    think_ms: int | None = None


def openings(count):
    return Random(1).sample(data_path("xot.txt").read_text().split(), count)


def play_pairs(rival, lines):
    """Our points from each opening's two games, and each side's seconds and moves."""
    return asyncio.run(_play_pairs(rival, lines))


async def _play_pairs(rival, lines):
    master, spent, points = load(), Counter(), []
    program = rival.protocol and Program(tuple(shlex.split(rival.command)))
    seat = program and Seat(Entrant(program, rival.protocol, rival.depth))
    ceiling = rival.think_ms or 150
    for line in lines:
        points.append(0)
        for ours in "BW":
            master.forget()
            history = History.starting(Board.start()).then(*parse_transcript(line))
            if seat and not seat.running:
                await seat.choose(History.starting(Board.start()))  # Starting is not thinking.
            while history.board.can_move(mark := history.to_move):
                began, side = time.perf_counter(), "ours" if mark == ours else "theirs"
                if mark == ours:
                    square = Square(
                        *divmod(master.choose(*history.board.sides(mark), ceiling).move, 8)
                    )
                elif seat:
                    square = await seat.choose(history)
                else:
                    square = choose_move(rival.name, history.board, mark, rival.think_ms, seed=1)
                spent.update({side: time.perf_counter() - began, f"{side} moves": 1})
                history = history.then(square)
            lead = history.board.count(ours) * 2 - sum(map(history.board.count, "BW"))
            points[-1] += 1 if lead > 0 else 0.5 * (lead == 0)
            if seat and rival.protocol == "gtp":
                seat.stop()
        if not rival.think_ms:
            # Aim a little under, so that the error is never in our favour.
            ours_ms, theirs_ms = mean_ms(spent, "ours"), mean_ms(spent, "theirs")
            spent["ceilings"] += 1
            spent["ceiling sum"] += ceiling
            used = ours_ms / (spent["ceiling sum"] / spent["ceilings"])
            ceiling = max(10, (0.99 * theirs_ms + 2 * (0.99 * theirs_ms - ours_ms)) / used)
    if seat:
        seat.stop()
    return points, spent


def mean_ms(spent, side):
    return 1000 * spent[side] / spent[f"{side} moves"]


def share(points):
    """Our share of the points, and half its 95% interval. A pair of games is one sample."""
    return fmean(points) / 2, 1.96 * stdev(points) / 2 / len(points) ** 0.5
