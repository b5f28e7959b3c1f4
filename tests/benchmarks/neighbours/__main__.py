"""`make bench-neighbours`: a player's round trip over HTTP, alone and beside heavy neighbours.

Prints a table, and exits 1 where a figure falls short. Run nothing else meanwhile.
"""

import argparse
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from fliplog.runtime.process import run_loop
from tests.benchmarks.neighbours import loads
from tests.benchmarks.neighbours.connection import Connection
from tests.benchmarks.neighbours.costly.scenes import COSTLY_SCENES
from tests.benchmarks.neighbours.player import Player, waits_for_classic
from tests.benchmarks.neighbours.scenes import SCENES, feed_lag
from tests.benchmarks.neighbours.sites import KINDS, copy_big_tournament, site
from tests.support.arena import until

MAX_TIMES_ALONE, MAX_SECONDS_FOR_CLASSIC, MAX_MEGABYTES = 3, 5, 512
PER_MOVE_MS, PER_MOVE_MS_BESIDE_COSTLY = 1000, 500
HEADING = (
    "| Deployment | Beside | Alone | Median | Ratio | Slowest | Lost on time "
    "| The neighbours got | Refused | Peak memory | Verdict |\n" + "|---" * 11 + "|"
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
    tally.measuring.value = True
    outcome = await job
    return outcome, (await tally.count() - before) / (time.perf_counter() - began)


async def beside(at, scene, seconds):
    """Measure a scene and then the player alone. Gives the row's cells, and its shortfalls."""
    async with (
        Player(at.arena, at.url, PER_MOVE_MS).playing() as player,
        scene.neighbours(at, player.match_id) as tally,
    ):
        trips, rate = await _counting(tally, player.measure(seconds))
    await _settle(at)
    async with Player(at.arena, at.url, PER_MOVE_MS).playing() as lone:
        alone = await lone.measure(seconds / 2)
    cells, checks = _compared(trips, alone, player.lost_on_time + lone.lost_on_time)
    got = f"{rate:,.0f} {scene.unit}/s", tally.refused.value
    return (scene.title, *cells, *got), checks | _neglect(tally, rate)


async def beside_costly(at, scene, seconds):
    """Measure the player alone and then a scene, on a server that has only just started.

    Such a neighbour may be refused, but must get something.
    """
    async with scene.prepared(at) as (load, *arguments):
        await _settle(at)
        at.gateway.restart()
        async with Player(at.arena, at.url, PER_MOVE_MS_BESIDE_COSTLY).playing() as player:
            await player.measure(1)  # The new process's first moves are not typical.
            alone = await player.measure(seconds / 2)
            async with loads.apart(load, at.url, *arguments) as tally:
                job = player.measure(seconds, is_enough=lambda: tally.done.value)
                trips, rate = await _counting(tally, job)
    cells, checks = _compared(trips, alone, player.lost_on_time)
    got = f"{rate:,.2f} {scene.unit}/s", tally.refused.value
    return (scene.title, *cells, *got), checks | {"starved": not rate}


def _compared(trips, alone, lost):
    ratio = median(trips) / median(alone)
    cells = _ms(median(alone)), _ms(median(trips)), f"{ratio:.1f}×", _ms(max(trips)), lost
    return cells, {"slow": ratio > MAX_TIMES_ALONE, "lost": lost}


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
    slow = max(waits) > MAX_SECONDS_FOR_CLASSIC
    return cells, {"slow": slow, "lost": lost} | _neglect(tally, rate)


def _neglect(tally, rate):
    return {"starved": not rate, "refused": tally.refused.value}


def _ms(seconds):
    return f"{1000 * seconds:,.1f} ms"


def _report(kind, at, cells, checks):
    """Print a row, and return whether it met its goals."""
    megabytes = at.peak_bytes / 1e6
    checks = checks | {"memory": megabytes >= MAX_MEGABYTES}
    short = [name for name, failed in checks.items() if failed]
    verdict = f"**short**: {', '.join(short)}" if short else "met"
    row = kind, *cells, f"{megabytes:,.0f} MB", verdict
    print("|", " | ".join(map(str, row)), "|", flush=True)
    return not short


async def measure(kind, names, seconds, folder):
    """Print a row for each of these ordinary scenes, and return whether all met their goals."""
    met = True
    async with site(kind, folder) as at:
        if "backlog" not in names:
            await _settle(at)
        for name, scene in SCENES.items():
            if name in names:
                met &= _report(kind, at, *await beside(at, scene, seconds))
        if "classic" in names:
            met &= _report(kind, at, *await beside_games_against_classic(at, seconds))
    return met


async def measure_costly(scenes, seconds, cache, folder):
    """The same for costly scenes, which run on `serve`."""
    met = True
    if any(scene.needs_tournament for scene in scenes):
        await copy_big_tournament(cache or folder, folder)
    async with site("serve", folder) as at:
        for scene in scenes:
            met &= _report("serve", at, *await beside_costly(at, scene, seconds))
    return met


def main():
    ordinary = [*SCENES, "classic"]
    names = [*ordinary, *COSTLY_SCENES]
    parser = argparse.ArgumentParser("python -m tests.benchmarks.neighbours", description=__doc__)
    parser.add_argument("--on", nargs="+", choices=KINDS, default=["serve", "cluster"])
    parser.add_argument("--scenes", nargs="+", choices=names, default=names)
    parser.add_argument("--seconds", type=float, default=4, help="of play beside each neighbour")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the big tournament")
    options, runs = parser.parse_args(), []
    if set(options.scenes) & set(ordinary):
        runs += [partial(measure, kind, options.scenes, options.seconds) for kind in options.on]
    costly = [scene for name, scene in COSTLY_SCENES.items() if name in options.scenes]
    if costly and "serve" in options.on:
        runs.append(partial(measure_costly, costly, options.seconds, options.cache))
    if not runs:
        parser.error("these scenes run only --on serve")
    print(HEADING, flush=True)
    met = True
    for run in runs:
        with tempfile.TemporaryDirectory() as folder:
            met &= run_loop(run(Path(folder)))
    sys.exit(not met)


if __name__ == "__main__":
    main()
