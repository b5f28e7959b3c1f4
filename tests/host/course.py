"""An open tournament on a server and hosts of its own, used as a class uses it."""

import os
import secrets
import socket
import subprocess
import time
from contextlib import AbstractContextManager
from pathlib import Path

import httpx

from tests.support.command_line import PROGRAM

_MAKE_MOVE = """
#include <stdlib.h>
static int flips(const char b[][26], int n, char me, int row, int col) {
    int sum = 0;
    for (int d = 0; d < 9 && b[row][col] == 'U'; d++) {
        int dr = d / 3 - 1, dc = d % 3 - 1, r = row + dr, c = col + dc, run = 0;
        for (; r >= 0 && r < n && c >= 0 && c < n && b[r][c] != 'U'; r += dr, c += dc, run++)
            if (b[r][c] == me) { sum += run; break; }
    }
    return sum;
}
int makeMove(const char board[][26], int n, char turn, int *row, int *col) {
    unsigned best = 0;
    for (int at = 0; at < n * n; at++) {
        unsigned liking = (TASTE + 7u) * (at + 3) * 2654435761u % 1009 + 1;
        if (liking > best && flips(board, n, turn, at / n, at % n))
            best = liking, *row = at / n, *col = at % n;
    }
    FAULT
    return 0;
}
"""


def c_program(taste=0, fault=""):
    """A `makeMove` that always chooses alike, by its `taste`, and then runs the C of `fault`."""
    return _MAKE_MOVE.replace("TASTE", str(taste)).replace("FAULT", fault)


def until(condition, seconds=120, pause=0.05):
    """Wait for a true value, and give it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return value


class Course(AbstractContextManager):
    """A server with its files in `root`. Its bot to beat gives up at its first move.

    So on any opening a sound program qualifies, and one that fails at its first move does not.
    """

    def __init__(self, root: Path, **env):
        self.root, self.processes, self._tokens = root, {}, {}
        (root / "tmp").mkdir(parents=True)
        (root / "quitter.c").write_text(c_program(fault="exit(1);"))
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("FLIPLOG_")}
        self.env |= {"FLIPLOG_HOME": str(root / "home"), "TMPDIR": str(root / "tmp"), **env}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self._port}", timeout=60)
        self._teacher = self.run("agent", "add", "teacher", "--operator").stdout.strip()

    def __exit__(self, *_):
        for name in list(self.processes):
            self.kill(name)
        self.http.close()

    def run(self, *args):
        done = subprocess.run(
            [*PROGRAM, *map(str, args)], env=self.env, cwd=self.root, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def start(self, name):
        """Start the "server", or under any other name a host."""
        args = ("serve", "--port", str(self._port)) if name == "server" else ("run", "host")
        with (self.root / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*PROGRAM, *args], env=self.env, stdout=log, stderr=log
            )

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def open(self, *options, qualify=True):
        """Open the tournament, and give what the command said."""
        to_beat = ("--qualify-against", "./quitter.c") if qualify else ()
        done = self.run("tournament", "open", "Lab", *to_beat, *options)
        self.id = done.stdout.strip()
        self.path = f"/v1/tournaments/{self.id}"
        return done.stderr

    def send(self, method, path, name=None, **given):
        """Send a request as a student or the teacher, again with the same key until it is heard."""
        token = self._tokens[name] if name else self._teacher
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": secrets.token_hex(8)}

        def attempt():
            try:
                answer = self.http.request(method, path, headers=headers, **given)
            except httpx.TransportError:
                return None
            return answer if answer.status_code != 503 else None

        return until(attempt)

    def enrol(self, *names):
        for name in names:
            answer = self.send("POST", "/v1/agents", json={"agentId": name})
            self._tokens[name] = answer.raise_for_status().json()["token"]

    def post(self, name, content, file="bot.c"):
        return self.send(
            "POST", f"{self.path}/entries", name, params={"file": file}, content=content
        )

    def upload(self, name, content, file="bot.c"):
        return self.post(name, content, file).raise_for_status().json()

    def entries(self, name):
        found, params = [], {}
        while True:
            page = self.send("GET", f"{self.path}/entries", name, params=params).json()
            found += page["entries"]
            if not page["next"]:
                return found
            params = {"after": page["next"]}

    def verdict(self, name):
        """A student's last entry, once it is judged."""
        return until(lambda: (last := self.entries(name)[-1])["status"] != "checking" and last)

    def report(self):
        return self.send("GET", self.path).raise_for_status().json()

    def played_out(self, seconds=120, pause=0.1):
        """The standings, once no entry waits and no game is left."""

        def settled():
            now = self.report()
            return not now["season"]["checking"] and now["played"] == now["planned"] and now

        return until(settled, seconds, pause)
