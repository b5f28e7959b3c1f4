"""How strong `master` is: `python -m tests.benchmarks.strength`. Exits 1 where it falls short.

Peers are given as command lines, on one thread and with their books off.
"""

import argparse
import multiprocessing
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from fliplog.engine.master.loading import load
from tests.benchmarks.strength import duels, endings
from tests.benchmarks.strength.duels import Rival

PARTS = ("ffo", "wthor", "classic", "gtp", "nboard")


def ffo(options, pool):
    quick, timed = endings.ffo(1, 39), endings.ffo(40, 44)
    right = sum(outcome[0] for outcome in pool.map(endings.solve, quick))
    correct, seconds, nodes = map(sum, zip(*map(endings.solve, timed), strict=True))
    print(f"FFO 1-44: {right + correct} exact. 40-44: {seconds:.2f} s, {nodes / 1e6:.0f}M nodes")
    peer = endings.peer_seconds(options.solver, timed) if options.solver else None
    if peer:
        print(f"The peer on 40-44: {peer:.2f} s; ours is {seconds / peer:.2f}× that")
    return right + correct == 44 and seconds <= (peer or seconds)


def wthor(options, pool):
    outcomes = list(pool.map(endings.solve, endings.wthor(options.endings)))
    right, seconds, _ = map(sum, zip(*outcomes, strict=True))
    print(f"WTHOR: {right} of {len(outcomes)} exact, in {seconds / len(outcomes):.2f} s each")
    return right == len(outcomes)


def duel(rival, pairs, least, pool, workers):
    lines = duels.openings(pairs)
    played = list(
        pool.map(duels.play_pairs, [rival] * workers, [lines[n::workers] for n in range(workers)])
    )
    share, margin = duels.share([pair for points, _ in played for pair in points])
    spent = sum((spent for _, spent in played), Counter())
    times = (
        f"{duels.mean_ms(spent, 'ours'):.0f} ms a move against {duels.mean_ms(spent, 'theirs'):.0f}"
    )
    print(f"Against {rival.name}: {share:.1%} ± {margin:.1%} of {2 * pairs} games, at {times}")
    return share >= least


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.strength", description=__doc__
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--solver", help="solves the positions in {input}, and writes {output}")
    parser.add_argument("--nboard", help="an engine to meet at equal mean time")
    parser.add_argument("--depth", type=int, default=16, help="that engine's depth")
    parser.add_argument("--gtp", help="an engine against which to take 95%% of the points")
    parser.add_argument("--pairs", type=int, default=100, help="openings against --nboard")
    parser.add_argument("--easy-pairs", type=int, default=10, help="and against the others")
    parser.add_argument("--endings", type=int, default=500, help="from WTHOR")
    options, workers = parser.parse_args(), os.cpu_count() or 1
    sys.stdout.reconfigure(line_buffering=True)
    load()
    easy = options.easy_pairs, 0.95
    rivals = {
        "classic": (Rival("classic", think_ms=50), *easy),
        "gtp": options.gtp and (Rival("the GTP peer", "gtp", options.gtp, think_ms=50), *easy),
        "nboard": options.nboard
        and (Rival("the NBoard peer", "nboard", options.nboard, options.depth), options.pairs, 0.5),
    }
    met = []
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), load) as pool:
        for part in options.only:
            if part in ("ffo", "wthor"):
                met.append((ffo if part == "ffo" else wthor)(options, pool))
            elif rivals[part]:
                met.append(duel(*rivals[part], pool, min(workers, rivals[part][1])))
            else:
                print(f"Not measured: no --{part} was given")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
