"""The sandbox's first process: it starts the program, enforces its limits and says how it ended.

It runs inside the sandbox as process 1, from its source text, so it imports nothing of Fliplog's.
When it exits, the kernel kills everything else in the sandbox. Its arguments are a socket to the
host, the bytes of memory allowed, and the command. It exits when the host closes the socket, and
writes one report there: `status N`, `errno N`, `memory` or `processes`.
"""

import ctypes
import os
import resource
import select
import signal
import struct
import sys

MOST_PROCESSES = 64
MOST_THREADS = 256
MOST_OPEN_FILES = 256
SCRATCH_BYTES = 32 << 20

_POLL_SECONDS = 0.05
_BYTES_PER_INODE = 1024
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 4, 22, 2
_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# Each system call's number on those two architectures.
_FORBIDDEN_CALLS = {
    # Memory that would belong to no process, and so escape the count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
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


def main() -> None:
    host, memory, command = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    os.set_inheritable(host, False)
    # The program has our user id. It must not trace us, and process 1 gets no unhandled signal.
    _prctl(_PR_SET_DUMPABLE, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    if not (program := os.fork()):
        try:
            _restrict()
            os.execvp(command[0], command)
        except OSError as error:
            os.write(host, f"errno {error.errno}\n".encode())
        os._exit(127)
    while True:
        ready = select.select([host, woken], [], [], _POLL_SECONDS)[0]
        if host in ready:
            os._exit(0)
        if woken in ready:
            os.read(woken, 4096)
        if report := _limit_passed(memory) or _reap(program):
            os.write(host, f"{report}\n".encode())
            os._exit(0)


def _restrict() -> None:
    for kind, most in (
        (resource.RLIMIT_NPROC, MOST_THREADS + 16),  # A little over, so that we see it passed.
        (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
        (resource.RLIMIT_FSIZE, SCRATCH_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        limit = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(kind, (limit, limit))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.umask(0o022)
    if (machine := os.uname().machine) in _AUDIT_ARCH:
        _forbid_calls(machine)


def _forbid_calls(machine: str) -> None:
    """Install a seccomp filter: the forbidden calls, and any of another ABI, fail with ENOSYS."""
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    refuse, allow = (give, 0, 0, 0x50000 | 38), (give, 0, 0, 0x7FFF0000)
    steps = [(load, 0, 0, 4), (if_equal, 1, 0, _AUDIT_ARCH[machine]), refuse]
    steps += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]
    for numbers in _FORBIDDEN_CALLS.values():
        steps += [(if_equal, 0, 1, numbers[list(_AUDIT_ARCH).index(machine)]), refuse]
    steps.append(allow)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(header))


def _prctl(option: int, first: int, second: int = 0) -> None:
    arguments = map(ctypes.c_ulong, (first, second, 0, 0))
    if ctypes.CDLL(None, use_errno=True).prctl(option, *arguments):
        raise OSError(ctypes.get_errno(), "prctl failed")


def _reap(program: int) -> str | None:
    """Collect the program and any orphans that have ended. The report, once the program has."""
    while (ended := os.waitpid(-1, os.WNOHANG))[0]:
        if ended[0] == program:
            return f"status {os.waitstatus_to_exitcode(ended[1])}"
    return None


def _limit_passed(memory: int) -> str | None:
    processes = [name for name in os.listdir("/proc") if name.isdigit() and name != "1"]
    threads = [_threads(process) for process in processes]
    if len(processes) > MOST_PROCESSES or sum(map(len, threads)) > MOST_THREADS:
        return "processes"
    scratch = os.statvfs("/tmp")
    room = memory - (scratch.f_files - scratch.f_ffree) * _BYTES_PER_INODE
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
