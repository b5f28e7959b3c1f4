"""Run a command, and write its seconds and peak bytes to a file: `stopwatch.py FILE COMMAND...`.

A child's peak memory begins at its parent's, so the parent must be as small as this process.
"""

import os
import signal
import sys
import time

MAX_SECONDS = 600

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    began = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(MAX_SECONDS)
    _, status, usage = os.wait4(child, 0)
    with open(report, "w") as file:
        print(time.perf_counter() - began, 1024 * usage.ru_maxrss, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
