import os
import subprocess
import sys

PROGRAM = """
import os
from fliplog.runtime import numpy_threads
before = dict(os.environ)
numpy_threads.use_one_thread()
import numpy
from fliplog.host.programs.supervisors import Program
print(len(os.listdir("/proc/self/task")), Program(["true"]).environment() == before)
"""


def test_numpy_starts_no_thread_and_hosted_programs_are_left_their_own_choice():
    env = {"PATH": os.environ["PATH"]}
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], env=env, text=True)
    assert printed.split() == ["1", "True"]
