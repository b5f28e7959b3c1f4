"""One release with its own copy of one arena: its commands, and its server."""

import os
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from deploy.stack.services import Service

STOPWATCH = (sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py"))


class WrongAnswerError(Exception):
    """A command failed, or an answer is not the one that was asked for."""


class Run(NamedTuple):
    """A process that succeeded: its time, its peak memory, and the file of its output."""

    ms: float
    mb: float
    output: Path

    @property
    def text(self):
        return self.output.read_text().strip()


class Site:
    """A copy of an arena in `folder`, on the default settings. `server` is its `fliplog serve`."""

    def __init__(self, release, arena, folder):
        self.release, self.arena, self.folder = release, arena, folder
        self._env = {"FLIPLOG_HOME": str(folder / "home")}
        shutil.copytree(arena.home, folder / "home")
        program = [str(release.executable)]
        self.server = Service(["serve", "--port", "0"], self._env, folder / "serve.log", program)

    @cached_property
    def tokens(self):
        """The tokens of two agents that are no entrants, by the mark that they play."""
        names = {"B": "alice", "W": "bob"}
        return {mark: self.fliplog("agent", "add", name).text for mark, name in names.items()}

    @cached_property
    def operator_token(self):
        return self.fliplog("agent", "add", "organiser", "--operator").text

    def fliplog(self, *args, output="output"):
        return self._run([self.release.executable, *args], output)

    def python(self, *args):
        return self._run([self.release.python, *args], "output")

    def _run(self, command, output):
        report, output = self.folder / "stopwatch", self.folder / output
        with output.open("wb") as file:
            done = subprocess.run(
                [*STOPWATCH, report, *command],
                env=os.environ | self._env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.PIPE,
                text=True,
            )
        seconds, peak_bytes = map(float, report.read_text().split())
        run = Run(1000 * seconds, peak_bytes / 1e6, output)
        if done.returncode:
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise WrongAnswerError(
                f"exit {done.returncode} after {seconds:.1f} s and {run.mb:,.0f} MB: {last_line}"
            )
        return run
