"""Finding the hand-ins in a folder or a zip, each with a name of its own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from fliplog.errors import UsageError
from fliplog.host.handins.archives import is_zip, open_zip, uploads_in
from fliplog.host.handins.files import Upload, is_junk, upload_at
from fliplog.host.handins.gathering import gather
from fliplog.host.handins.handin import HandIn, HandInError
from fliplog.host.handins.names import parse_exported_name, with_hash, with_id
from fliplog.host.handins.sources import USUAL_ENTRIES, has_program, is_header, plan_of
from fliplog.host.programs.errors import excerpt

MAX_CLASS_BYTES = 512 << 20
MAX_TEST_DRIVERS = 2
"""The test drivers and earlier parts that a zip can have and still be plainly one student's."""


def find_handins(path: Path, max_bytes: int = MAX_CLASS_BYTES) -> list[HandIn]:
    """The hand-ins in a class's folder or zip, in order of name. Given one hand-in, just that.

    Raises UsageError if there are none, if they have more than `max_bytes` in all, or if a zip
    could as well be a class's as a student's.
    """
    try:
        if path.is_dir():
            inside = sorted(each for each in path.iterdir() if not is_junk(each.name))
            handins = _read_class(map(upload_at, inside), max_bytes)
            if len(inside) == 1 and _is_export(handins[0]):
                return find_handins(inside[0], max_bytes)
        elif is_zip(path) and path.is_file() and not parse_exported_name(path.name):
            handins = _read_zip(path, max_bytes)
        else:
            handins = [read_handin(path)]
    except OSError as error:
        raise UsageError(f"Cannot read the hand-ins in {path}: {error.strerror}.") from None
    if not handins:
        raise UsageError(f"There are no hand-ins in {path}.")
    handins = [each for alike in _by_name(handins) for each in _with_student_ids(alike)]
    return [each for alike in _by_name(handins) for each in _with_clashes_marked(alike)]


def read_handin(path: Path) -> HandIn:
    """One file, zip or folder as one hand-in. Raises UsageError if there is no such path."""
    try:
        return next(gather([upload_at(path.resolve(strict=True))]))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _read_class(uploads: Iterable[Upload], max_bytes: int) -> list[HandIn]:
    handins, total = [], 0
    for handin in gather([*uploads]):
        handins.append(handin)
        total += sum(map(len, handin.contents.values()))
        if total > max_bytes:
            largest = max(handins, key=lambda each: sum(map(len, each.contents.values())))
            raise UsageError(
                f"The hand-ins are larger than {max_bytes >> 20} MiB in all. Remove what is not"
                f" source from the largest, such as {largest.file}."
            )
    return handins


def _read_zip(path: Path, max_bytes: int) -> list[HandIn]:
    """The hand-ins in a zip that may be a class's, or one student's."""
    try:
        archive = open_zip(path, path.name)
    except HandInError as error:
        raise UsageError(f"Cannot read the hand-ins: {error}.") from None
    with archive:
        handins = _read_class(uploads_in(archive), max_bytes)
    return handins if _is_class(handins, path) else [read_handin(path)]


def _is_export(handin: HandIn) -> bool:
    """Whether a zip or folder that was read as one student's is a course system's download."""
    return not handin.student and any(
        parse_exported_name(path.parts[0]) for path in handin.contents
    )


def _is_class(parts: Sequence[HandIn], path: Path) -> bool:
    """Whether the files and folders at the top of a zip are hand-ins, or the parts of one."""
    if any(part.student for part in parts):
        return True
    programs = [part for part in parts if has_program(part)]
    if len(programs) < 2 or any(part.name.lower() in USUAL_ENTRIES for part in programs):
        return False
    harnessed = [part for part in programs if not _is_lab(part)]
    if len(harnessed) == 1 and len(programs) - 1 <= MAX_TEST_DRIVERS:
        return False
    headers = [part for part in parts if is_header(Path(part.file))]
    if headers:
        why = f"they share {headers[0].file}"
    elif len(harnessed) == 1:
        why = f"all but {harnessed[0].file} could be its test drivers"
    else:
        return True
    listed = excerpt(", ".join(part.file for part in programs), 200)
    raise UsageError(
        f"It is not clear whether {path} is a class's or one student's: it has several programs"
        f" ({listed}), but {why}. If it is a class's, unzip it and give the folder. If it is one"
        " student's, put the zip in a folder and give that."
    )


def _is_lab(handin: HandIn) -> bool:
    try:
        return plan_of(handin.contents).kind == "lab"
    except HandInError:
        return False


def _by_name(handins: Iterable[HandIn]) -> list[list[HandIn]]:
    groups: dict[str, list[HandIn]] = defaultdict(list)
    for handin in handins:
        groups[handin.name.lower()].append(handin)
    return [alike for _, alike in sorted(groups.items())]


def _with_student_ids(alike: list[HandIn]) -> list[HandIn]:
    """Hand-ins of one name, with their ids added if a course system says that they differ."""
    ids = [each.student.id for each in alike if each.student]
    if len(alike) == 1 or len(set(ids)) < len(alike):
        return alike
    pairs = zip(alike, ids, strict=True)
    return [replace(each, name=with_id(each.name, student_id)) for each, student_id in pairs]


def _with_clashes_marked(alike: list[HandIn]) -> list[HandIn]:
    """Hand-ins of one name, each with a `problem` that says so if there are several."""
    if len(alike) == 1:
        return alike
    problem = (
        f"The names {', '.join(each.file for each in alike)} clash, as each gives the name"
        f" {alike[0].name}: rename or remove one, or put one student's files in a folder"
    )
    return [
        replace(each, name=with_hash(each.name, each.file), problem=problem, clash=True)
        for each in alike
    ]
