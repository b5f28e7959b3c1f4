"""`make chaos`. Exits 1 if a promise was broken."""

import argparse
import json
import logging
import shutil
import sys
import tempfile
import time
from pathlib import Path

import pytest

from deploy.stack.programs import StackError
from tests.chaos.checker import waits_ms
from tests.chaos.faults import KINDS, schedule
from tests.chaos.load import PER_MOVE_MS
from tests.chaos.rig import private_servers
from tests.chaos.trial import trial

MOST_FAULTS = 10_000
MOST_SHOWN = 30


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--faults", type=int, default=200, metavar="N", help="200 by default")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="1 by default")
    options = parser.parse_args()
    if not 0 <= options.faults <= MOST_FAULTS:
        parser.error(f"--faults runs from 0 to {MOST_FAULTS}")
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    directory, began = Path(tempfile.mkdtemp(prefix="fliplog-chaos-")), time.monotonic()
    print(f"The services log to {directory}, which is kept if the run fails.", file=sys.stderr)
    try:
        with private_servers() as servers:
            verdict = trial(
                servers, directory, schedule(options.faults, options.seed), options.seed
            )
    except (StackError, pytest.skip.Exception) as error:
        sys.exit(str(error))
    for name in (kind.__name__ for kind in KINDS):
        if verdict.struck[name, "missed"] > verdict.struck[name, None] + 3:
            verdict.failures.append(f"{name} mostly missed, so the run says little about it")
    report(verdict, time.monotonic() - began)
    if verdict.failures:
        (directory / "events.jsonl").write_text("\n".join(map(json.dumps, verdict.events)))
        sys.exit(1)
    shutil.rmtree(directory)


def report(verdict, seconds):
    failures, struck, seen, events = verdict
    print(f"{struck.total()} faults in {seconds:.0f} s")
    for name in (kind.__name__ for kind in KINDS):
        missed = struck[name, "missed"]
        print(f"  {name:22}{struck[name, None]:4}" + f"  and {missed} that missed" * bool(missed))
    repeats = sum(len(heard) - 1 for heard in seen.receipts.values())
    print(f"{len(seen.results)} matches, {len(seen.tournaments)} tournaments, {len(events)} events")
    print(f"{seen.count('accepted')} commands accepted, {seen.count('rejected')} rejected")
    print(f"{repeats} receipts heard again")
    waits = waits_ms(events)
    over, longest = sum(wait > PER_MOVE_MS for wait in waits), max(waits, default=0) / 1000
    print(f"{over} turns outlasted the {PER_MOVE_MS} ms clock; the longest took {longest:.1f} s")
    for failure in failures[:MOST_SHOWN]:
        print("FAILED:", failure)
    print(f"{len(failures)} failures" if failures else "Every check passed.")


if __name__ == "__main__":
    main()
