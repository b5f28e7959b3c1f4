"""A term of uploads, with kills along the way: `python -m tests.benchmarks.term`.

Exits 1 unless nothing is lost, the standings are those of one batch round robin, a report takes
under 5 s, a new version costs only its own games, and pages and memory stay flat.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.term.growth import try_growth
from tests.benchmarks.term.trial import try_term


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--uploads", type=int, default=1000)
    parser.add_argument("--size", type=int, default=4)
    parser.add_argument("--growth", type=int, default=30, help="uploads, then ten times; 0 skips")
    parser.add_argument("--no-audit", action="store_true")
    parser.add_argument("--keep", type=Path, help="a new folder for the databases and logs")
    asked = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = (asked.keep or Path(scratch)).resolve()
        term = asked.students, asked.uploads, asked.size, not asked.no_audit
        problems = list(try_term(root / "term", *term)) if asked.uploads else []
        problems += try_growth(root / "growth", asked.growth, asked.size) if asked.growth else []
        for log in root.glob("*/*.log"):
            if errors := log.read_text().count('"level": "error"'):
                problems.append(f"{log} has {errors} errors. Run with --keep to read them.")
    print("\n".join(problems) or "All is as it must be.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
