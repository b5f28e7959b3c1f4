"""`make bench-neighbours`: a player's round trip over HTTP, alone and beside heavy neighbours.

Prints a table, and exits 1 where a figure falls short. Run nothing else meanwhile.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from fliplog.runtime.process import run_loop
from tests.benchmarks.neighbours import loads
from tests.benchmarks.neighbours.connection import Connection
from tests.benchmarks.neighbours.player import Player, waits_for_classic
from tests.benchmarks.neighbours.scenes import SCENES, feed_lag
from tests.benchmarks.neighbours.sites import KINDS, site
from tests.support.arena import until

MOST_TIMES_ALONE, MOST_SECONDS_FOR_CLASSIC = 3, 5
HEADING = (
    "| Deployment | Beside | Alone | Median | Ratio | Slowest | Lost on time "
    "| The neighbours got | Refused | Verdict |\n" + "|---" * 10 + "|"
)


async def _settle(at):
    """Wait until the last neighbours' work is done, so that it slows no later measurement."""

    async def is_level():
        return await feed_lag(at.arena.store) < 100

    await until(is_level, 300)
    connection = Connection(at.url)
    await connection.ask("GET /v1/tournaments")  # It waits behind any abandoned reads.
    connection.close()


async def _counting(tally, job):
    """The job's outcome, and how much the neighbours got done in each second of it."""
    before, began = await tally.count(), time.perf_counter()
    outcome = await job
    return outcome, (await tally.count() - before) / (time.perf_counter() - began)


async def beside(at, scene, seconds):
    """Measure a scene and then the player alone. Gives the row's cells, and its shortfalls."""
    async with (
        Player(at.arena, at.url).playing() as player,
        scene.neighbours(at, player.match_id) as tally,
    ):
        trips, rate = await _counting(tally, player.measure(seconds))
    await _settle(at)
    async with Player(at.arena, at.url).playing() as lone:
        alone = median(await lone.measure(seconds / 2))
    ratio, lost = median(trips) / alone, player.lost_on_time + lone.lost_on_time
    times = _ms(alone), _ms(median(trips)), f"{ratio:.1f}×", _ms(max(trips))
    cells = scene.title, *times, lost, f"{rate:,.0f} {scene.unit}/s", tally.refused.value
    return cells, {"slow": ratio > MOST_TIMES_ALONE, "lost": lost} | _neglect(tally, rate)


async def beside_games_against_classic(at, seconds):
    games = loads.apart(loads.games_against_classic, at.url, "hog", at.arena.tokens["hog"])
    async with games as tally:
        waits, rate = await _counting(tally, waits_for_classic(at.arena, at.url, 2 * seconds))
    [(lost,)] = await at.arena.sql(
        "SELECT count(*) FROM matches WHERE white = 'classic' AND reason = 'timeout'"
    )
    times = "", _ms(median(waits)), "", _ms(max(waits))
    title = "30 games against `classic`: its answer"
    cells = title, *times, lost, f"{rate:,.1f} moves/s", tally.refused.value
    slow = max(waits) > MOST_SECONDS_FOR_CLASSIC
    return cells, {"slow": slow, "lost": lost} | _neglect(tally, rate)


def _neglect(tally, rate):
    return {"starved": not rate, "refused": tally.refused.value}


def _ms(seconds):
    return f"{1000 * seconds:,.1f} ms"


async def measure(kind, names, seconds, folder):
    """Print a row for each scene, and return whether all met their goals."""
    met = True

    def report(cells, checks):
        nonlocal met
        short = [name for name, failed in checks.items() if failed]
        verdict = f"**short**: {', '.join(short)}" if short else "met"
        print("|", " | ".join(map(str, (kind, *cells, verdict))), "|", flush=True)
        met &= not short

    async with site(kind, folder) as at:
        if "backlog" not in names:
            await _settle(at)
        for name, scene in SCENES.items():
            if name in names:
                report(*await beside(at, scene, seconds))
        if "classic" in names:
            report(*await beside_games_against_classic(at, seconds))
    return met


def main():
    names = [*SCENES, "classic"]
    parser = argparse.ArgumentParser("python -m tests.benchmarks.neighbours", description=__doc__)
    parser.add_argument("--on", nargs="+", choices=KINDS, default=["serve", "cluster"])
    parser.add_argument("--scenes", nargs="+", choices=names, default=names)
    parser.add_argument("--seconds", type=float, default=4, help="of play beside each neighbour")
    options, met = parser.parse_args(), []
    print(HEADING, flush=True)
    for kind in options.on:
        with tempfile.TemporaryDirectory() as folder:
            met.append(run_loop(measure(kind, options.scenes, options.seconds, Path(folder))))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
