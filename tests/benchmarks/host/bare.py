"""The baseline: a bare referee over pipes, on one core, with no clock and no log.

`python -m tests.benchmarks.host.bare PROGRAM GAMES` prints the seconds that the games took.
"""

import os
import subprocess
import sys
import time
from functools import partial

import msgspec

from fliplog.client import play_local
from fliplog.engine.openings import choose_openings


def ask(program, view):
    program.stdin.write(msgspec.json.encode(view) + b"\n")
    program.stdin.flush()
    return msgspec.json.decode(program.stdout.readline())


def play(command, opening):
    start = partial(subprocess.Popen, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with start() as black, start() as white:
        result = play_local(partial(ask, black), partial(ask, white), opening=opening)
    assert result.reason == "completed"


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    openings = choose_openings(8, int(sys.argv[2]) // 2, seed=1)
    began = time.perf_counter()
    for line in 2 * list(openings):
        play([sys.argv[1]], line)
    print(time.perf_counter() - began)
