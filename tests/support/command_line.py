"""Running `fliplog` as its user does: a process of its own, in the test's FLIPLOG_HOME."""

import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from tests.support.launcher import Launcher

PROGRAM = (sys.executable, "-m", "fliplog.cli")
_COLOUR_SWITCHES = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE")


def _for_python(env):
    """The variables that the interpreter or a library may read as it starts."""
    read_later = ("FLIPLOG_", "PYTEST_", *_COLOUR_SWITCHES)
    return {name: value for name, value in env.items() if not name.startswith(read_later)}


_LAUNCHERS_VARIABLES = _for_python(os.environ)


@cache
def _launcher():
    return Launcher(_LAUNCHERS_VARIABLES)


class CommandOutput(NamedTuple):
    """What a command wrote to its standard output and error."""

    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def fliplog(*args, exits=0, env=None, stdin=""):
    """Run a command to its end, with the variables in `env` added, and give its output.

    The test fails on a traceback, or on an exit code other than `exits`; None accepts any.
    """
    words, place = [*map(str, args)], _surroundings(env)
    if _for_python(place["env"]) == _LAUNCHERS_VARIABLES:
        done = _launcher().run(words, stdin=stdin, timeout=120, **place)
    else:
        done = subprocess.run(
            [*PROGRAM, *words], input=stdin, capture_output=True, text=True, timeout=120, **place
        )
    assert exits in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    assert "Traceback" not in done.stderr, done.stderr
    return CommandOutput(done.stdout.removesuffix("\n"), done.stderr)


def on_terminal(*args):
    """All that a successful command writes to a colour terminal."""
    screen, terminal = pty.openpty()
    command, shown = [*PROGRAM, *map(str, args)], b""
    place = _surroundings({"TERM": "xterm-256color"})
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, **place) as process:
        os.close(terminal)
        # Linux reports the end of a terminal's output as an error.
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode()


def _surroundings(env):
    """A command's environment and folder. It runs away from the checkout and any `.env` there."""
    inherited = {name: value for name, value in os.environ.items() if name not in _COLOUR_SWITCHES}
    return {"env": inherited | (env or {}), "cwd": os.environ["FLIPLOG_HOME"]}
