"""`make chaos`. Exits 1 if a promise was broken."""

import argparse
import json
import logging
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import pytest

from deploy.stack.programs import StackError
from tests.chaos.clock_checker import MAX_OVERTIME_MS, credit_ms
from tests.chaos.faults import kinds, one_at_a_time, schedule
from tests.chaos.load import PER_MOVE_MS
from tests.chaos.servers import private_servers
from tests.chaos.trial import trial

MAX_FAULTS = 10_000
MAX_SHOWN = 30


def main():
    options = parse_options()
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    directory, began = Path(tempfile.mkdtemp(prefix="fliplog-chaos-")), time.monotonic()
    print(f"The services log to {directory}, which is kept if the run fails.", file=sys.stderr)
    try:
        verdicts = {seed: run(directory, options, seed) for seed in options.seed}
    except (StackError, pytest.skip.Exception) as error:
        sys.exit(str(error))
    names = [kind.__name__ for kind in kinds(options.replicated)]
    struck = sum((verdict.struck for verdict in verdicts.values()), Counter())
    failures = [f"seed {seed}: {each}" for seed in verdicts for each in verdicts[seed].failures]
    failures += [
        f"{name} mostly missed, so the run says little about it"
        for name in names
        if struck[name, "missed"] > struck[name, None] + 3
    ]
    print(f"{struck.total()} faults in {time.monotonic() - began:.0f} s")
    for name in names:
        missed = struck[name, "missed"]
        print(f"  {name:22}{struck[name, None]:4}" + f"  and {missed} that missed" * bool(missed))
    report_load(verdicts.values())
    report_clocks(verdicts.values())
    for failure in failures[:MAX_SHOWN]:
        print("FAILED:", failure)
    if failures:
        sys.exit(f"{len(failures)} failures. See {directory}")
    print("Every check passed.")
    shutil.rmtree(directory)


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    add = parser.add_argument
    add("--faults", type=int, default=200, metavar="N", help="for each seed; 200 by default")
    add("--seed", type=int, nargs="+", default=[1], metavar="S", help="one run each; 1 by default")
    add("--replicated", action="store_true", help="three brokers and a synchronous standby")
    add("--singly", action="store_true", help="instead, each fault once, and a calm after it")
    options = parser.parse_args()
    if not 0 <= options.faults <= MAX_FAULTS:
        parser.error(f"--faults runs from 0 to {MAX_FAULTS}")
    if len(set(options.seed)) < len(options.seed):
        parser.error("--seed names a seed twice")
    return options


def run(directory, options, seed):
    """One seed's trial, with a folder and servers of its own: a run leaves their clocks wrong."""
    folder = directory / f"seed-{seed}"
    folder.mkdir()
    if options.singly:
        faults = one_at_a_time(seed, options.replicated)
    else:
        faults = schedule(options.faults, seed, options.replicated)
    with private_servers(options.replicated) as servers:
        try:
            verdict = trial(servers, folder, faults, seed)
        finally:
            for name, log in servers.logs().items():
                (folder / name).write_text(log)
    # This run has the machine to itself, so unlike the tests it takes no stall for an excuse.
    verdict.failures.extend(
        f"in a calm, an abandoned match took {seconds:.1f} s to end"
        for _, seconds in verdict.calms
        if 1000 * seconds > PER_MOVE_MS + MAX_OVERTIME_MS
    )
    (folder / "events.jsonl").write_text("\n".join(map(json.dumps, verdict.events)))
    (folder / "failures.txt").write_text("".join(f"{each}\n" for each in verdict.failures))
    print(f"Seed {seed}: {len(verdict.failures)} failures", file=sys.stderr)
    return verdict


def report_load(verdicts):
    seen = [verdict.seen for verdict in verdicts]
    events = [event for verdict in verdicts for event in verdict.events]
    matches = sum(len(each.results) for each in seen)
    tournaments = sum(len(each.tournaments) for each in seen)
    print(f"{matches} matches, {tournaments} tournaments, {len(events)} events")
    accepted = sum(each.count("accepted") for each in seen)
    rejected = sum(each.count("rejected") for each in seen)
    print(f"{accepted} commands accepted, {rejected} rejected")
    repeats = sum(len(heard) - 1 for each in seen for heard in each.receipts.values())
    print(f"{repeats} receipts heard again")
    checkpoints = sum(len(set(each.checkpoints)) for each in seen)
    print(f"{checkpoints} different checkpoints held against the last")


def report_clocks(verdicts):
    turns = [turn for each in verdicts for turn in each.turns if turn.thought_ms is not None]
    late, punctual = ([turn for turn in turns if turn.is_late == each] for each in (True, False))
    outlasting = sum(turn.ended - turn.began > turn.allowance_ms for turn in punctual)
    print(
        f"{len(punctual)} punctual answers, {sum(turn.is_lost for turn in punctual)} lost on time;"
        f" {outlasting} of their turns outlasted the clock"
    )
    print(f"{len(late)} late answers, {sum(turn.is_lost for turn in late)} lost on time")
    played_ms = stood_ms = 0
    for each in verdicts:
        began, ended = min(t.began for t in each.turns), max(t.ended for t in each.turns)
        played_ms += ended - began
        stood_ms += credit_ms(each.credited, began, ended)
    print(f"The clocks stood still for {stood_ms / played_ms:.0%} of arena time")
    first, second = zip(*(calm for each in verdicts for calm in each.calms), strict=True)
    print(
        f"In {len(first)} calms, an abandoned match ended in at most {max(first):.1f} s,"
        f" and the next in at most {max(second):.1f} s"
    )


if __name__ == "__main__":
    main()
