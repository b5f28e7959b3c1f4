"""A generated class through one command, with and without its faulty hand-ins."""

import csv
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks.classroom.handins import MEMORY_MB, write_faulty, write_sound
from tests.host.clocked import busy_loops
from tests.support.command_line import PROGRAM


class Outcome(NamedTuple):
    """A run's CSV rows by agent id, and how many of its processes were `seen` and were `left`."""

    rows: dict[str, dict[str, str]]
    seconds: float
    seen: int
    left: int


def processes_in(folder: Path) -> set[str]:
    """The ids of the processes that work under a folder, in a sandbox or not."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found.add(process.name)
    return found


def run_class(root: Path, name: str, options: list[str]) -> Outcome:
    """Run the hand-ins in `root`, with a database, reports and builds in a new folder `name`."""
    (builds := root / name / "builds").mkdir(parents=True)
    place, began, seen = builds.parent, time.monotonic(), set()
    env = {key: value for key, value in os.environ.items() if not key.startswith("FLIPLOG_")}
    env |= {"FLIPLOG_HOME": str(place / "home"), "TMPDIR": str(builds)}
    command = [*PROGRAM, "tournament", "run", "--submissions", str(root / "handins"), "--csv"]
    command += ["--reports", "reports", "--memory-mb", str(MEMORY_MB), *options]
    with (
        (place / "marks.csv").open("w") as out,
        (place / "log").open("w") as log,
        subprocess.Popen(command, cwd=place, env=env, stdout=out, stderr=log) as running,
    ):
        try:
            while running.poll() is None:
                seen |= processes_in(builds)
                time.sleep(0.1)
        finally:
            running.kill()
    left = processes_in(builds)
    assert running.returncode == 0, (place / "log").read_text()
    rows = csv.DictReader((place / "marks.csv").read_text().splitlines())
    by_id = {row["agentId"]: row for row in rows}
    return Outcome(by_id, time.monotonic() - began, len(seen), len(left))


def try_class(
    root: Path, sound: int, faulty: int, per_move_ms: int, options: list[str], loops: int = 0
):
    """Give the whole class's outcome, and a sentence for each thing that is not as it must be.

    With `loops`, the class runs once more beside so many busy loops, and must get the same marks.
    """
    options = ["--per-move-ms", str(per_move_ms), "--seed", "1", *options]
    names = write_sound(root / "handins", sound)
    alone = run_class(root, "alone", options)
    flawed = write_faulty(root / "handins", faulty, per_move_ms)
    whole = run_class(root, "whole", options)
    problems = []
    if set(whole.rows) != {*names, *flawed}:
        return whole, [f"The CSV has rows for {sorted(whole.rows)}."]
    for name in names:
        before, after = alone.rows[name], whole.rows[name]
        for key in _compared(before, among_themselves="--qualify" not in options):
            if before[key] != after.get(key):
                problems.append(f"{name} has {key} {after.get(key)}, but {before[key]} alone.")
        if any(value != "0" for key, value in after.items() if key.startswith("faults:")):
            problems.append(f"{name} is sound, but has faults.")
    for name, flaw in flawed.items():
        report = (root / "whole" / "reports" / f"{name}.txt").read_text()
        if whole.rows[name][f"faults:{flaw.kind}"] == "0":
            problems.append(f"The row of {name} counts no {flaw.kind}.")
        if flaw.kind not in report or flaw.words not in report:
            problems.append(f"The report of {name} lacks {flaw.kind} or {flaw.words!r}.")
        if not report.replace("\n", "").isprintable():
            problems.append(f"The report of {name} has control characters.")
    if loops:
        with busy_loops(loops):
            loaded = run_class(root, "loaded", options)
        print(f"Beside {loops} busy loops it took {loaded.seconds:.0f} s.")
        problems += [
            f"Under load {name} has {key} {loaded.rows[name].get(key)}, and else {row[key]}."
            for name, row in whole.rows.items()
            for key in _compared(row, among_themselves=False)
            if loaded.rows[name].get(key) != row[key]
        ]
    if whole.left or not whole.seen:
        problems.append(f"Of {whole.seen} processes that were seen, {whole.left} are left.")
    return whole, problems


def _compared(row, among_themselves):
    """The columns that must not change. In a main stage with the faulty, totals do."""
    if among_themselves:
        return [key for key in row if key.startswith("vs:")]
    return [key for key in row if key != "slowestMoveMs"]
