"""Agent ids for the file names that course systems export."""

import hashlib
import os
import re
import unicodedata

from fliplog.domain.commands import AGENT_ID

_BLACKBOARD = r".+?_(?P<who>[^_]+)_attempt_\d{4}(?:-\d\d){2,5}"
_MOODLE = r"(?P<who>.+?)_\d+_assignsubmission_"
_CANVAS = r"(?P<who>.+?)(?:_LATE|_late)?_\d{3,}_\d{3,}_."
_EXPORTS = [re.compile(form) for form in (_MOODLE, _BLACKBOARD, _CANVAS)]
_COVER_SHEET = re.compile(rf"{_BLACKBOARD}\.txt")
_MOODLE_TEXT = re.compile(rf"{_MOODLE}(?:onlinetext|comments).*")
_SUFFIX = re.compile(r"(?<=.)(?:\.tar)?\.[A-Za-z0-9+]{1,8}$")
_LONGEST = 64
_TAG = 8


def agent_id_of(name: str, is_folder: bool = False) -> str:
    """The id for a file or folder. It leaves out what changes when a student hands in again."""
    name = unicodedata.normalize("NFC", name)
    exported = next(filter(None, (form.match(name) for form in _EXPORTS)), None)
    stem = name if is_folder else _SUFFIX.sub("", name)
    who = exported["who"] if exported else stem
    if AGENT_ID.fullmatch(who):
        return who
    letters = "".join(c for c in unicodedata.normalize("NFKD", who) if not unicodedata.combining(c))
    plain = re.sub(r"[^A-Za-z0-9._]+", "-", re.sub("['\u2019]", "", letters)).strip("-._")
    lost_letters = any(c.isalnum() and not c.isascii() for c in letters)
    if lost_letters or not AGENT_ID.fullmatch(plain):
        return tagged(plain or "student", who)
    return plain


def tagged(agent_id: str, text: str) -> str:
    """An id that ends in a short hash of `text`, which tells it from others that begin alike."""
    tag = hashlib.sha256(os.fsencode(text)).hexdigest()[:_TAG]
    return f"{agent_id[: _LONGEST - _TAG - 1]}-{tag}"


def is_cover_sheet(name: str) -> bool:
    """Whether this is the text that a course system exports beside a student's files."""
    return bool(_COVER_SHEET.fullmatch(name) or _MOODLE_TEXT.fullmatch(name))
