"""One run of a program under its supervisor: its clock, its suspension and how it ended."""

import asyncio
import os
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from fliplog.host.programs.activity import ProcessInfo, descendants
from fliplog.host.programs.errors import HostingError, ProgramError, excerpt
from fliplog.host.programs.stopwatch import QUICK_SECONDS, ProgramStopwatch
from fliplog.host.programs.supervisor_main import MAX_PROCESSES, MAX_THREADS, RESUME, SUSPEND
from fliplog.host.programs.supervisors import Program, Supervisor, SupervisorPool

_TICK_SECONDS, _MAX_TICK_SECONDS = 0.005, 0.02
_SUPERVISOR_SECONDS = 60


class TimeLimitError(Exception):
    """A program has used more than the time that its clock was started with."""


class ProgramRun:
    """One run of a program. It is killed with all its children at `stop`, or when the host dies.

    `outcome` is its exit status, or the fault that ended it. `is_blocked_by_host` says whether the
    program waits for the host to read or write, which costs it no time. With a `pool`, the program
    is suspended within milliseconds whenever its clock is stopped.
    """

    def __init__(
        self,
        program: Program,
        streams: Sequence[int],
        is_blocked_by_host: Callable[[], bool],
        pool: SupervisorPool | None = None,
        writable: Path | None = None,
    ) -> None:
        self.outcome: int | ProgramError | None = None
        self._program, self._is_blocked_by_host, self._is_hosted = (
            program,
            is_blocked_by_host,
            pool is not None,
        )
        self._loop = asyncio.get_running_loop()
        self._waiter: asyncio.Future[None] | None = None
        self._tick: asyncio.TimerHandle | None = None
        self._stopwatch: ProgramStopwatch | None = None
        self._limit: float | None = None
        self._is_running, self._is_suspended, self._changed_at = False, False, 0.0
        try:
            with ExitStack() as undo:
                self._supervisor = pool.take(program) if pool else Supervisor(program, writable)
                undo.callback(pool.release if pool else Supervisor.close, self._supervisor)
                self._socket = undo.enter_context(self._supervisor.start(streams))
                self._loop.add_reader(self._socket.fileno(), self._on_report)
                undo.callback(self._loop.remove_reader, self._socket.fileno())
                self._undo = undo.pop_all()
        except OSError as error:
            raise HostingError(f"could not be started: {error.strerror or error}") from None

    def stop(self) -> None:
        """Kill the program and all that it started. Safe at any time."""
        if self.outcome is None:
            self.outcome = ProgramError("crashed", "was stopped")
        self._stop_ticking()
        self._limit, self._is_hosted = None, False
        self._undo.close()
        self.wake()

    def processes(self) -> list[ProcessInfo]:
        return descendants(self._supervisor.pid) if self._stopwatch else []

    async def start_clock(self, limit: float) -> None:
        """Let the program run for `limit` seconds of its own time. Raises ProgramError."""
        if self._is_suspended:
            self._is_suspended = self._is_running = False
            self._send_order(RESUME)
        if not self._is_running:
            await self._until_running()
        self._stopwatch = self._stopwatch or ProgramStopwatch(self._supervisor.pid)
        self._stopwatch.start()
        self._limit, self._changed_at = limit, time.monotonic()
        self._tick = self._tick or self._loop.call_later(_TICK_SECONDS, self._on_tick)

    def stop_clock(self) -> float:
        """Stop the clock, and return the seconds to charge since `start_clock`."""
        if self._limit is None or self._stopwatch is None:
            return 0.0
        seconds, began = self._stopwatch.stop(), self._changed_at
        self._limit, self._changed_at = None, time.monotonic()
        if self._changed_at - began > _MAX_TICK_SECONDS:
            self._suspend()
        return seconds

    @property
    def is_awaited(self) -> bool:
        return self._waiter is not None

    async def wait(self) -> None:
        """Wait for `wake`, or for the program's end. Raises TimeLimitError."""
        self._waiter = self._loop.create_future()
        try:
            if not self._is_out_of_time():
                await self._waiter
        finally:
            self._waiter = None
        if self._is_out_of_time():
            raise TimeLimitError

    async def pause(self, seconds: float) -> None:
        """Like `wait`, but return after `seconds` at the latest."""
        timer = self._loop.call_later(seconds, self.wake)
        try:
            await self.wait()
        finally:
            timer.cancel()

    def wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def _is_out_of_time(self) -> bool:
        limit, stopwatch = self._limit, self._stopwatch
        return limit is not None and stopwatch is not None and stopwatch.seconds > limit

    async def _until_running(self) -> None:
        # Counting pauses, and not seconds, keeps a stall of ours from blaming the supervisor.
        for _ in range(_SUPERVISOR_SECONDS):
            if self._is_running:
                return
            if isinstance(self.outcome, ProgramError):
                raise self.outcome
            await self.pause(1)
        raise HostingError(f"did not get to run within {_SUPERVISOR_SECONDS} s")

    def _on_tick(self) -> None:
        passed, self._tick = time.monotonic() - self._changed_at, None
        if self._limit is None and passed >= _TICK_SECONDS:
            self._suspend()
            return
        if self._limit is not None and self._stopwatch and passed > QUICK_SECONDS:
            self._stopwatch.sample(self._is_blocked_by_host)
            if self._is_out_of_time():
                self.wake()
        pause = min(_MAX_TICK_SECONDS, max(_TICK_SECONDS, passed / 20))
        self._tick = self._loop.call_later(pause, self._on_tick)

    def _stop_ticking(self) -> None:
        if self._tick:
            self._tick.cancel()
        self._tick = None

    def _suspend(self) -> None:
        self._stop_ticking()  # A tick that came amid the resumption would suspend it again.
        if self._is_hosted and self._is_running and not self._is_suspended:
            self._is_suspended = True
            self._send_order(SUSPEND)

    def _send_order(self, order: bytes) -> None:
        try:
            self._socket.send(order)
        except OSError:
            self._is_running = True  # The supervisor has ended the run, and its report says why.

    def _on_report(self) -> None:
        try:
            reports = self._socket.recv(256).decode().splitlines()
        except BlockingIOError:
            return
        except OSError:
            reports = []
        if not reports:
            self._loop.remove_reader(self._socket.fileno())
            self._on_supervisor_gone()
        for report in reports:
            if report == "running":
                self._is_running = True
            else:
                self.outcome = _outcome(report, self._program)
        self.wake()

    def _on_supervisor_gone(self) -> None:
        if self._stopwatch or self._is_running:
            self._is_running = True
            if self.outcome is None:
                self.outcome = ProgramError("crashed", "was killed together with its supervisor")
        elif self.outcome is None:
            what = "sandbox" if self._program.sandbox else "supervisor"
            self.outcome = HostingError(f"could not be started: its {what} failed")


def _outcome(report: str, program: Program) -> int | ProgramError:
    word, _, number = report.partition(" ")
    if word == "status":
        return int(number)
    if word == "errno":
        where = " in the sandbox" if program.sandbox else ""
        cause = f"{excerpt(str(program.command[0]))}: {os.strerror(int(number))}{where}"
        return ProgramError("not_started", f"could not be started: {cause}")
    if word == "memory" and program.sandbox:
        what = f"used more than its limit of {program.sandbox.memory_mb} MB of memory"
        return ProgramError("out_of_memory", what)
    limit = f"the limit is {MAX_PROCESSES}, with {MAX_THREADS} threads in all"
    return ProgramError("crashed", f"started too many processes or threads: {limit}")
