"""Programs' command lines, and the supervisors that run them: see `supervisor_main.py`."""

import os
import socket
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fliplog.host.programs import supervisor_main
from fliplog.host.programs.activity import first_pid_below_bwrap
from fliplog.host.programs.sandbox.bubblewrap import NOBODY, Sandbox, sandboxed_command
from fliplog.host.programs.sandbox.mounts import PYTHON
from fliplog.runtime import numpy_threads

MAX_IDLE_SUPERVISORS = 64
_STOP_SECONDS = 5


@dataclass(frozen=True)
class Program:
    """A command line. `env` replaces our environment; either way no FLIPLOG_* is passed on.

    In a `sandbox` it sees of the user's files only its `own`, by default all of `cwd`, and those
    that are `shared`, read-only. Of `env` it gets only what it would not have inherited from us.
    """

    command: Sequence[str]
    env: Mapping[str, str] | None = None
    cwd: Path | None = None
    sandbox: Sandbox | None = None
    shared: Sequence[Path] = ()
    own: Sequence[Path] | None = None

    def environment(self) -> dict[str, str]:
        given = os.environ if self.env is None else self.env
        return {
            name: value
            for name, value in given.items()
            if not name.upper().startswith("FLIPLOG_") and name != numpy_threads.VARIABLE
        }


class Supervisor:
    """The host's handle on a supervisor process, which is in the program's sandbox if it has one.

    It ends with all that it runs at `close`, or when the host dies in any way. Starting one may
    raise OSError.
    """

    def __init__(self, program: Program, writable: Path | None = None) -> None:
        self.program, self.has_ended = program, False
        command, env = list(map(str, program.command)), program.environment()
        with ExitStack() as undo:
            if program.sandbox:
                own = [program.cwd] if program.cwd and program.own is None else program.own or ()
                command = sandboxed_command(
                    program.sandbox,
                    command,
                    undo,
                    env={key: value for key, value in env.items() if os.environ.get(key) != value},
                    cwd=program.cwd,
                    own=own,
                    shared=program.shared,
                    writable=writable,
                )
            else:
                command = [str(PYTHON), "-I", "-S", supervisor_main.__file__, "0", *command]
            self._socket, theirs = map(undo.enter_context, socket.socketpair())
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={} if program.sandbox else env,
                cwd=program.cwd,
                start_new_session=True,
            )
            theirs.close()
            self._socket.setblocking(False)
            self._undo = undo.pop_all()

    @cached_property
    def pid(self) -> int:
        """The process whose descendants are the program. Ask only once a run has started."""
        return (
            first_pid_below_bwrap(self._process.pid) if self.program.sandbox else self._process.pid
        )

    def start(self, streams: Sequence[int]) -> socket.socket:
        """Start a run on these three streams. It lasts until the returned socket is closed."""
        if self.program.sandbox and os.geteuid() == 0:
            for stream in streams[1:]:  # Or the program could not open /dev/stderr.
                os.fchown(stream, NOBODY, NOBODY)
        ours, theirs = socket.socketpair()
        with theirs, suppress(ConnectionError):  # If it has died, the run's socket says so.
            socket.send_fds(self._socket, [b"s"], [*streams, theirs.fileno()])
        ours.setblocking(False)
        return ours

    def take_if_free(self) -> bool:
        """Whether it has cleaned up after its last run. This is true only once for each run."""
        try:
            self.has_ended = not self._socket.recv(1)
        except BlockingIOError:
            return False
        return not self.has_ended

    def request_exit(self) -> None:
        """Tell it to end, which it does once any run's socket is closed too."""
        self._socket.close()

    def close(self) -> None:
        """End it, and wait until its processes have gone."""
        self.request_exit()
        try:
            self._process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._undo.close()


class SupervisorPool:
    """Idle supervisors, kept for their program's next game because a sandbox is slow to start."""

    def __init__(self, max_idle: int = MAX_IDLE_SUPERVISORS) -> None:
        self._max_idle = max_idle
        self._idle: list[Supervisor] = []

    def take(self, program: Program) -> Supervisor:
        for supervisor in [each for each in self._idle if each.program is program]:
            if supervisor.take_if_free():
                self._idle.remove(supervisor)
                return supervisor
            if supervisor.has_ended:
                self._idle.remove(supervisor)
                supervisor.close()
        return Supervisor(program)

    def release(self, supervisor: Supervisor) -> None:
        self._idle.append(supervisor)
        if len(self._idle) > self._max_idle:
            self._idle.pop(0).close()

    def close(self) -> None:
        for supervisor in self._idle:
            supervisor.request_exit()
        while self._idle:
            self._idle.pop().close()
