"""The baseline: a bare referee over pipes, on one core, with no clock and no log.

`python -m tests.benchmarks.host.bare PROGRAM GAMES plain|tuned` plays those games. The plain one
is written with the documented client and `json`; the tuned one gives each view to msgspec as it is.
"""

import json
import os
import subprocess
import sys
from functools import partial

import msgspec

from fliplog.client import play_local
from fliplog.engine.openings import choose_openings

CODECS = {
    "plain": (lambda view: json.dumps(view.to_dict(), separators=(",", ":")).encode(), json.loads),
    "tuned": (msgspec.json.encode, msgspec.json.decode),
}


def ask(program, encode, decode, view):
    program.stdin.write(encode(view) + b"\n")
    program.stdin.flush()
    return decode(program.stdout.readline())


def play(command, codec, opening):
    start = partial(subprocess.Popen, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with start() as black, start() as white:
        players = (partial(ask, program, *codec) for program in (black, white))
        result = play_local(*players, opening=opening)
    assert result.reason == "completed"


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    openings = choose_openings(8, int(sys.argv[2]) // 2, seed=1)
    for line in 2 * list(openings):
        play([sys.argv[1]], CODECS[sys.argv[3]], line)
