"""The two installations that are compared: this checkout's, and release 1.1."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[3]
CACHE = ROOT / ".bench"
BASELINE_COMMIT = "399ace3"


class Release(NamedTuple):
    """A `fliplog` executable in a virtual environment."""

    name: str
    executable: Path

    @property
    def python(self):
        return self.executable.with_name("python")


def current():
    return Release("now", Path(sys.executable).with_name("fliplog"))


def baseline(executable=None):
    """Release 1.1: this executable, or else the one that is installed from the history."""
    return Release("1.1", executable.resolve(strict=True) if executable else _install_baseline())


def _install_baseline():
    venv = CACHE / BASELINE_COMMIT
    if not (installed := venv / ".installed").exists():
        print(f"Installing release 1.1 in {venv}...", file=sys.stderr)
        with tempfile.TemporaryDirectory() as source:
            pip = [venv / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
            for command in (
                ["git", "-C", ROOT, "archive", "--output", f"{source}/source.tar", BASELINE_COMMIT],
                ["tar", "--extract", "--file", "source.tar"],
                [sys.executable, "-m", "venv", "--clear", venv],
                [*pip, "install", "--constraint", "constraints.txt", "."],
            ):
                subprocess.run(command, cwd=source, check=True)
        installed.touch()
    return venv / "bin/fliplog"
