"""Thirty hand-ins, half of them faulty: `python -m tests.benchmarks.classroom`.

Exits 1 unless the sound ones' results are as without the faulty, each faulty one's report names
its fault, the marks are the same on a busy machine, and no process is left.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.classroom.trial import try_class


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--handins", type=int, default=30)
    parser.add_argument("--no-qualify", action="store_true", help="the faulty meet the sound too")
    parser.add_argument("--loops", type=int, default=8, help="busy loops beside a third run")
    parser.add_argument("--keep", type=Path, help="a new folder for the hand-ins, reports and logs")
    asked = parser.parse_args()
    faulty, options = asked.handins // 2, [] if asked.no_qualify else ["--qualify"]
    with tempfile.TemporaryDirectory() as scratch:
        (root := (asked.keep or Path(scratch)).resolve()).mkdir(exist_ok=True)
        whole, problems = try_class(
            root, asked.handins - faulty, faulty, 1000, options, asked.loops
        )
    qualified = sum(row["qualified"] == "true" for row in whole.rows.values())
    print(f"{len(whole.rows)} hand-ins, {faulty} faulty, {qualified} in the main stage")
    print(f"{whole.seconds:.0f} s; {whole.seen} processes seen, {whole.left} left")
    print("\n".join(problems) or "The marks are unaffected, and each fault is named.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
