"""`make bench`: Fliplog beside its peer and its limit, on one private Postgres.

Prints a table and then JSON, and exits 1 where a figure falls short. Run nothing else meanwhile.
"""

import argparse
import json
import multiprocessing
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.speed import games, limit, peer, scenes, verdicts
from tests.support.servers import private_kafka, private_postgres

# What docs/operators/operations.md advises for a server of this size. The peer has them too.
POSTGRES = {"shared_buffers": "1GB", "max_wal_size": "4GB"}
# The goals are set against the peer's usual way to append. Its optional database functions are
# quicker, and are shown beside it: fifteen times their rate is past the limit itself.
PEERS = {"peer": False, "tuned": True}
STORED = """
SELECT (pg_total_relation_size('events') + pg_total_relation_size('receipts')
    + pg_total_relation_size('matches')) / (SELECT count(*) FROM events WHERE type = 'DiscPlaced')
"""


def apart(scene, *args):
    """Run a scene in a new process, so that none inherits another's heap."""
    print(f"{scene.__name__}...", file=sys.stderr, flush=True)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(scenes.perform, scene, *args).result()


def measure(postgres, folder, repeats):
    figures, database = defaultdict(list), postgres.create_database

    def add(found):
        for name, values in found.items():
            figures[name] += values

    threads = {kind: apart(peer.best_threads, database(kind), on) for kind, on in PEERS.items()}
    # Ours and the peer's take turns, so that a change in the machine's mood hits both.
    for n in range(repeats):
        for kind, on in PEERS.items():
            rate, _ = apart(peer.play, database(f"{kind}{n}"), on, threads[kind], scenes.LIVE, 5)
            add({kind: [rate]})
        add(apart(scenes.command_alone, database(f"command{n}"), 1))
        add({"limit": [apart(limit.insert_rate, database(f"command{n}"), database(f"limit{n}"))]})
        add(apart(scenes.loop, database(f"loop{n}"), 1))
        for kind, on in PEERS.items():
            add(scenes.spread(kind, [apart(peer.play, database(f"{kind}{n}"), on, 1, 5)[1]]))
        add(apart(scenes.lone_match, database(f"lone{n}"), 1))
    with private_kafka() as kafka:
        add(apart(scenes.through_kafka, database("kafka"), repeats, folder, kafka.bootstrap))
    add(apart(scenes.signed_loop, database("signed"), repeats))
    add(apart(scenes.over_http, database("http"), repeats, folder))
    add(apart(scenes.loop, f"sqlite:///{folder}/bench.db", repeats, "sqlite"))
    add(apart(scenes.crowd, database("crowd")))
    add(apart(scenes.loop, database("crowd"), repeats, "longLog"))
    add({"bytes": [float(postgres.sql(STORED, "crowd"))]})
    return figures, threads


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.speed", description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    with private_postgres(**POSTGRES) as postgres, tempfile.TemporaryDirectory() as folder:
        figures, threads = measure(postgres, folder, repeats)
    judged = verdicts.judge(figures)
    print(verdicts.table(judged), end="\n\n")
    print(json.dumps({"games": games.source(), "peerThreads": threads, "figures": judged}))
    sys.exit(not all(each["met"] for each in judged))


if __name__ == "__main__":
    main()
