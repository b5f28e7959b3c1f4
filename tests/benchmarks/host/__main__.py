"""The host's speed and fairness: `make bench-host`. Exits 1 if a bound is missed.

Each figure is of one whole command, start-up included: the baseline's, or `fliplog tournament run`
on a new SQLite database.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.host.clocked import build_paced, busy_loops
from tests.support.command_line import PROGRAM

SHARES_OF_BASELINE = {"programs": 0.5, "programs in the sandbox": 0.2}
HOUSE_BOTS_A_SECOND = 50
LOOPS = 8
# How each program spends a move of one second, and whether it must lose on time.
PACES = {
    "computes-60": ("compute 600", False),
    "sleeps-60": ("sleep 600", False),
    "children-60": ("children 600", False),
    "threads-60": ("threads 600", False),
    "computes-150": ("compute 1500", True),
    "sleeps-150": ("sleep 1500", True),
    "children-150": ("children 1500", True),
}


def tournament(folder, *arguments):
    """The seconds that a tournament took, and its standings."""
    with tempfile.TemporaryDirectory(dir=folder) as home:
        env = {key: value for key, value in os.environ.items() if not key.startswith("FLIPLOG_")}
        place = {"cwd": folder, "env": env | {"FLIPLOG_HOME": home}, "stderr": subprocess.DEVNULL}
        subprocess.run([*PROGRAM, "db", "upgrade"], check=True, stdout=subprocess.DEVNULL, **place)
        command, began = [*PROGRAM, "tournament", "run", *arguments, "--json"], time.perf_counter()
        shown = json.loads(subprocess.check_output(command, **place))
        seconds = time.perf_counter() - began
        subprocess.run(
            [*PROGRAM, "audit", "verify"], check=True, stdout=subprocess.DEVNULL, **place
        )
    return seconds, shown["standings"]


def rates(folder, games):
    """Games a second, of the baseline and of each way to host them."""
    bare = [sys.executable, "-m", f"{__package__}.bare", folder / "a", str(games)]
    found = {}
    for name, kind in (("bare referee", "plain"), ("bare referee, tuned", "tuned")):
        began = time.perf_counter()
        subprocess.run([*bare, kind], check=True)
        found[name] = games / (time.perf_counter() - began)
    for name, entrants in {
        "programs": ("./a", "./b"),
        "programs in the sandbox": ("./a", "./b", "--sandbox"),
        "house bots": ("random", "greedy"),
    }.items():
        seconds, rows = tournament(folder, *entrants, "--games", str(games))
        assert [(row["games"], row["forfeits"]) for row in rows] == [(games, 0)] * 2
        found[name] = games / seconds
    return found


def speed(folder, games, repeats):
    source = Path(__file__).with_name("first_move.c")
    subprocess.run(["cc", "-O2", "-o", folder / "a", source], check=True)
    shutil.copy(folder / "a", folder / "b")
    runs, is_met = [rates(folder, games) for _ in range(repeats)], True
    print(f"{games:,} games; medians of {repeats} rounds, and the range of the ratios")
    for name in runs[0]:
        ratios = [run[name] / run["bare referee"] for run in runs]
        rate, ratio = median(run[name] for run in runs), median(ratios)
        is_short = ratio < SHARES_OF_BASELINE.get(name, 0)
        is_short |= name == "house bots" and rate < HOUSE_BOTS_A_SECOND
        spread = f"{ratio:.2f} of the baseline ({min(ratios):.2f} to {max(ratios):.2f})"
        tuned = median(run[name] / run["bare referee, tuned"] for run in runs)
        mark = "  MISSED" if is_short else ""
        print(f"  {name:24} {rate:5.0f} games/s  {spread}, {tuned:.2f} of the tuned one{mark}")
        is_met &= not is_short
    return is_met


def fairness(folder, games):
    paced = build_paced(folder)
    rows = [f"{name},jsonl,{paced} {how}" for name, (how, _) in PACES.items()]
    spinner = f"spinner,jsonl,{paced} compute 0 ponder"
    (folder / "class.csv").write_text("\n".join(["name,protocol,command", spinner, *rows]))
    terms = "--entrants", "class.csv", "--gauntlet", "--size", "4", "--games", str(games)
    with busy_loops(LOOPS):
        _, standings = tournament(folder, *terms)
    lost = {row["agentId"]: row["forfeits"] for row in standings}
    print(f"Lost on time, of {games} games beside {LOOPS} busy loops and against a spinner")
    is_met = lost["spinner"] == 0
    for name, (_, must_lose) in PACES.items():
        is_right = lost[name] == games * must_lose
        print(f"  {name:24} {lost[name]:5}{'' if is_right else '  MISSED'}")
        is_met &= is_right
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[400, 4000])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--timed-games", type=int, default=6, help="0 leaves out the busy machine")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        met = [speed(Path(scratch), games, asked.repeats) for games in asked.games]
        if asked.timed_games:
            met.append(fairness(Path(scratch), asked.timed_games))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
