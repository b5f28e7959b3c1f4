"""`make bench-speed`: Fliplog beside its peer and its limit, on one private Postgres.

Prints a table and then JSON, and exits 1 where a figure falls short or a scene fails. Run nothing
else meanwhile.
"""

import argparse
import itertools
import json
import sys
import tempfile
import time
import traceback
from collections import defaultdict
from contextlib import ExitStack
from functools import cached_property

import pytest

from tests.benchmarks.speed import games, verdicts
from tests.benchmarks.speed.apart import apart
from tests.benchmarks.speed.sizes import FULL, TINY
from tests.support.servers import private_kafka, private_postgres

# What docs/operators/operations.md advises for a server of this size. The peer has them too.
POSTGRES = {"shared_buffers": "1GB", "max_wal_size": "4GB"}
STORED = """
SELECT (pg_total_relation_size('events') + pg_total_relation_size('receipts')
    + pg_total_relation_size('matches')) / (SELECT count(*) FROM events WHERE type = 'DiscPlaced')
"""
SCENES = ("core", "latency", "web", "kafka", "inboxes", "throng", "umadb", "sqlite", "crowd")
PLAYED_ONCE = ("throng", "crowd")


class Bench:
    """A method for each scene. It also measures what its ratios are to, since machines drift."""

    def __init__(self, size, stack):
        self.size, self._stack, self._numbers = size, stack, itertools.count()
        self._postgres = stack.enter_context(private_postgres(**POSTGRES))
        self.peer_threads = None

    def core(self):
        yield from self._run("scenes.command_alone", written := self._database())
        yield from self._peer()
        yield from self._loop()
        yield from self._run("scenes.signed_loop", self._database())
        yield from apart("limit.insert_rate", written, self._database())

    def latency(self):
        yield from self._run("peer.saves", self._database())
        yield from self._run("scenes.lone_match", self._database())

    def web(self):
        yield from self._loop()
        yield from self._peer()
        yield from self._run("scenes.through_gateway", self._database(), self._folder())
        yield from self._peer()
        yield from self._loop()

    def kafka(self):
        bootstrap = self._bootstrap
        yield from self._peer()
        yield from self._run("scenes.through_kafka", self._database(), self._folder(), bootstrap)
        yield from self._run("peer.saves", self._database())
        yield from self._peer()

    def inboxes(self):
        yield from self._run("scenes.inboxes", self._database(), self._folder(), self._bootstrap)

    def throng(self):
        yield from self._loop()
        yield from self._run("scenes.throng", self._database())
        yield from self._loop()

    def umadb(self):
        yield from self._peer()
        yield from self._run("uma.rates", self._folder())

    def sqlite(self):
        yield from self._run("scenes.loop", f"sqlite:///{self._folder()}/bench.db", "sqlite")
        yield from self._loop()

    def crowd(self):
        url = self._postgres.create_database("crowd")
        yield from self._run("scenes.crowd", url)
        yield from self._loop()
        yield from self._run("scenes.loop", url, "longLog")
        yield {"bytes": float(self._postgres.sql(STORED, "crowd"))}

    def _loop(self):
        return self._run("scenes.loop", self._database())

    def _peer(self):
        if not self.peer_threads:
            [self.peer_threads] = self._run("peer.best_threads", self._database())
        return self._run("peer.rate", self._database(), self.peer_threads)

    def _run(self, name, *args):
        return apart(name, self.size, *args)

    def _database(self):
        return self._postgres.create_database(f"bench{next(self._numbers)}")

    def _folder(self):
        return self._stack.enter_context(tempfile.TemporaryDirectory())

    @cached_property
    def _bootstrap(self):
        return self._stack.enter_context(private_kafka()).bootstrap


def measure(bench, scenes, repeats):
    """Every run's value by scene and figure, and why each scene that failed did."""
    figures, failures = {scene: defaultdict(list) for scene in scenes}, {}
    began = time.monotonic()
    for scene in scenes:
        for _ in range(1 if scene in PLAYED_ONCE else repeats):
            try:
                for found in getattr(bench, scene)():
                    for name, value in found.items():
                        figures[scene][name].append(value)
                        at = time.monotonic() - began
                        print(f"{at:4.0f} s  {scene}: {name} {value:,.2f}", file=sys.stderr)
            except (Exception, pytest.skip.Exception) as error:
                traceback.print_exc()
                failures[scene] = str(error)
    return figures, failures


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--tiny", action="store_true", help="only check that the scenes run")
    options = parser.parse_args()
    with ExitStack() as stack:
        bench = Bench(TINY if options.tiny else FULL, stack)
        figures, failures = measure(bench, dict.fromkeys(options.scenes), options.repeats)
        judged = verdicts.judge(figures)
        print(verdicts.table(judged), end="\n\n")
        for scene, why in failures.items():
            print(f"FAILED: {scene}: {why}")
        about = {"games": games.source(), "peerThreads": bench.peer_threads, "failures": failures}
        print(json.dumps(about | {"figures": judged}), flush=True)
    sys.exit(bool(failures) or not (options.tiny or all(each["met"] for each in judged)))


if __name__ == "__main__":
    main()
