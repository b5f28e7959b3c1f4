"""Mirror an arena that holds the WTHOR archive, and compare with `audit verify` plus `rebuild`.

`python -m tests.benchmarks.mirror [--years N]` runs each command as a process of its own, and
exits 1 where a figure falls short. No match is played meanwhile, since a gateway gives its readers
only a fifth of its time during play.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from fliplog.audit.tree.growth import wait_for_tree
from fliplog.bootstrap import open_database
from fliplog.runtime.settings import load_settings
from fliplog.store.queries import projections
from tests.benchmarks.archive import MAX_MB, ask, measure, totals
from tests.support.command_line import PROGRAM
from tests.support.outside import data_path

MAX_RATIO = 1.0


@contextmanager
def serving():
    command = [*PROGRAM, "serve", "--port", "0"]
    quiet = os.environ | {"FLIPLOG_LOG_LEVEL": "warning"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet) as server:
        try:
            yield server.stdout.readline().removeprefix("Watch at ").strip()
        finally:
            server.terminate()


async def grow_tree():
    """So that the server has no backlog to work off while it is mirrored."""
    async with open_database(load_settings()) as database:
        await wait_for_tree(database.store, None)


def wait_for_feed():
    """The import published nothing, and a server would do that while it is mirrored."""
    while any(at.published < at.appended for at in ask(projections.progress).values()):
        time.sleep(0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, help="only this many years, from the first")
    files = sorted(data_path("wthor").glob("*.wtb"))[: parser.parse_args().years]
    with tempfile.TemporaryDirectory() as folder:
        home, copy = Path(folder, "arena"), Path(folder, "copy")
        home.mkdir()
        os.environ |= {"FLIPLOG_HOME": str(home), "FLIPLOG_DATABASE_URL": f"sqlite:///{home}/a.db"}
        measure("import", *files)
        asyncio.run(grow_tree())
        counts = ask(totals)
        verify, rebuild = measure("audit", "verify")[0], measure("rebuild")[0]
        with serving() as url:
            wait_for_feed()
            seconds, megabytes = measure("audit", "mirror", url, copy)
        os.environ["FLIPLOG_DATABASE_URL"] = f"sqlite:///{copy}/fliplog.db"
        is_whole = ask(totals) == counts
    ratio = seconds / (verify + rebuild)
    print(f"{counts[0]:,} games, {counts[1]:,} events; all copied: {is_whole}")
    print(f"mirror {seconds:.1f} s; verify {verify:.1f} s; rebuild {rebuild:.1f} s")
    print(f"Peak memory: {megabytes:.0f} MB (bound {MAX_MB})")
    print(f"Time, to verify plus rebuild: {ratio:.2f} (bound {MAX_RATIO:g})")
    sys.exit(not (is_whole and megabytes < MAX_MB and ratio <= MAX_RATIO))


if __name__ == "__main__":
    main()
