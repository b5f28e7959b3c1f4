"""Find the system's programs, and run them to completion."""

import shutil
import subprocess
from pathlib import Path
from typing import Any


class StackError(Exception):
    """Part of the stack could not start; the message says why."""


class MissingProgram(StackError):
    """A program is absent or too old; the message says what to install."""

    def __init__(self, program: str, package: str) -> None:
        super().__init__(f"{program} is needed: install it (on Debian, `apt install {package}`)")


def find(program: str, package: str, *also_in: Path) -> str:
    """The full path of a program on PATH, or else in the first of `also_in` that has it."""
    for place in (None, *also_in):
        if path := shutil.which(program, path=place):
            return path
    raise MissingProgram(program, package)


def run(*command: str | Path, **options: Any) -> str:
    """Run a command and give its output. A failure carries the end of that output."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        **options,
    )
    if done.returncode:
        raise StackError(f"`{' '.join(map(str, command))}` failed:\n{tail(done.stdout)}")
    return str(done.stdout)


def tail(output: str) -> str:
    return "\n".join(output.splitlines()[-20:])
