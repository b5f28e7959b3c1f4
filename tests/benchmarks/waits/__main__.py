"""`make bench-waits`: what users wait for on SQLite, on two arenas, in turns with release 1.1.

Prints a table, and exits 1 where a bound is missed or this checkout gives a wrong answer. Run
nothing else meanwhile.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.waits import releases
from tests.benchmarks.waits.arenas import ENTRANTS, TINY_ENTRANTS, build_arena
from tests.benchmarks.waits.rows import ROWS
from tests.benchmarks.waits.sites import Site
from tests.benchmarks.waits.verdicts import MET, Result, table

ENOUGH_SECONDS = 12
"""A row is not repeated on a site where it has already taken this long."""


def measure(row, sites, runs):
    """A result for each of a row's lines, and why it failed on any site. The sites take turns."""
    sites = {key: site for key, site in sites.items() if key[0] in row.arenas}
    results = [Result(line, {key: [] for key in sites}) for line in row.lines]
    spent, failures = dict.fromkeys(sites, 0.0), {}
    for _ in range(runs):
        for key, site in sites.items():
            if key in failures or spent[key] > ENOUGH_SECONDS:
                continue
            began = time.monotonic()
            try:
                for result, figure in zip(results, row.measure(site), strict=True):
                    result.runs[key].append(figure)
            except Exception as error:
                failures[key] = f"{type(error).__name__}: {error}"
            spent[key] += time.monotonic() - began
    return results, failures


def open_sites(options, stack):
    """Each release's copy of each arena, by their names. This checkout's copies are upgraded."""
    baseline, current = releases.baseline(options.baseline), releases.current()
    # In the checkout, since /tmp may be in memory, where a commit costs nothing.
    releases.CACHE.mkdir(exist_ok=True)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=releases.CACHE)))
    sites = {}
    for name in options.arenas:
        entrants = (TINY_ENTRANTS if options.tiny else ENTRANTS)[name]
        arena = build_arena(name, entrants, baseline, (options.keep or folder).resolve())
        for release in (current, baseline):
            site = Site(release, arena, folder / f"{name}-on-{release.name}")
            stack.callback(site.server.stop)
            sites[name, release.name] = site
        upgrade = sites[name, current.name].fliplog("db", "upgrade")
        print(
            f"The {name} arena has {arena.entrants} entrants and {arena.games:,} games."
            f" Upgrading it took {upgrade.ms / 1000:.1f} s and {upgrade.mb:.0f} MB."
        )
    os.sync()  # Or the copies would be written out while commits are timed.
    return sites


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.waits", description=__doc__)
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="FLIPLOG",
        help="release 1.1's executable, in a virtual environment; by default it is installed",
    )
    arenas = parser.add_mutually_exclusive_group()
    arenas.add_argument("--keep", type=Path, metavar="DIR", help="keep and reuse the arenas here")
    arenas.add_argument("--tiny", action="store_true", help="only check the answers, once")
    parser.add_argument("--arenas", nargs="+", choices=ENTRANTS, default=list(ENTRANTS))
    parser.add_argument(
        "--rows", nargs="+", choices=ROWS, default=ROWS, metavar="ROW", help=", ".join(ROWS)
    )
    return parser.parse_args()


def main():
    options, began = parse_options(), time.monotonic()
    for name in [name for name in os.environ if name.startswith("FLIPLOG_")]:
        del os.environ[name]
    results, failures = [], {}
    with ExitStack() as stack:
        sites = open_sites(options, stack)
        for name, row in ROWS.items():
            if name in options.rows:
                print(f"{time.monotonic() - began:4.0f} s  {name}", file=sys.stderr)
                found, failed = measure(row, sites, 1 if options.tiny else row.runs)
                results += found
                failures |= {(name, *key): why for key, why in failed.items()}
    print(f"\n{table(results)}\n")
    for (name, arena, release), why in failures.items():
        print(f"- `{name}` failed on the {arena} arena ({release}): {why}")
    is_wrong = any(release == "now" for _, _, release in failures)
    is_met = all(verdict == MET for result in results for verdict in result.verdicts().values())
    sys.exit(is_wrong or not (is_met or options.tiny))


if __name__ == "__main__":
    main()
