"""A bubblewrap sandbox for one program: its command line, and whether it works here."""

import errno
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.host.programs import supervisor_main
from fliplog.host.programs.errors import excerpt
from fliplog.host.programs.sandbox.mounts import PYTHON, Mount, arrange_mounts, private_paths
from fliplog.host.programs.supervisor_main import SCRATCH_BYTES, SCRATCH_FOLDERS

DEFAULT_MEMORY_MB = 1024
NOBODY = 65534
SANDBOX_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/games"

_ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-net", "--unshare-uts"),
    *("--unshare-cgroup-try", "--disable-userns", "--cap-drop", "ALL", "--hostname", "sandbox"),
    *("--new-session", "--die-with-parent", "--as-pid-1"),
)
_ENVIRONMENT = {
    "PATH": SANDBOX_PATH,
    "HOME": "/tmp",
    "TMPDIR": "/tmp",
    "LANG": "C.UTF-8",
}
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_CONTAINER_MARKER_FILES = (Path("/.dockerenv"), Path("/run/.containerenv"))
_CHECK_SECONDS = 30


@dataclass(frozen=True)
class Sandbox:
    """A sandbox's settings. `hidden` paths stay out of sight even inside a visible folder."""

    memory_mb: int = DEFAULT_MEMORY_MB
    hidden: Sequence[Path] = ()


def sandboxed_command(
    sandbox: Sandbox,
    command: Sequence[str],
    undo: ExitStack,
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    own: Sequence[Path] = (),
    shared: Sequence[Path] = (),
    writable: Path | None = None,
) -> list[str]:
    """The command line of a sandbox whose first process is the supervisor of `command`.

    The program sees `own` and `shared` read-only, and may change `writable`. What the sandbox
    needs is released by `undo`, which must outlast its process.
    """
    users = _users_mounts([*own, *shared], writable)
    mounts, launcher = arrange_mounts(users, sandbox.hidden), list[str]()
    if os.geteuid() == 0:
        launcher, mounts = _as_nobody(mounts, users, own, undo)
    folder = os.path.abspath(cwd or "/tmp")
    words = [*launcher, _find("bwrap"), *_ISOLATION, *_file_options(mounts, folder)]
    for name, value in {**_ENVIRONMENT, **(env or {})}.items():
        words += ["--setenv", name, value]
    words += ["--chdir", folder, "--", str(PYTHON), "-I", "-S"]
    words += ["-c", Path(supervisor_main.__file__).read_text(), str(sandbox.memory_mb << 20)]
    return [*words, *command]


def check_sandbox() -> None:
    """Try an empty sandbox. If it cannot work here, a UsageError says why and what to do."""
    if not sys.platform.startswith("linux"):
        raise UsageError("The sandbox needs Linux. Use a Linux machine or virtual machine.")
    if not shutil.which("bwrap"):
        raise UsageError(
            "The sandbox needs bubblewrap, and bwrap is not on the PATH. "
            "Install it: sudo apt install bubblewrap, or sudo dnf install bubblewrap."
        )
    with ExitStack() as undo:
        try:
            ours, theirs = map(undo.enter_context, socket.socketpair())
            ours.close()  # So the supervisor sets itself up, and ends.
            trial = subprocess.run(
                sandboxed_command(Sandbox(), ["true"], undo),
                stdin=theirs.fileno(),
                capture_output=True,
                env={},
                timeout=_CHECK_SECONDS,
                check=False,
            )
            if trial.returncode == 0:
                return
            said = trial.stderr.decode(errors="replace").strip()
            said = said or f"a trial ended with status {trial.returncode}"
        except OSError as error:
            said = str(error)
        except subprocess.TimeoutExpired:
            said = f"it did not start within {_CHECK_SECONDS} seconds"
    cause = excerpt(said.splitlines()[-1], 300)
    raise UsageError(f"The sandbox cannot start here ({cause}). {_advice(said)}")


def may_show(folder: Path) -> bool:
    """Whether a folder may be mounted: it is not itself /, /tmp, the home or the arena's data."""
    return folder.resolve() not in (Path("/"), Path("/tmp"), *private_paths())


def check_folder(folder: Path) -> None:
    """Raise UsageError unless a sandbox `may_show` a folder."""
    if not may_show(folder):
        raise UsageError(
            f"The sandbox would show all of {folder}. Give the program a folder of its own."
        )


def _advice(said: str) -> str:
    if "Unknown option" in said:
        return "Install bubblewrap 0.8 or newer."
    if "execvp" in said and os.geteuid() == 0:
        return "Under root it runs as the user nobody, who must be able to run bwrap and Python."
    if any(mark.exists() for mark in _CONTAINER_MARKER_FILES):
        return (
            "Docker's default profile forbids the namespaces that it needs. Run outside the "
            "container, or as an ordinary user in one started with --security-opt "
            "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
            "systempaths=unconfined."
        )
    if _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1":
        return (
            "AppArmor restricts user namespaces, as on Ubuntu 24.04. Put the line `abi <abi/4.0>, "
            "profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }` in "
            "/etc/apparmor.d/bwrap, and run: sudo apparmor_parser -r /etc/apparmor.d/bwrap"
        )
    return (
        "It needs user namespaces: the sysctl settings user.max_user_namespaces and, where it "
        "exists, kernel.unprivileged_userns_clone must be above 0."
    )


def _find(program: str) -> str:
    if path := shutil.which(program):
        return os.path.realpath(path)  # A link to it may lie in a folder that the sandbox hides.
    raise FileNotFoundError(errno.ENOENT, f"the sandbox needs {program}, which is not installed")


def _users_mounts(shown: Sequence[Path], writable: Path | None) -> list[Mount]:
    options = {Path(os.path.abspath(path)): "--ro-bind" for path in shown}
    if writable:
        options[Path(os.path.abspath(writable))] = "--bind"
    for path in options:
        try:
            check_folder(path)
        except UsageError as error:
            raise PermissionError(errno.EACCES, str(error)) from None
    return [Mount(option, path, path.resolve(strict=True)) for path, option in options.items()]


def _file_options(mounts: Sequence[Mount], cwd: str) -> list[str]:
    options = ["--proc", "/proc", "--dev", "/dev"]
    for folder in SCRATCH_FOLDERS:
        options += ["--size", str(SCRATCH_BYTES), "--tmpfs", folder]
    for mount in mounts:
        # bubblewrap would make the folders above a mount private, and some programs walk them.
        options += ["--dir", str(mount.path.parent), mount.option]
        options += [str(path) for path in (mount.source, mount.path) if path]
    options += ["--dir", cwd]
    covers = [str(mount.path) for mount in mounts if mount.option == "--tmpfs"]
    for path in (*covers, "/proc", "/dev", "/"):
        options += ["--remount-ro", path]
    return options


def _as_nobody(
    mounts: Sequence[Mount], users: Sequence[Mount], own: Sequence[Path], undo: ExitStack
) -> tuple[list[str], list[Mount]]:
    """A command that drops from root to the user `nobody`, and the mounts as that user sees them.

    Root, even with no capabilities, is exempt from RLIMIT_NPROC and owns the files of /dev. The
    user `nobody` cannot pass through a folder such as /root, so an outer bubblewrap first puts each
    source under a /tmp of its own. Any of the `users` files that it could not read are copied.
    """
    launcher, moved = [_find("bwrap"), "--dev-bind", "/", "/", "--tmpfs", "/tmp"], []
    for number, mount in enumerate(mounts):
        if not (source := mount.source) or mount.option == "--symlink":
            moved.append(mount)
            continue
        if mount.option == "--bind":
            _chown_tree(source, NOBODY, NOBODY, undo)
        elif mount in users:
            # A shared folder may be all of Python's libraries: too many to look at for each run.
            paths = _tree(source) if source in map(Path.resolve, own) else [source]
            if not all(map(_is_public, paths)):
                source = _copy_for_nobody(source, undo)
        launcher += ["--bind", str(source), f"/tmp/{number}"]
        moved.append(replace(mount, source=Path(f"/tmp/{number}")))
    drop = [_find("setpriv"), f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return [*launcher, "--", *drop, "--"], moved


def _tree(top: Path) -> Iterator[Path]:
    """A path and all below it, following no link."""
    yield top
    for folder, folders, files in os.walk(top):
        yield from (Path(folder, name) for name in (*folders, *files))


def _is_public(path: Path) -> bool:
    """Whether others may read and run it as its owner may."""
    mode = path.lstat().st_mode
    return (mode >> 6) & 0o5 == mode & 0o5


def _chown_tree(top: Path, user: int, group: int, undo: ExitStack | None = None) -> None:
    """Change a tree's owner, until `undo` changes it back."""
    if undo:
        before = top.stat()
        undo.callback(_chown_tree, top, before.st_uid, before.st_gid)
    for path in _tree(top):
        os.lchown(path, user, group)


def _copy_for_nobody(source: Path, undo: ExitStack) -> Path:
    copy = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="fliplog-")), "copy")
    if source.is_dir():
        shutil.copytree(source, copy, symlinks=True)
    else:
        shutil.copy(source, copy)
    _chown_tree(copy, NOBODY, NOBODY)
    return copy
