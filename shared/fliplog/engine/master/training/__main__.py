"""Train `master`'s weights from nothing, by self-play."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from fliplog.engine.master.weights import SHIPPED, write_weights


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="a factor on the number of games")
    parser.add_argument("--output", type=Path, default=SHIPPED, help="the shipped file by default")
    options = parser.parse_args()
    if options.seed < 0 or not 0 < options.scale <= 100:
        parser.error("the seed is 0 or more, and the scale above 0 and at most 100")
    if options.output.suffix != ".npz" or not os.access(options.output.parent, os.W_OK):
        parser.error("the output is an .npz file in a folder that can be written to")
    report = partial(print, file=sys.stderr, flush=True)
    report("Compiling...")
    from fliplog.engine.master.training.course import train

    save = partial(write_weights, path=options.output)
    errors = train(options.seed, options.scale, os.cpu_count() or 1, report, save)
    print("Empty squares, and the root mean squared error in discs on held-out games:")
    for empties, error in errors.items():
        print(f"{empties:>3} {error:6.2f}")


if __name__ == "__main__":
    main()
