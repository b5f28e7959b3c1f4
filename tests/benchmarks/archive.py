"""Import, verify and rebuild a tenth of the WTHOR archive, then all of it; export all; make proofs.

`python -m tests.benchmarks.archive [--sqlite]` runs each command as a process of its own, and
exits 1 where a figure falls short. With any other option it only times the commands, for each
executable in turn. That compares releases: `--program OLD/fliplog --program NEW/fliplog`.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from statistics import median

import pandas

from fliplog.audit.log_key import signing_key
from fliplog.audit.proofs.making import prove
from fliplog.audit.tree.growth import wait_for_tree
from fliplog.bootstrap import open_database
from fliplog.runtime.settings import load_settings
from fliplog.store.connection import connect
from tests.support.command_line import PROGRAM
from tests.support.outside import archive_score, data_path
from tests.support.servers import private_postgres

GAMES_A_SECOND, EVENTS_A_SECOND, MAX_MB, FLAT_WITHIN = 200, 30_000, 300, 1.5
PROOFS_MADE, PROOF_KB, PROOF_MS = 200, 60, 100

# A child's peak memory begins at its parent's, so a bare interpreter stands between.
_MEASURER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - began, usage.ru_maxrss / 1024, file=figures)
sys.exit(bool(status))
"""


def measure(*args, out=subprocess.DEVNULL, program=PROGRAM):
    """A successful command's seconds and peak megabytes."""
    with tempfile.NamedTemporaryFile("r") as figures:
        measurer = sys.executable, "-S", "-c", _MEASURER, figures.name
        if subprocess.run([*measurer, *program, *map(str, args)], stdout=out).returncode:
            sys.exit(f"fliplog {args[0]} failed")
        seconds, megabytes = map(float, figures.read().split())
    return seconds, megabytes


@contextmanager
def new_arena(on_sqlite, program=PROGRAM):
    """Point the environment at an empty database, and give its home folder."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        url = f"sqlite:///{home}/archive.db"
        if not on_sqlite:
            url = stack.enter_context(private_postgres()).create_database("archive")
        os.environ |= {"FLIPLOG_HOME": home, "FLIPLOG_DATABASE_URL": url}
        measure("db", "upgrade", program=program)
        yield home


def ask(query):
    async def asked():
        store = connect(os.environ["FLIPLOG_DATABASE_URL"])
        try:
            return await store.read(query)
        finally:
            await store.close()

    return asyncio.run(asked())


def totals(connection):
    query = "SELECT (SELECT count(*) FROM matches), (SELECT sum(position) FROM heads)"
    return tuple(map(int, connection.exec_driver_sql(query).one()))


def scores(connection):
    """How many finished games agree with the archive's score, and how many do not."""
    rows = connection.exec_driver_sql(
        "SELECT black_discs, white_discs, body FROM matches JOIN events ON stream_id = match_id"
        " AND events.version = 1 WHERE reason = 'completed'"
    ).all()
    agreeing = sum(
        archive_score(black, white) == int(json.loads(body)["data"]["origin"]["details"]["score"])
        for black, white, body in rows
    )
    return agreeing, len(rows) - agreeing


def games_in(path):
    return (path.stat().st_size - 16) // 68


def stage(label, files):
    """Add the files to the log. Gives events a second and megabytes for each command."""
    games_before, events_before = ask(totals)
    runs = {"import": measure("import", *files)}
    games, events = ask(totals)
    runs |= {"verify": measure("audit", "verify"), "rebuild": measure("rebuild")}
    rate = (games - games_before) / runs["import"][0]
    print(f"{label}: {games:,} games, {events:,} events; {rate:,.0f} games imported a second")
    figures = {}
    for name, (seconds, megabytes) in runs.items():
        figures[name] = (events - events_before * (name == "import")) / seconds, megabytes
        print(f"  {name:8}{figures[name][0]:>9,.0f} events/s {megabytes:>5.0f} MB", flush=True)
    whole = games - games_before == sum(map(games_in, files))
    fast = min(figures["verify"][0], figures["rebuild"][0]) >= EVENTS_A_SECOND
    small = all(megabytes < MAX_MB for _, megabytes in figures.values())
    return figures, whole and fast and small and rate >= GAMES_A_SECOND


def exports_whole(path):
    """Whether pandas reads a row for each game from the CSV, as it is."""
    with open(path, "wb") as out:
        seconds, megabytes = measure("export", "--all", "--format", "csv", out=out)
    rows = len(pandas.read_csv(path))
    print(f"export: {rows:,} rows read by pandas; {seconds:.0f} s, {megabytes:.0f} MB", flush=True)
    return rows == ask(totals)[0] and megabytes < MAX_MB


def proofs_are_small_and_quick():
    """Whether the proof of every match in a sample of the whole archive is within both limits."""

    def sample(connection):
        query = f"SELECT match_id FROM matches ORDER BY match_id LIMIT {PROOFS_MADE}"
        return connection.exec_driver_sql(query).scalars().all()

    async def made():
        async with open_database(load_settings()) as database:
            store, figures = database.store, []
            key = await signing_key(store, database.settings)
            await wait_for_tree(store, None)
            for match_id in await store.read(sample):
                began = time.perf_counter()
                pieces = await prove(store, database.identity, key, match_id, None)
                size = sum([len(piece) async for piece in pieces])
                figures.append((size / 1000, (time.perf_counter() - began) * 1000))
            return figures

    sizes, times = zip(*asyncio.run(made()), strict=True)
    print(
        f"proofs of {len(sizes)} matches: median {median(sizes):.1f} KB and {median(times):.0f} ms;"
        f" at most {max(sizes):.1f} KB and {max(times):.0f} ms",
        flush=True,
    )
    return max(sizes) < PROOF_KB and max(times) < PROOF_MS


def compare(programs, files, formats, rounds, on_sqlite):
    """Time each program's commands on a database of its own, the programs in turns."""
    commands = {"import": ("import", *files), "verify": ("audit", "verify")}
    commands |= {f"export {name}": ("export", "--all", "--format", name) for name in formats}
    for program in programs * rounds:
        with new_arena(on_sqlite, program):
            runs = {name: measure(*args, program=program) for name, args in commands.items()}
            games, events = ask(totals)
        print(f"{' '.join(program)}: {games:,} games, {events:,} events")
        for name, (seconds, megabytes) in runs.items():
            rates = f"{games / seconds:>8,.0f} games/s {events / seconds:>10,.0f} events/s"
            print(f"  {name:18}{seconds:>7.1f} s {rates} {megabytes:>5.0f} MB", flush=True)
        if games != sum(map(games_in, files)):
            sys.exit("Not every game was imported.")


def check_bounds(files, on_sqlite):
    """Run this checkout on the whole archive, and exit 1 where a figure falls short."""
    running = list(accumulate(map(games_in, files)))
    tenth = min(range(len(files)), key=lambda n: abs(running[n] - running[-1] / 10)) + 1
    with new_arena(on_sqlite) as home:
        (early, early_ok), (late, late_ok) = (
            stage("A tenth", files[:tenth]),
            stage("All", files[tenth:]),
        )
        late_ok &= proofs_are_small_and_quick()
        late_ok &= exports_whole(f"{home}/games.csv")
        agreeing, differing = ask(scores)
    print(f"Finished games whose score agrees: {agreeing:,}; that differ: {differing}")
    growth = {
        name: (early[name][0] / late[name][0], late[name][1] / early[name][1]) for name in late
    }
    for name, (slower, larger) in growth.items():
        print(f"{name}, all to a tenth: {slower:.2f}× the time an event, {larger:.2f}× the memory")
    flat = max(max(pair) for pair in growth.values()) <= FLAT_WITHIN
    sys.exit(not (early_ok and late_ok and flat and not differing))


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sqlite", action="store_true", help="in place of a private Postgres")
    parser.add_argument("--years", type=positive, help="only the latest so many")
    parser.add_argument("--program", action="append", help="a fliplog executable; repeatable")
    parser.add_argument("--format", action="append", help="to export, in place of csv; repeatable")
    parser.add_argument("--rounds", type=positive, help="how often each program is timed")
    options = parser.parse_args()
    files = sorted(data_path("wthor").glob("*.wtb"))
    if options.years or options.program or options.format or options.rounds:
        programs = [(each,) for each in options.program or ()] or [PROGRAM]
        chosen = files[-options.years :] if options.years else files
        compare(programs, chosen, options.format or ["csv"], options.rounds or 1, options.sqlite)
    else:
        check_bounds(files, options.sqlite)


if __name__ == "__main__":
    main()
