"""Finding the hand-ins in a folder, each with an agent id of its own."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from fliplog.domain.agent import HOUSE_BOTS
from fliplog.errors import UsageError
from fliplog.host.handins.files import HandInError, is_leftover, read_files
from fliplog.host.handins.names import agent_id_of, is_cover_sheet, tagged
from fliplog.host.programs.errors import printable


@dataclass(frozen=True)
class HandIn:
    """A student's file or folder. `name` is its own name, made safe to print.

    One with a `problem` fails its build with those words. If that is a `clash` of ids, which is
    the teacher's to mend, its `agent_id` has a tag that keeps it apart. `digest` is empty if its
    files cannot be read.
    """

    agent_id: str
    name: str
    path: Path
    digest: str
    problem: str | None = None
    clash: bool = False


def find_handins(folder: Path) -> list[HandIn]:
    """Each file and subfolder as a hand-in, in order of id. Given a file, just that one."""
    try:
        paths = [folder.resolve()] if folder.is_file() else _entries(folder)
    except OSError as error:
        raise UsageError(f"Cannot read the hand-ins in {folder}: {error.strerror}.") from None
    if not paths:
        raise UsageError(f"There are no hand-ins in {folder}.")
    by_id: dict[str, list[HandIn]] = defaultdict(list)
    for handin in map(_read, paths):
        by_id[handin.agent_id.lower()].append(handin)
    return [handin for _, alike in sorted(by_id.items()) for handin in _kept_apart(alike)]


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.absolute().iterdir() if not is_leftover(path.name))


def _read(path: Path) -> HandIn:
    agent_id, name = agent_id_of(path.name, path.is_dir()), printable(path.name, 255)
    try:
        return HandIn(agent_id, name, path, read_files(path).digest())
    except HandInError as error:
        return HandIn(agent_id, name, path, "", str(error))


def _kept_apart(alike: list[HandIn]) -> list[HandIn]:
    """Hand-ins of one id, marked as clashes unless just one has the right to it."""
    alike = [each for each in alike if not is_cover_sheet(each.path.name)] or alike[:1]
    agent_id = alike[0].agent_id
    if agent_id.lower() in HOUSE_BOTS:
        problem = f"Its id, {agent_id}, clashes with a house bot's: rename it"
    elif len(alike) > 1:
        problem = (
            f"The names {', '.join(each.name for each in alike)} clash, as each gives the id"
            f" {agent_id}: rename or remove one, or put one student's files in a folder"
        )
    else:
        return alike
    return [
        replace(each, agent_id=tagged(each.agent_id, each.path.name), problem=problem, clash=True)
        for each in alike
    ]
