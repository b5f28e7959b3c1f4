"""Do the bots keep to their time, and is `classic` strong? `python -m tests.benchmarks.bots`."""

import argparse
import sys
from random import Random
from statistics import mean
from time import perf_counter

from fliplog.engine.bots import choose_move, prepare, warm_up
from fliplog.rules import SIZES
from tests.engine.games import random_position, share_of_points

MIN_SHARE = 0.9
EMPTY_SHARES = (0.7, 0.45, 0.2)

SEARCHING = ("positional", "classic", "master")


def move_times_ms(bot, size, think_ms):
    times = []
    for seed, share in enumerate(EMPTY_SHARES):
        board, mark = random_position(size, int(size * size * share), seed)
        started = perf_counter()
        choose_move(bot, board, mark, think_ms, seed)
        times.append((perf_counter() - started) * 1000)
    return times


def keeps_to_time(ceilings):
    columns = [(bot, think_ms) for think_ms in ceilings for bot in SEARCHING]
    # On 4×4 master takes the few milliseconds that perfect play needs, whatever the ceiling.
    columns = [(bot, think_ms) for bot, think_ms in columns if bot != "master" or think_ms >= 50]
    prepare("master", 8, print)
    print("Slowest (mean) move in ms, by think_ms")
    print("size" + "".join(f"{f'{bot} {think_ms}':>17}" for bot, think_ms in columns))
    kept = True
    for size in SIZES:
        line = f"{size:4}"
        for bot, think_ms in columns:
            times = move_times_ms(bot, size, think_ms)
            kept &= max(times) <= think_ms
            line += f"{max(times):.1f} ({mean(times):.1f})".rjust(17)
        print(line, flush=True)
    return kept


def classic_is_strong(size, think_ms, pairs):
    seeds = Random(0)

    def player(bot):
        return lambda board, mark: choose_move(bot, board, mark, think_ms, seeds.getrandbits(32))

    strong = True
    for opponent in ("greedy", "positional"):
        share = share_of_points(player("classic"), player(opponent), size, pairs)
        strong &= share >= MIN_SHARE
        print(
            f"classic against {opponent}: {share:.1%} of the points"
            f" in {2 * pairs} games on {size}×{size} at {think_ms} ms",
            flush=True,
        )
    return strong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ceilings", type=int, nargs="*", default=[5, 50, 1000], metavar="MS")
    parser.add_argument("--size", type=int, choices=SIZES, default=8, help="of the games' board")
    parser.add_argument("--think-ms", type=int, default=50, help="for each move of the games")
    parser.add_argument("--pairs", type=int, default=15, help="of games against each opponent")
    options = parser.parse_args()
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")
    warm_up()
    shortfalls = []
    if options.ceilings and not keeps_to_time(options.ceilings):
        shortfalls.append("a move took longer than think_ms")
    if not classic_is_strong(options.size, options.think_ms, options.pairs):
        shortfalls.append(f"classic took under {MIN_SHARE:.0%} of the points")
    sys.exit("; ".join(shortfalls) or 0)


if __name__ == "__main__":
    main()
