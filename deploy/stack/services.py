"""A Fliplog service as a process of its own."""

import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from deploy.stack.process import Process

FLIPLOG = (sys.executable, "-m", "fliplog.cli")


class Service(Process):
    """`fliplog ARGS`, with `env` laid over this process's environment."""

    READY = r'"event":\s*"ready"'

    def __init__(
        self,
        args: Sequence[str],
        env: Mapping[str, str],
        log_path: Path,
        program: Sequence[str] = FLIPLOG,
    ) -> None:
        super().__init__(f"fliplog {' '.join(args)}", log_path)
        self.args = tuple(args)
        self.env = dict(env)
        self._program = program

    @property
    def url(self) -> str:
        """Where it listens, as it last logged."""
        return str(re.findall(r'"url":\s*"([^"]+)"', self.log())[-1])

    def _launch(self) -> None:
        # Running beside the log keeps a developer's `.env` in the checkout out of the settings.
        self._spawn(*self._program, *self.args, cwd=self.log_path.parent)
