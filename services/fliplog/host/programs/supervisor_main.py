"""The supervisor: a process that starts one program again and again, and leaves nothing of it.

It runs as a script, also as process 1 of a sandbox, so it imports nothing of Fliplog's. Its
arguments are the bytes of memory allowed in a sandbox (0 outside one) and the program's command.

Its standard input is a socket to the host, on which it writes a byte whenever it is free. For each
run the host sends four descriptors there: the program's three streams, and a socket for that run.
On that one the host writes SUSPEND or RESUME, and reads lines: `running` after the start and after
each RESUME, and `status N`, `errno N`, `memory` or `processes` for the end. When the host closes
it, or dies, every process of the run is killed.
"""

import ctypes
import os
import resource
import select
import signal
import socket
import struct
import sys
from contextlib import suppress

MAX_PROCESSES = 64
MAX_THREADS = 256
MAX_OPEN_FILES = 256
SCRATCH_FOLDERS = ("/tmp", "/dev/shm")
SCRATCH_BYTES = 32 << 20
SUSPEND, RESUME = b"s", b"r"

_POLL_SECONDS = 0.05
_BYTES_PER_INODE = 1024
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER = 4, 22, 36
_SECCOMP_MODE_FILTER = 2
_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# Each system call's number on those two architectures.
_PRLIMIT = (302, 261)
_FORBIDDEN_CALLS = {
    # Memory that would belong to no process, and so escape the count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "io_uring_setup": (425, 425),
    # The user's keyring, which no namespace hides.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Ways to starve this process of its time.
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
}


class SupervisedProgram:
    """One run of the program, from its start until the host closes the run's socket."""

    def __init__(self, host: int, memory: int) -> None:
        self._host, self._memory = host, memory
        self._program, self._is_alive = 0, False

    def start(self, command: list[str], streams: list[int]) -> None:
        try:
            self._program = os.posix_spawnp(
                command[0],
                command,
                os.environ,
                file_actions=[(os.POSIX_SPAWN_DUP2, fd, to) for to, fd in enumerate(streams)],
                setpgroup=0,
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these two.
            )
            self._is_alive = True
            self._report("running")
        except OSError as error:
            self._report(f"errno {error.errno}")
        for fd in streams:
            os.close(fd)

    def watch(self, child_ended: int) -> None:
        """Obey the host and enforce the limits, until the host has gone or a limit is passed."""
        orders = b""
        while True:
            is_limited = self._memory and not orders.endswith(SUSPEND)
            pause = _POLL_SECONDS if is_limited else 20 * _POLL_SECONDS
            ready = select.select([self._host, child_ended], [], [], pause)[0]
            if self._host in ready:
                if not (orders := os.read(self._host, 64)):
                    return None
                self._signal(signal.SIGSTOP if orders.endswith(SUSPEND) else signal.SIGCONT)
                if orders.endswith(RESUME):
                    self._report("running")
            if self._memory and (limit := _exceeded_limit(self._memory)):
                return self._report(limit)
            if child_ended in ready:
                os.read(child_ended, 4096)
                self._reap()

    def kill(self) -> None:
        """Kill and collect every process of the run. Orphans have become our children."""
        if self._is_alive:  # Most runs have only this process, and need no search for others.
            os.kill(self._program, signal.SIGKILL)
            os.waitpid(self._program, 0)
        with suppress(OSError):
            if self._program:
                os.killpg(self._program, signal.SIGKILL)
        with suppress(ChildProcessError):
            while True:
                if not os.waitpid(-1, os.WNOHANG)[0]:
                    self._signal(signal.SIGKILL)
                    os.wait()

    def _signal(self, number: int) -> None:
        if self._memory:
            targets = [-1]  # All in the sandbox but us.
        else:
            targets = [-self._program, *_descendants(os.getpid())] if self._program else []
        for target in targets:
            with suppress(OSError):
                os.kill(target, number)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self._program:
                    self._is_alive = False
                    self._report(f"status {os.waitstatus_to_exitcode(ended[1])}")

    def _report(self, line: str) -> None:
        with suppress(OSError):
            os.write(self._host, f"{line}\n".encode())


def main() -> None:
    host, memory, command = socket.socket(fileno=0), int(sys.argv[1]), sys.argv[2:]
    if memory:
        _restrict()
    elif sys.platform == "linux":
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    child_ended, wake = os.pipe()
    for end in (child_ended, wake):
        os.set_blocking(end, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    unused = _scratch_in_use() if memory else None
    with suppress(ConnectionError):
        while descriptors := socket.recv_fds(host, 1, 4)[1]:
            for fd in descriptors:
                os.set_inheritable(fd, False)
            *streams, run_socket = descriptors
            run = SupervisedProgram(run_socket, memory)
            try:
                run.start(command, streams)
                with suppress(ConnectionError):
                    run.watch(child_ended)
            finally:
                run.kill()
                with suppress(BlockingIOError):
                    os.read(child_ended, 4096)
                os.close(run_socket)
            if memory and _scratch_in_use() != unused:
                return  # The next run must not find these files, so it gets a new sandbox.
            host.send(b"f")


def _descendants(pid: int) -> list[int]:
    found = []
    for thread in _threads(str(pid)):
        with suppress(OSError), open(f"{thread}/children", "rb") as children:
            for child in map(int, children.read().split()):
                found += [child, *_descendants(child)]
    return found


def _restrict() -> None:
    """Put on ourselves the sandbox's limits, which the program inherits."""
    # The program has our user id. It must not trace us, and process 1 gets no unhandled signal.
    _prctl(_PR_SET_DUMPABLE, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for kind, wanted in (
        (resource.RLIMIT_NPROC, MAX_THREADS + 16),  # A little over, so that we see it passed.
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_FSIZE, SCRATCH_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))
    os.umask(0o022)
    if (machine := os.uname().machine) in _AUDIT_ARCH:
        _forbid_calls(machine)


def _forbid_calls(machine: str) -> None:
    """Install a seccomp filter: the forbidden calls, and any of another ABI, fail with ENOSYS.

    So does `prlimit` on another process, by which a program could cripple us.
    """
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    refuse, allow = (give, 0, 0, 0x50000 | 38), (give, 0, 0, 0x7FFF0000)
    column = list(_AUDIT_ARCH).index(machine)
    steps = [(load, 0, 0, 4), (if_equal, 1, 0, _AUDIT_ARCH[machine]), refuse]
    steps += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]
    for numbers in _FORBIDDEN_CALLS.values():
        steps += [(if_equal, 0, 1, numbers[column]), refuse]
    steps += [(if_equal, 0, 3, _PRLIMIT[column]), (load, 0, 0, 16), (if_equal, 1, 0, 0), refuse]
    steps.append(allow)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))


def _prctl(option: int, first: int, second: int = 0) -> None:
    arguments = map(ctypes.c_ulong, (first, second, 0, 0))
    if ctypes.CDLL(None, use_errno=True).prctl(option, *arguments):
        raise OSError(ctypes.get_errno(), "prctl failed")


def _scratch_in_use() -> int:
    """The number of files and folders in the scratch space."""
    return sum(each.f_files - each.f_ffree for each in map(os.statvfs, SCRATCH_FOLDERS))


def _exceeded_limit(memory: int) -> str | None:
    processes = [name for name in os.listdir("/proc") if name.isdigit() and name != "1"]
    threads = [_threads(process) for process in processes]
    if len(processes) > MAX_PROCESSES or sum(map(len, threads)) > MAX_THREADS:
        return "processes"
    room = memory - _scratch_in_use() * _BYTES_PER_INODE
    if sum(map(_resident, threads)) > room and sum(map(_proportional, threads)) > room:
        return "memory"
    return None


def _resident(threads: list[str]) -> int:
    """A process's memory, quickly: a page shared with a forked child counts in full for each."""
    return _size(threads, "status", "RssAnon", "RssShmem", "VmSwap", "VmPTE")


def _proportional(threads: list[str]) -> int:
    """A process's memory with shared pages divided among their users, if it lets us see that."""
    share = _size(threads, "smaps_rollup", "Pss_Anon", "Pss_Shmem", "SwapPss")
    return share + _size(threads, "status", "VmPTE") if share else _resident(threads)


def _threads(process: str) -> list[str]:
    try:
        return [f"/proc/{process}/task/{name}" for name in os.listdir(f"/proc/{process}/task")]
    except OSError:
        return []  # It has ended meanwhile.


def _size(threads: list[str], file: str, *fields: str) -> int:
    """The bytes in these fields of a process's /proc file, from any thread that is still alive."""
    for thread in threads:
        try:
            with open(f"{thread}/{file}", "rb") as lines:
                pairs = [line.partition(b":") for line in lines]
        except OSError:
            continue
        sizes = [int(size.split()[0]) for name, _, size in pairs if name.decode() in fields]
        if sizes:
            return sum(sizes) << 10
    return 0


if __name__ == "__main__":
    main()
    os._exit(0)  # The host waits for this, and we have nothing to flush.
