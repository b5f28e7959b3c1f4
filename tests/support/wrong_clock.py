"""A wall clock for chosen processes that can be skewed and stepped. The machine's is left alone."""

import atexit
import mmap
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.support.servers import require

HOUR_MS = 3_600_000


class WrongClock:
    """A process that is started with `env` tells the time `skew_ms` wrong."""

    def __init__(self):
        with tempfile.NamedTemporaryFile(dir=_library().parent, delete=False) as file:
            file.truncate(8)
            self._skew = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
        Path(file.name).chmod(0o644)
        self.env = {"LD_PRELOAD": str(_library()), "WRONG_CLOCK": file.name}

    @property
    def skew_ms(self):
        return self._skew[0]

    def step(self, ms):
        self._skew[0] += ms


@cache
def _library():
    """It lies where Postgres's own account can read it."""
    folder = Path(tempfile.mkdtemp(prefix="fliplog-clock-"))
    atexit.register(shutil.rmtree, folder)
    folder.chmod(0o755)
    library, source = folder / "wrong_clock.so", Path(__file__).with_suffix(".c")
    subprocess.run(
        [require("gcc", "gcc"), "-O2", "-shared", "-fPIC", "-o", library, source], check=True
    )
    return library
