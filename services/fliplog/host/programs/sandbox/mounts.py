"""The files that a sandboxed program sees, and those that are hidden from it."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from fliplog.runtime.output_files import arena_files
from fliplog.runtime.settings import load_settings

PYTHON = Path(sys.executable).resolve()
PACKAGES = Path(msgspec.__file__).parents[1]
"""Where our dependencies are. After `pip install --user`, that is not under Python's prefix."""

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ETC = ("alternatives", "ld.so.cache", "localtime", "java-*-openjdk")
_NEVER_HIDDEN = ("bin", "sbin", "games", "include", "lib", "lib64", "libexec", "local", "share")


@dataclass(frozen=True)
class Mount:
    """One path in the sandbox: bubblewrap's option for it, and what is put there."""

    option: str
    path: Path
    source: Path | None = None


def private_paths() -> list[Path]:
    """What is hidden wherever it lies: the user's home, and the arena's data and keys."""
    settings = load_settings()
    homes = (Path(os.path.expanduser(path)).resolve() for path in ("~", str(settings.home)))
    return [*homes, *arena_files(settings)]


def system_mounts() -> list[Mount]:
    """The system's programs and libraries, and our Python with its packages."""
    paths = [Path(name) for name in _SYSTEM]
    paths += [path for pattern in _ETC for path in Path("/etc").glob(pattern)]
    python = [PYTHON, PACKAGES, Path(sys.prefix, "pyvenv.cfg")]
    for prefix in (Path(sys.base_prefix).resolve(), Path(sys.base_prefix), Path(sys.prefix)):
        python += [prefix / "lib", prefix / "lib64"]
    mounts = [
        Mount("--ro-bind", path, path.resolve())
        for path in dict.fromkeys([*paths, *python])
        if path.exists()
    ]
    return [*mounts, Mount("--symlink", Path(sys.executable), PYTHON)]


def is_system_file(path: Path) -> bool:
    """Whether an absolute path lies in what every sandbox shows."""
    return any(map(path.is_relative_to, _system_paths()))


@cache
def _system_paths() -> list[Path]:
    return [mount.path for mount in system_mounts()]


def find_executable(name: str, cwd: Path) -> Path | None:
    """The file that a command's first word names. Our Python gets the path that sandboxes show."""
    if not (found := shutil.which(cwd / name if "/" in name else name)):
        return None
    path = Path(os.path.abspath(found))
    is_ours = path.parent == Path(sys.executable).parent and path.samefile(sys.executable)
    return Path(sys.executable) if is_ours else path


def arrange_mounts(own: Sequence[Mount], hidden: Iterable[Path]) -> list[Mount]:
    """All of a sandbox's mounts in order: the system's, its `own`, and those that hide files."""
    system = system_mounts()
    private = [*private_paths(), *(path.resolve() for path in hidden)]
    # A folder such as /usr/src/class is the user's although it lies among the system's.
    nearby = [Path.cwd(), *(mount.path.parent for mount in own[:1])]
    if ((checkout := Path(__file__).resolve().parents[5]) / "pyproject.toml").exists():
        nearby.append(checkout)
    needed = {Path("/usr", name) for name in _NEVER_HIDDEN}
    covers = _hiding_mounts(system, {*private, *nearby} - needed) + _hiding_mounts(own, private)
    mounts: list[Mount] = []
    for mount in sorted([*covers, *system, *own], key=lambda mount: len(mount.path.parts)):
        above = [each for each in mounts if mount.path.is_relative_to(each.path)]
        already_seen = above and above[-1].option != "--tmpfs"
        if not (mount in system and already_seen) and mount not in mounts:
            mounts.append(mount)
    return mounts


def _hiding_mounts(mounts: Iterable[Mount], private: Iterable[Path]) -> list[Mount]:
    """An empty folder or /dev/null over each private path that the mounts would show."""
    covers = []
    for mount in mounts:
        shown = [path for path in private if mount.source in path.parents]
        for path in shown:
            # A cover inside a covered folder would show that the file is there.
            if os.path.exists(path) and not any(folder in path.parents for folder in shown):
                place = mount.path / path.relative_to(mount.source or "")
                if path.is_dir():
                    covers.append(Mount("--tmpfs", place))
                else:
                    covers.append(Mount("--ro-bind", place, Path(os.devnull)))
    return covers
