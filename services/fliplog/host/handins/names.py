"""Naming hand-ins, and parsing the file names that Canvas, Moodle and Blackboard export."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from fliplog.domain.commands import AGENT_ID
from fliplog.host.handins.handin import CourseSystem

MAX_NAME_LENGTH = 64

# Canvas names a student's upload, text or link; with an anonymous id if the teacher grades so.
_CANVAS = (
    r"(?:(?:LATE_)?(?=anon_)|(?P<who>.+?)(?:_LATE|_late)?_)"
    r"(?P<owner>(?P<id>\d{%(digits)d,}|anon_[A-Za-z0-9]{5}))"
    r"_(?:(?P<text>(?:text|link)\.html$)|(?P<order>\d{%(digits)d,})_(?=.))(?P<file>.*)"
)
_NAME_PATTERNS: list[tuple[CourseSystem, str]] = [
    (
        "moodle",
        r"(?P<owner>(?P<who>.+?)_(?P<id>\d+))_assignsubmission_"
        r"(?:(?P<text>onlinetext|comments)|file_?)?(?P<file>.*)",
    ),
    (
        "blackboard",
        r"(?P<owner>.+?_(?P<who>(?P<id>[^_]+)))_attempt_(?P<order>\d{4}(?:-\d\d){2,5})"
        r"(?:(?P<text>\.txt$)|_)?(?P<file>.*)",
    ),
    (  # An upload to a quiz.
        "canvas",
        r"(?P<who>(?:(?!_\d+_).)*?\D)(?P<owner>(?P<id>\d+))"
        r"_question_\d+_(?P<order>\d+)_(?P<file>.+)",
    ),
    ("canvas", _CANVAS % {"digits": 3}),
]
_SHORT_CANVAS_IDS: list[tuple[CourseSystem, str]] = [("canvas", _CANVAS % {"digits": 1})]
_SUFFIX = re.compile(r"(?<=.)(?:\.tar)?\.[A-Za-z0-9+]{1,8}$")
_TAG_LENGTH = 8


@dataclass(frozen=True)
class ExportedName:
    """The parts of a file's or folder's name in a course system's export.

    `owner` is the same for all of one student's files. `order` is Blackboard's time of the attempt,
    or Canvas's number of the upload. `file` is the student's own name for it. A cover sheet is the
    text that a course system exports beside a student's files.
    """

    system: CourseSystem
    who: str
    id: str
    owner: str
    order: tuple[int, ...]
    file: str
    is_cover_sheet: bool


def parse_exported_name(
    name: str, patterns: Sequence[tuple[CourseSystem, str]] = _NAME_PATTERNS
) -> ExportedName | None:
    """Parse a name that a course system made. Returns None for any other."""
    for system, form in patterns:
        if found := re.match(form, unicodedata.normalize("NFC", name), re.DOTALL):
            parts = found.groupdict()
            order = tuple(map(int, re.findall(r"\d{1,30}", parts.get("order") or "")))
            who, owner = parts["who"] or parts["id"], parts["owner"]
            is_text = bool(parts.get("text"))
            return ExportedName(system, who, parts["id"], owner, order, parts["file"], is_text)
    return None


def parse_exported_names(names: Collection[str]) -> dict[str, ExportedName]:
    """Parse those of a class's file names that a course system made.

    Two things show only in the class as a whole. Among Canvas's names, one with short numbers is
    Canvas's too. The prefix that all of Blackboard's names share is the assignment's title, so the
    rest is the login, even if it has an underscore.
    """
    found = {name: export for name in names if (export := parse_exported_name(name))}
    if any(each.system == "canvas" for each in found.values()):
        rest = (name for name in names if name not in found)
        found |= {
            name: export
            for name in rest
            if (export := parse_exported_name(name, _SHORT_CANVAS_IDS))
        }
    owners = {each.owner for each in found.values() if each.system == "blackboard"}
    shared = os.path.commonprefix([*owners])  # noqa: RUF071 (these are not paths)
    title = shared.rpartition("_")[0] if len(owners) > 1 else ""
    for name, export in found.items():
        if title and export.system == "blackboard":
            login = export.owner.removeprefix(f"{title}_")
            found[name] = replace(export, who=login, id=login)
    return found


def name_of(name: str, is_folder: bool = False) -> str:
    """A hand-in's name: a valid agent id, without what changes when a student hands in again."""
    name = unicodedata.normalize("NFC", name)
    exported = parse_exported_name(name)
    stem = name if is_folder else _SUFFIX.sub("", name)
    return name_for(exported.who if exported else stem)


def name_for(who: str) -> str:
    """A valid agent id that is as like a person's name as it can be."""
    if AGENT_ID.fullmatch(who):
        return who
    letters = "".join(c for c in unicodedata.normalize("NFKD", who) if not unicodedata.combining(c))
    plain = re.sub(r"[^A-Za-z0-9._]+", "-", re.sub("['\u2019]", "", letters)).strip("-._")
    lost_letters = any(c.isalnum() and not c.isascii() for c in letters)
    if lost_letters or not AGENT_ID.fullmatch(plain):
        return with_hash(plain or "student", who)
    return plain


def with_hash(name: str, text: str) -> str:
    """A name that ends in a short hash of `text`, which tells it from others that begin alike."""
    tag = hashlib.sha256(os.fsencode(text)).hexdigest()[:_TAG_LENGTH]
    return f"{name[: MAX_NAME_LENGTH - _TAG_LENGTH - 1]}-{tag}"


def with_id(name: str, student_id: str) -> str:
    """A name that ends in a student's id, which tells it from a namesake's."""
    both = f"{name}-{student_id}"
    return both if AGENT_ID.fullmatch(both) else with_hash(name, student_id)
