"""A full disk: a small file system where we may mount one, or else a limit on file size."""

import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.servers import require


@contextmanager
def small_disk(folder):
    """Gives `fill(pid)`: within its block that process finds no room in the folder."""
    mount = [require("mount"), "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        yield no_room
        return
    try:
        yield lambda _pid: _filled(folder / "ballast")
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(ballast):
    with pytest.raises(OSError, match="No space left"):
        ballast.write_bytes(bytes(17 << 20))
    yield
    ballast.unlink()


@contextmanager
def no_room(*pids):
    """Every write of these processes to any file fails."""
    for pid in pids:
        _limit_files(pid, "0")
    try:
        yield
    finally:
        for pid in pids:
            _limit_files(pid, "unlimited")


def _limit_files(pid, size):
    """Done as the process's owner, who needs no privilege for it. It may have ended already."""
    command = [require("prlimit", "util-linux"), f"--pid={pid}", f"--fsize={size}:"]
    process = Path(f"/proc/{pid}")
    with suppress(FileNotFoundError):
        owner = process.stat()
        done = subprocess.run(command, user=owner.st_uid, group=owner.st_gid, capture_output=True)
        assert done.returncode == 0 or not process.exists(), done.stderr
