import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from deploy.stack.postgres import Postgres
from deploy.stack.process import Process
from fliplog.bootstrap import SERVICES

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[2]
COMMAND = (sys.executable, "-m", "deploy.stack")


class Stack(Process):
    READY = r"export FLIPLOG_KAFKA=.*\n"
    STOP = signal.SIGINT

    def _launch(self):
        self._spawn(*COMMAND, self.log_path.parent, "--any-ports", cwd=ROOT)

    def settings(self):
        exports = [line for line in self.log().splitlines() if line.startswith("export ")]
        return dict(line.removeprefix("export ").split("=", 1) for line in exports)

    def postgres(self):
        port = urlsplit(self.settings()["FLIPLOG_DATABASE_URL"]).port
        return Postgres(self.log_path.parent / "postgres", port)


@pytest.fixture
def stack(postgres, kafka, tmp_path):
    """Asks for the shared servers only to be skipped where they are."""
    try:
        with Stack("the stack", tmp_path / "stack.log") as running:
            yield running
    finally:
        Postgres(tmp_path / "postgres").destroy()


def test_the_stack_runs_alone_stops_on_ctrl_c_and_keeps_its_data(stack, tmp_path):
    rival = subprocess.run([*COMMAND, tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert (rival.returncode, "already running" in rival.stderr) == (1, True)
    pages = re.findall(r"http://\S+/metrics", stack.log())
    for page in (*pages, f"{stack.settings()['FLIPLOG_URL']}/v1/checkpoint"):
        assert httpx.get(page, trust_env=False).status_code == 200
    assert len(pages) == len(SERVICES)
    stack.postgres().sql("CREATE TABLE kept AS SELECT 'f5' AS square")

    assert stack.stop() == 0
    for port in (stack.postgres().port, int(stack.settings()["FLIPLOG_KAFKA"].split(":")[1])):
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))

    assert stack.start().postgres().sql("TABLE kept") == "f5"
