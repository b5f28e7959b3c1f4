"""A long-running child process that logs to a file and never outlives its parent."""

import contextlib
import os
import random
import re
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Self

from deploy.stack.programs import StackError, tail

HOST = "127.0.0.1"

# `read` returns when the parent's end of the pipe closes, however the parent died. Linux's
# parent-death signal would not do: it fires when the starting *thread* ends.
WATCHDOG = 'read -r _; kill -s "$1" -- "-$2"'


# Below the range from which Linux and macOS give ports to outgoing connections.
_PORTS = range(20_000, 32_000)
_reservations: list[socket.socket] = []


def free_port(preferred: int = 0) -> int:
    """A loopback port for a server: the preferred one if it is free.

    No other call, in any process, gives the same port while this process lives. The reservation
    is a UDP socket on the same number, which leaves the TCP port for the server to take.
    """
    for port in filter(None, (preferred, *random.SystemRandom().sample(_PORTS, 200))):
        reservation = socket.socket(type=socket.SOCK_DGRAM)
        try:
            reservation.bind((HOST, port))
            socket.create_server((HOST, port)).close()
        except OSError:
            reservation.close()
        else:
            _reservations.append(reservation)
            return port
    raise StackError(f"found no free port from {_PORTS.start} to {_PORTS.stop}")


class Process(ABC):
    """A child process that can be stopped, crashed and restarted. `with` starts and stops it."""

    READY: ClassVar[str]
    """A pattern that the log matches once the process is serving."""
    STOP: ClassVar[signal.Signals] = signal.SIGTERM
    CRASH: ClassVar[signal.Signals] = signal.SIGKILL

    def __init__(self, name: str, log_path: Path) -> None:
        self.name = name
        self.log_path = log_path
        self.env: dict[str, str] = {}
        """Variables that are laid over the environment, from the next start on."""
        self._child: subprocess.Popen[bytes] | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    @abstractmethod
    def _launch(self) -> None:
        """Prepare whatever the process needs, then `_spawn` it."""

    def start(self, *, wait: bool = True) -> Self:
        """Start unless already running, and by default return only when it is ready."""
        if not self.running:
            self.kill()
            self.log_path.parent.mkdir(parents=True, exist_ok=True)
            self._launch()
        if wait:
            try:
                self.wait_ready()
            except BaseException:
                self.kill()
                raise
        return self

    def wait_ready(self, timeout: float = 120) -> None:
        """Wait for this run, not an earlier one, to log that it is ready."""
        deadline = time.monotonic() + timeout
        while True:
            running = self.running
            output = self.log_path.read_bytes()[self._log_start :].decode(errors="replace")
            if re.search(self.READY, output):
                return
            if not running or time.monotonic() > deadline:
                fate = f"was not ready in {timeout:g} s" if running else "ended before it was ready"
                raise StackError(f"{self.name} {fate}. From {self.log_path}:\n{tail(output)}")
            time.sleep(0.02)

    def stop(self, timeout: float = 30) -> int | None:
        """Ask for a clean shutdown, and give the exit status. Kills what is left at the timeout."""
        if self._child and self.running:
            self._child.send_signal(self.STOP)
            self.resume()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(timeout)
        self.kill()
        return self.returncode

    def kill(self) -> None:
        """Crash the process and its children, with no chance to tidy up."""
        if self._child and self._watchdog:
            self._signal_group(self.CRASH)
            self.resume()
            self._child.wait()
            self._watchdog.kill()
            self._watchdog.communicate()
            self._watchdog = None

    def restart(self) -> Self:
        """Stop if running, then start again with the same settings and data."""
        self.stop()
        return self.start()

    def pause(self) -> None:
        self._signal_group(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal_group(signal.SIGCONT)

    def log(self) -> str:
        """Standard output and error of every run so far."""
        return self.log_path.read_text(encoding="utf-8", errors="replace")

    @property
    def pid(self) -> int:
        if self._child is None:
            raise StackError(f"{self.name} has not been started")
        return self._child.pid

    @property
    def returncode(self) -> int | None:
        return self._child.poll() if self._child else None

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _spawn(self, *command: str | Path, **options: Any) -> None:
        options["env"] = {**options.get("env", os.environ), **self.env}
        # A session of its own keeps Ctrl-C away, so that the parent decides the order of stopping.
        with self.log_path.open("ab") as log:
            self._log_start = log.tell()
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", WATCHDOG, "-", self.CRASH.name.removeprefix("SIG"), str(self.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def _signal_group(self, number: signal.Signals) -> None:
        if self._watchdog:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, number)
