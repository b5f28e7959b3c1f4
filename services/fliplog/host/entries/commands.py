"""Programs that are given as commands: which files are whose, and how each is started."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.host.entries.stored import CommandLine
from fliplog.host.programs.dialogues import DEFAULT_DEPTH
from fliplog.host.programs.digest import command_digest
from fliplog.host.programs.sandbox.bubblewrap import (
    DEFAULT_MEMORY_MB,
    SANDBOX_PATH,
    Sandbox,
    check_folder,
    check_sandbox,
    may_show,
)
from fliplog.host.programs.sandbox.mounts import find_executable, is_system_file
from fliplog.host.programs.seat import Entrant
from fliplog.host.programs.supervisors import Program

_SEPARATORS = re.compile(r"""[\s=:;&|<>()'"]+""")
_DOTTED_MODULE = re.compile(r"\w+(\.\w+)+")
_MODULE_SUFFIXES = ("", ".py", ".class")


def own_files(commands: Sequence[Sequence[str]], folder: Path) -> list[tuple[str, ...]]:
    """For each of the commands that run in one folder, the files that a sandbox shows it.

    A command sees the files that it names. It also sees the folders around them, up to the first
    that holds a file which only another command names.
    """
    named = [set(_named_paths(command, folder)) for command in commands]
    everyones, shown = set[Path]().union(*named), []
    for paths in named:
        others = everyones - paths
        closed = {above for path in others for above in (path, *path.parents)}
        own = {
            _widest_own_folder(path, folder, closed) for path in paths - closed if may_show(path)
        }
        shown.append(tuple(sorted(map(str, own))))
    return shown


def _named_paths(command: Sequence[str], folder: Path) -> Iterator[Path]:
    """The user's files that a command names, also after `=`, in a script or as a module."""
    words = {*command, *(part for word in command for part in _SEPARATORS.split(word))} - {""}
    words |= {word.replace(".", "/") for word in words if _DOTTED_MODULE.fullmatch(word)}
    for name in (word + suffix for word in words for suffix in _MODULE_SUFFIXES):
        path = Path(os.path.abspath(folder / name))
        is_plain = os.path.isfile(path) or os.path.isdir(path)
        if is_plain and (path.is_relative_to(folder) or not is_system_file(path)):
            yield path


def _widest_own_folder(path: Path, folder: Path, closed: set[Path]) -> Path:
    """The largest folder around a path that only its program uses, or else the path itself."""
    around: Iterable[Path] = [path.parent] if path.is_file() else []
    if path.parent != folder and path.is_relative_to(folder):
        around = (each for each in path.parents if folder in each.parents)
    for above in around:
        if above in closed or not may_show(above):
            break
        path = above
    return path


def entrant_of(command: CommandLine, sandbox: Sandbox | None, linked: Sequence[str]) -> Entrant:
    """The program that a command line starts. In a sandbox it also sees the `linked` files."""
    words, cwd = list(command.words), Path(command.cwd)
    if sandbox:
        own = [Path(each) for each in command.own if os.path.exists(each)]
        if found := find_executable(words[0], cwd):
            if is_system_file(found):
                words[0] = str(found)
            elif "/" not in words[0] and not shutil.which(words[0], path=SANDBOX_PATH):
                words[0], own = str(found), [*own, found]
        shared = [Path(each) for each in linked if os.path.exists(each)]
        program = Program(words, None, cwd, sandbox, shared, own)
    else:
        # The PG variables may hold the database's password.
        env = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        program = Program(words, env, cwd)
    digest = command_digest(command.words, cwd)
    return Entrant(program, command.protocol, command.depth or DEFAULT_DEPTH, digest=digest)


def why_not_runnable(command: CommandLine) -> str | None:
    name, folder = command.words[0], Path(command.cwd)
    if not folder.is_dir():
        return f"its folder {folder} is gone"
    if find_executable(name, folder):
        return None
    if shutil.which(folder / name):
        return f"{name} is not on the PATH. Did you mean ./{name}?"
    if os.path.isfile(folder / name):
        return f"{name} is not executable. Compile it, or name its interpreter first"
    return f"{name} is not found"


def sandboxed_in_current_folder(command: list[str], memory_mb: int | None) -> Program:
    """A command as our PATH finds it, in a sandbox that shows the current folder."""
    check_sandbox()
    check_folder(folder := Path.cwd())
    executable = find_executable(command[0], folder) or Path(command[0])
    if not (is_system_file(executable) or executable.is_relative_to(folder)):
        raise UsageError(
            f"The sandbox would not show {executable}. Run connect from the program's folder."
        )
    sandbox = Sandbox(memory_mb or DEFAULT_MEMORY_MB)
    return Program([str(executable), *command[1:]], cwd=folder, sandbox=sandbox)
