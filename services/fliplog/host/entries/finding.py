"""Finding a tournament's programs: in an entrants file, among hand-ins, and by their paths."""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import msgspec

from fliplog.display.terminal import printable
from fliplog.domain.tournament.create import MAX_ENTRANTS
from fliplog.errors import UsageError
from fliplog.features.tournaments.setups import Setup, Source
from fliplog.host.entries.commands import own_files
from fliplog.host.entries.stored import CommandLine, Entry
from fliplog.host.handins import HandIn, find_handins, has_program, read_handin
from fliplog.host.handins.names import name_of
from fliplog.host.programs.errors import excerpt
from fliplog.host.programs.seat import Entrant
from fliplog.records.reading import RecordError
from fliplog.records.reading.entrants import read_entrants

Say = Callable[[str], None]

_NEVER_EXECUTABLES = (".c", ".cc", ".cpp", ".cxx", ".java", ".zip")


@dataclass(frozen=True)
class LoadedEntry:
    """An entry in memory: a hand-in's `contents` and, once built, the `entrant` that plays."""

    entry: Entry
    contents: Mapping[Path, bytes] = field(default_factory=dict)
    left_out: tuple[Path, ...] = ()
    entrant: Entrant | None = None

    def with_entry(self, **changes: object) -> "LoadedEntry":
        """A copy whose entry has these changes."""
        return replace(self, entry=msgspec.structs.replace(self.entry, **changes))


def is_path(entrant: str) -> bool:
    return "/" in entrant


def read_listed(setup: Setup, size: int, say: Say) -> list[LoadedEntry | str]:
    """The rows of the entrants file, then the hand-ins. A row with no command gives its name."""
    rows = _read_entrants_file(Path(setup.entrants), size, say) if setup.entrants else []
    taken = [row if isinstance(row, str) else row.entry.name for row in rows]
    handins = _read_submissions(Path(setup.submissions), taken, say) if setup.submissions else []
    return [*rows, *handins]


def _read_entrants_file(file: Path, size: int, say: Say) -> list[LoadedEntry | str]:
    with naming_file(file, say) as warn:
        rows = read_entrants(file, warn)
    folder, found = Path(os.path.abspath(file)).parent, list[LoadedEntry | str]()
    for row, own in zip(rows, own_files([row.command or () for row in rows], folder), strict=True):
        if row.protocol == "nboard" and size != 8:
            raise UsageError(f"{row.name} speaks NBoard, which is for size 8 only.")
        if not row.command:
            found.append(row.name)
            continue
        line = CommandLine(tuple(row.command), str(folder), own, row.protocol or "jsonl", row.depth)
        entry = Entry(row.name, "entrants", shlex.join(row.command), str(file), command=line)
        found.append(LoadedEntry(entry))
    return found


def _read_submissions(path: Path, taken: Sequence[str], say: Say) -> list[LoadedEntry]:
    """A class's hand-ins. Raises UsageError if their names clash, also with one that is `taken`."""
    handins, listed = find_handins(path), {name.lower() for name in taken}
    if len(handins) > MAX_ENTRANTS:
        raise UsageError(
            f"There are {len(handins):,} hand-ins; a tournament has at most {MAX_ENTRANTS:,}."
        )
    clashes = {each.problem: None for each in handins if each.clash and each.problem}
    for each in (each for each in handins if each.name.lower() in listed):
        clashes[f"{each.file} clashes with {each.name} in the entrants file: rename one"] = None
    for clash in clashes:
        say(f"fliplog: {clash}.")
    if clashes:
        raise UsageError("Nothing was built or stored. Mend those names, and run this again.")
    return [_of_handin(each, "submissions", path) for each in handins]


def read_paths(typed: Sequence[str], taken: Sequence[str]) -> list[LoadedEntry]:
    """The programs at these paths, each under a name that tells it from the others."""
    paths = [Path(os.path.abspath(each)) for each in typed]
    names = [name_of(path.name, path.is_dir()) for path in paths]
    counts = Counter(name.lower() for name in (*names, *taken))
    used, found = {name.lower() for name in taken}, []
    for path, name in zip(paths, names, strict=True):
        if counts[name.lower()] > 1:
            name = _longer_name(path, paths)
        numbered = (f"{name[:60]}-{number}" for number in range(2, MAX_ENTRANTS))
        name = next(each for each in (name, *numbered) if each.lower() not in used)
        used.add(name.lower())
        found.append(read_path(path, Path.cwd()).with_entry(name=name))
    return found


def read_path(path: Path, cwd: Path) -> LoadedEntry:
    """The entry at a path: a hand-in, or else an executable that speaks jsonl and runs in `cwd`."""
    handin = read_handin(path)
    may_run = path.is_file() and os.access(path, os.X_OK)
    is_source = has_program(handin) or path.suffix.lower() in _NEVER_EXECUTABLES
    if not (is_source or may_run) and path.is_file() and not path.suffix:
        raise UsageError(printable(f"{path} is not source, and not executable: try chmod +x"))
    if is_source or not may_run:
        return _of_handin(handin, "path", path)
    command = CommandLine((str(path),), str(cwd), (str(path),))
    return LoadedEntry(Entry(handin.name, "path", handin.file, str(path), command=command))


def _longer_name(path: Path, among: Sequence[Path]) -> str:
    """A name with the folder in which a path differs from its namesakes, or else its suffix."""
    namesakes = [each for each in among if each.name == path.name and each != path]
    for depth in range(2, len(path.parts)) if namesakes else ():
        if all(each.parts[-depth:] != path.parts[-depth:] for each in namesakes):
            return name_of(f"{path.parts[-depth]}-{path.name}", path.is_dir())
    return name_of(path.name, is_folder=True)


def _of_handin(handin: HandIn, source: Source, place: Path) -> LoadedEntry:
    entry = Entry(
        handin.name,
        source,
        handin.file,
        str(place),
        author=handin.student,
        problem=handin.problem,
        digest=handin.digest,
    )
    return LoadedEntry(entry, handin.contents, handin.left_out)


@contextmanager
def naming_file(file: Path, say: Say) -> Iterator[Callable[[str | None, str], None]]:
    """Put a file's name into its reader's errors, and give a function for its warnings."""
    try:
        yield partial(_warn, file, say)
    except RecordError as error:
        joint = {"line": ", ", "the": ": "}.get(str(error).partition(" ")[0], " ")
        *earlier, last = (f"{file}{joint}{line}" for line in str(error).split("\n"))
        for problem in earlier:
            say(f"fliplog: {problem}")
        raise UsageError(last) from None


def _warn(file: Path, say: Say, place: str | None, warning: str) -> None:
    say(excerpt(f"Warning: {f'{file}, {place}' if place else file}: {warning}", 1000))
