"""Small classes, and reading what a tournament command made of them."""

import csv
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from functools import cache
from textwrap import indent

import pytest

from fliplog.errors import UsageError
from fliplog.host.programs.sandbox.bubblewrap import check_sandbox
from tests.support.command_line import PROGRAM, fliplog

SMALL = ("--size", 4, "--per-move-ms", 30_000)
TRUSTED = (*SMALL, "--no-sandbox")
FIRST = "def choose(view):\n    return view.valid_moves[0]\n"
LAST = FIRST.replace("[0]", "[-1]")
BROKEN = "def choose(view:\n"
JSONL = """
import json, sys
for line in sys.stdin:
    row, col = json.loads(line)["validMoves"][0]
    print(json.dumps({"type": "move", "row": row, "col": col}), flush=True)
"""
C_FIRST = """
int makeMove(const char b[][26], int n, char turn, int *row, int *col) {
  for (int r = 0; r < n; r++) for (int c = 0; c < n; c++)
    for (int i = -1; i < 2; i++) for (int j = -1; j < 2; j++) if (i || j) {
      int y = r + i, x = c + j, k = 0;
      while (y >= 0 && x >= 0 && y < n && x < n && b[y][x] != 'U' && b[y][x] != turn)
        y += i, x += j, k++;
      if (b[r][c] == 'U' && k && y >= 0 && x >= 0 && y < n && x < n && b[y][x] == turn)
        return *row = r, *col = c, 1;
    }
  return 0;
}
"""
LIBRARY = C_FIRST.replace("makeMove", "firstMove")
NEEDS_LIBRARY = """
int firstMove(const char b[][26], int n, char turn, int *row, int *col);
int makeMove(const char b[][26], int n, char turn, int *row, int *col) {
  return firstMove(b, n, turn, row, col);
}
"""

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")


@cache
def _why_no_sandbox():
    try:
        check_sandbox()
    except UsageError as error:
        return str(error)
    return None


def require_sandbox():
    if why := _why_no_sandbox():
        pytest.skip(why)


def entrants_file(folder, **commands):
    """Write an entrants file. A program speaks jsonl, unless its command is for GTP."""
    rows = [f"{name}\t{'gtp' if 'gtp-' in c else 'jsonl'}\t{c}" for name, c in commands.items()]
    (file := folder / "class.csv").write_text("\n".join(["name\tprotocol\tcommand", *rows]))
    return file


def rows_of(done, key="agentId"):
    return {row[key]: row for row in csv.DictReader(done.out.splitlines())}


def forfeits(shown):
    return {row["agentId"]: row["forfeits"] for row in shown["standings"]}


def matches():
    return fliplog("match", "list", "--limit", 1000, "--json").json()


def dump(home, *tables):
    """The rows of these tables of a home's database, or of all, as text in lower case."""
    with closing(sqlite3.connect(home / "fliplog.db")) as database:
        listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        names = tables or [name for (name,) in listed]
        return str([database.execute(f"SELECT * FROM {n}").fetchall() for n in names]).lower()


def verify_and_prove(which, folder):
    fliplog("audit", "verify")
    proved = fliplog("audit", "prove", "--tournament", which)
    (proof := folder / "proof.json").write_text(proved.out)
    fliplog("audit", "verify", "--proof", proof, "--public-key", proved.err.split()[-1])


def held(source, folder):
    """A Python program that makes `up` in the folder as it starts, and then waits for `go`."""
    return (
        f"import os, time\nopen({str(folder / 'up')!r}, 'w').close()\n"
        f"while not os.path.exists({str(folder / 'go')!r}): time.sleep(0.02)\n{source}"
    )


def held_handin(folder):
    """A hand-in that is `held` when it is asked for a move, and not in its build."""
    return f"def choose(view):\n{indent(held('return view.valid_moves[0]', folder), '    ')}\n"


@contextmanager
def until_up(folder, *arguments):
    """A command's process, from when a program of its own has made the file `up` in the folder."""
    command, pipe = [*PROGRAM, *map(str, arguments)], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, cwd=folder) as running:
        try:
            deadline = time.monotonic() + 60
            while not (folder / "up").exists():
                assert running.poll() is None, running.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.02)
            yield running
        finally:
            running.kill()
