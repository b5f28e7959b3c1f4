"""A process that has imported Fliplog, and forks to run each command that a test asks for.

Importing takes a second, which is most of a short command's time. The child is a process like
any other: it has its own pipes, environment and folder, and leaves through the interpreter's exit.
"""

import atexit
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

_PRELOADED = (
    "fliplog.cli.organise.match",
    "fliplog.cli.organise.tournament.games",
    "alembic.command",
)


class Launcher:
    """The tests' end. The process has the variables of `env`, and ends when the tests do."""

    def __init__(self, env):
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__), str(theirs.fileno())],
                # Python chooses how to buffer a stream by what it is at the start.
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=env,
                pass_fds=[theirs.fileno()],
            )
        atexit.register(self._close)

    def run(self, args, *, stdin, env, cwd, timeout):
        """Run `fliplog ARGS` as `subprocess.run` would, with text for input and output."""
        ours, theirs = socket.socketpair()
        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (os.pipe() for _ in "012")
        sent = [theirs.detach(), their_in, their_out, their_err]
        socket.send_fds(self._requests, [b"."], sent)
        for descriptor in sent:
            os.close(descriptor)
        ours.settimeout(timeout)
        with ours, ours.makefile("rw") as line, ThreadPoolExecutor(3) as threads:
            print(json.dumps([args, env, cwd]), file=line, flush=True)
            threads.submit(_write, our_in, stdin)
            out, err = threads.submit(_read, our_out), threads.submit(_read, our_err)
            child = int(line.readline())
            try:
                code = int(line.readline())
            except BaseException:
                os.kill(child, signal.SIGKILL)
                raise
            return subprocess.CompletedProcess(args, code, out.result(), err.result())

    def _close(self):
        self._requests.close()
        self._process.communicate()


def _write(descriptor, text):
    with open(descriptor, "w") as pipe:
        pipe.write(text)


def _read(descriptor):
    with open(descriptor) as pipe:
        return pipe.read()


def _wait_for_a_command(requests):
    """Fork for each request, and return in the child that is to run it."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if os.fork() == 0:
            requests.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return _watch_a_child(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


def _watch_a_child(connection, *streams):
    """Fork again, and stay to report the child's id and exit code. Return in the child."""
    with socket.socket(fileno=connection) as test, test.makefile("rw") as line:
        command = json.loads(line.readline())
        child = os.fork()
        for number, stream in enumerate(streams):
            if child == 0:
                os.dup2(stream, number)
            os.close(stream)
        if child == 0:
            return command
        print(child, file=line, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=line, flush=True)
    os._exit(0)


if __name__ == "__main__":
    for name in _PRELOADED:
        import_module(name)
    sys.argv[1:], environment, folder = _wait_for_a_command(socket.socket(fileno=int(sys.argv[1])))
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.path.insert(0, folder)  # As `python -m` does.
    runpy.run_module("fliplog.cli", run_name="__main__", alter_sys=True)
