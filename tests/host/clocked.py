"""Programs that use a known share of their clock, and a machine that is kept busy beside them."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.servers import require

_LOOP = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**6))"


def build_paced(folder):
    """Compile `paced.c`, whose first lines say how it is run."""
    source, program = Path(__file__).with_name("paced.c"), folder / "paced"
    subprocess.run([require("cc", "gcc"), "-pthread", "-o", program, source], check=True)
    return program


@contextmanager
def busy_loops(count):
    """Processes that spin until the block ends, or until we die."""
    with ExitStack() as stack:
        for _ in range(count):
            loop = stack.enter_context(subprocess.Popen([sys.executable, "-Sc", _LOOP]))
            stack.callback(loop.kill)
        yield
