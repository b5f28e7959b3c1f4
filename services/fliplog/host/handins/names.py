"""What a file's name says: the hand-in's name, and what a course system has put in it."""

import hashlib
import os
import re
import unicodedata
from dataclasses import dataclass

from fliplog.domain.commands import AGENT_ID
from fliplog.host.handins.handin import System

MAX_NAME = 64

_EXPORTS: dict[System, re.Pattern[str]] = {
    "moodle": re.compile(
        r"(?P<owner>(?P<who>.+?)_(?P<id>\d+))_assignsubmission_"
        r"(?:(?P<text>onlinetext|comments)|file_?)?(?P<file>.*)",
        re.DOTALL,
    ),
    "blackboard": re.compile(
        r"(?P<owner>.+?_(?P<who>(?P<id>[^_]+)))_attempt_(?P<order>\d{4}(?:-\d\d){2,5})"
        r"(?:(?P<text>\.txt$)|_)?(?P<file>.*)",
        re.DOTALL,
    ),
    "canvas": re.compile(
        r"(?P<who>.+?)(?:_LATE|_late)?_(?P<owner>(?P<id>\d{3,}))_(?P<order>\d{3,})_(?P<file>.+)",
        re.DOTALL,
    ),
}
_SUFFIX = re.compile(r"(?<=.)(?:\.tar)?\.[A-Za-z0-9+]{1,8}$")
_TAG = 8


@dataclass(frozen=True)
class Export:
    """What the name of an exported file or folder says.

    `owner` is the same for all of one student's files. `order` is Blackboard's time of the attempt,
    or Canvas's number of the upload. `file` is the student's own name for it. A cover sheet is the
    text that a course system exports beside a student's files.
    """

    system: System
    who: str
    id: str
    owner: str
    order: tuple[int, ...]
    file: str
    is_cover_sheet: bool


def export_of(name: str) -> Export | None:
    """Take apart a name that a course system made; None for any other."""
    for system, form in _EXPORTS.items():
        if found := form.match(unicodedata.normalize("NFC", name)):
            parts = found.groupdict()
            order = tuple(map(int, re.findall(r"\d{1,30}", parts.get("order", ""))))
            who, owner, is_text = parts["who"], parts["owner"], bool(parts.get("text"))
            return Export(system, who, parts["id"], owner, order, parts["file"], is_text)
    return None


def name_of(name: str, is_folder: bool = False) -> str:
    """A hand-in's name: a valid agent id, without what changes when a student hands in again."""
    name = unicodedata.normalize("NFC", name)
    exported = export_of(name)
    stem = name if is_folder else _SUFFIX.sub("", name)
    who = exported.who if exported else stem
    if AGENT_ID.fullmatch(who):
        return who
    letters = "".join(c for c in unicodedata.normalize("NFKD", who) if not unicodedata.combining(c))
    plain = re.sub(r"[^A-Za-z0-9._]+", "-", re.sub("['\u2019]", "", letters)).strip("-._")
    lost_letters = any(c.isalnum() and not c.isascii() for c in letters)
    if lost_letters or not AGENT_ID.fullmatch(plain):
        return tagged(plain or "student", who)
    return plain


def tagged(name: str, text: str) -> str:
    """A name that ends in a short hash of `text`, which tells it from others that begin alike."""
    tag = hashlib.sha256(os.fsencode(text)).hexdigest()[:_TAG]
    return f"{name[: MAX_NAME - _TAG - 1]}-{tag}"


def with_id(name: str, student_id: str) -> str:
    """A name that ends in a student's id, which tells it from a namesake's."""
    both = f"{name}-{student_id}"
    return both if AGENT_ID.fullmatch(both) else tagged(name, student_id)
