"""Small programs for tests, and a way to see that they have gone."""

import subprocess
import sys
from pathlib import Path

from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program
from tests.support.servers import require

EXAMPLES = Path(__file__).parents[3] / "examples" / "c"


def shell(script, protocol="jsonl", **options):
    return Entrant(Program(["sh", "-c", script]), protocol, **options)


def python(script, **options):
    return Entrant(Program([sys.executable, "-S", "-c", script]), "jsonl", **options)


def replying(protocol, replies, **options):
    """A program that answers each line by its first word."""
    script = (
        f"import sys\nfor line in sys.stdin: print({replies!r}.get(line.split()[0], '')"
        ".replace('$', line.split()[-1]), flush=True)"
    )
    return Entrant(Program([sys.executable, "-S", "-c", script]), protocol, **options)


def compiled(folder, *sources):
    program = folder / "program"
    strict = ["-std=c99", "-Wall", "-Wextra", "-Werror"]
    subprocess.run([require("cc", "gcc"), *strict, "-o", program, *sources], check=True)
    return str(program)


def lab_game(folder):
    return compiled(folder, Path(__file__).with_name("lab_game.c"), EXAMPLES / "most_flips.c")


def gone(pids):
    """Whether each process has ended. A container's init may leave an orphan as a zombie."""
    for pid in pids:
        try:
            state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
        except (FileNotFoundError, ProcessLookupError):
            continue
        if state != "Z":
            return False
    return True
